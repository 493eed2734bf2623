// Tests how drivers are found, and reruns the device tests where no GPU is
// needed: on Intel's real drivers in capture mode, and on a fake CUDA driver.
#include "runtime/backends/Backends.h"
#include "runtime/support/DynamicLibrary.h"

#include <algorithm>
#include <filesystem>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>

using namespace gfx;

namespace {

TEST(DynamicLibrary, TellsAbsentFromTooOld) {
  EXPECT_FALSE(DynamicLibrary::open("libgfx-absent.so.1"));
  auto Library = DynamicLibrary::open("libm.so.6");
  ASSERT_TRUE(Library);
  EXPECT_EQ(Library->require<double (*)(double)>("sqrt")(9), 3);
  EXPECT_EQ(Library->find<void (*)()>("gfxAbsent"), nullptr);
  EXPECT_THROW(Library->require<void (*)()>("gfxAbsent"), Error);
}

void expectCapturedDevice(const Discovery &Found, std::string_view Family) {
  ASSERT_EQ(Found.Devices.size(), 1U) << testing::PrintToString(Found.Problems);
  const DeviceInfo &Info = Found.Devices[0]->info();
  EXPECT_TRUE(Info.IsGpu);
  EXPECT_EQ(Info.Architecture, Family);
  EXPECT_EQ(Info.Integrated, Family != "dg1");
  EXPECT_EQ(Info.Fp64, Family == "skl");
  EXPECT_TRUE(Info.HostBuffersKeepAddress);
  if (Info.Integrated) {
    constexpr size_t Over4GiB = (size_t{1} << 32) + 4096;
    EXPECT_EQ(Found.Devices[0]->allocate(Over4GiB)->size(), Over4GiB);
  }
}

std::filesystem::path self() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

/// Drivers read the environment once, and write files where they are run, so
/// this starts a new process in a folder of its own.
void rerun(const std::vector<std::string> &Settings, const std::string &Tests) {
  std::string Folder = testing::TempDir() + "gfx-backends-XXXXXX";
  ASSERT_NE(mkdtemp(Folder.data()), nullptr);
  std::vector<std::string> Words = {"env", "--chdir", Folder,
                                    "--unset=GTEST_OUTPUT"};
  Words.insert(Words.end(), Settings.begin(), Settings.end());
  Words.insert(Words.end(),
               {self(), "--gtest_brief=1", "--gtest_filter=" + Tests});
  std::vector<char *> Command(Words.size() + 1);
  std::ranges::transform(Words, Command.begin(),
                         [](std::string &Word) { return Word.data(); });

  pid_t Child = 0;
  int Status = -1;
  if (!posix_spawnp(&Child, "env", nullptr, nullptr, Command.data(), environ))
    waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
  std::filesystem::remove_all(Folder);
}

/// The fake driver's count of calls with this name.
int callsTo(const char *Name) {
  auto Driver = DynamicLibrary::open("libcuda.so.1");
  return Driver->require<int (*)(const char *)>("fakeCallsTo")(Name);
}

void expectLeanAndTidyCuda() {
  Discovery Found = discoverCuda();
  ASSERT_EQ(Found.Devices.size(), 2U);
  EXPECT_EQ(callsTo("retain"), 0);
  for (auto &Gpu : Found.Devices) {
    auto Memory = Gpu->allocate(4);
    int Word = 0;
    int Events = callsTo("record"), Waits = callsTo("synchronize");
    int Entries = callsTo("enter");
    Gpu->batch([&] {
      Event Done = Gpu->upload(*Memory, 0, &Word, 4);
      Gpu->wait(Done);
      Gpu->wait(Done);
    });
    EXPECT_EQ(callsTo("enter"), Entries + 1);
    EXPECT_EQ(callsTo("record"), Events);
    EXPECT_EQ(callsTo("synchronize"), Waits + 1);
    Gpu->upload(*Memory, 0, &Word, 4, Stream::Upload);
    Gpu->finish();
    Gpu->allocateHost(4);
    EXPECT_EQ(Gpu->freeMemory(), Gpu->info().Memory / 2);
    Gpu->pin(&Word, 4, /*ReadOnly=*/false);
    Gpu->load(CodeFormat::Ptx, std::as_bytes(std::span(".entry gfx_kernel()")));
  }
  Found.Devices.clear();
  EXPECT_EQ(callsTo("create"), callsTo("destroy"));
  EXPECT_EQ(callsTo("enter"), callsTo("leave"));
}

TEST(FakeNvidiaDriver, AcceptsEveryCall) {
  if (std::getenv("GFX_TEST_FAKE_DRIVER"))
    return expectLeanAndTidyCuda();
  std::string Folder = self().parent_path() / "backend-test-files";
  std::vector<std::string> Settings = {"LD_LIBRARY_PATH=" + Folder,
                                       "OCL_ICD_VENDORS=" + Folder,
                                       "GFX_TEST_FAKE_DRIVER=1"};
  rerun(Settings, "*DeviceTest*cuda*");
  rerun(Settings, "FakeNvidiaDriver.*");
}

class IntelCapture : public testing::TestWithParam<std::string> {};

TEST_P(IntelCapture, AcceptsEveryCall) {
  if (std::getenv("SetCommandStreamReceiver")) {
    Discovery LevelZero = discoverLevelZero(), OpenCL = discoverOpenCL();
    ASSERT_NO_FATAL_FAILURE(expectCapturedDevice(LevelZero, GetParam()));
    ASSERT_NO_FATAL_FAILURE(expectCapturedDevice(OpenCL, GetParam()));
    const DeviceInfo &One = LevelZero.Devices[0]->info();
    const DeviceInfo &Other = OpenCL.Devices[0]->info();
    EXPECT_EQ(One.IntelId, Other.IntelId);
    EXPECT_EQ(One.ComputeUnits, Other.ComputeUnits);
    EXPECT_EQ(One.SubGroupSizes, Other.SubGroupSizes);
    EXPECT_EQ(One.HostAtomics, Other.HostAtomics);
    return;
  }
  if (!std::filesystem::exists("/etc/OpenCL/vendors/intel.icd"))
    GTEST_SKIP() << "intel-opencl-icd is not installed";
  rerun({"NEOReadDebugKeys=1", "SetCommandStreamReceiver=1",
         "ProductFamilyOverride=" + GetParam(), "ZE_ENABLE_VALIDATION_LAYER=1",
         "ZE_ENABLE_PARAMETER_VALIDATION=1",
         "OCL_ICD_VENDORS=/etc/OpenCL/vendors/intel.icd",
         "CUDA_VISIBLE_DEVICES="},
        "*DeviceTest*:*IntelCapture*/" + GetParam());
}

INSTANTIATE_TEST_SUITE_P(Families, IntelCapture,
                         testing::Values("skl", "tgllp", "dg1"),
                         [](const auto &Case) { return Case.param; });

} // namespace
