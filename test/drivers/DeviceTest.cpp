// Holds every device on this machine to the contract of
// runtime/device/Device.h.
#include "runtime/backends/Backends.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <numeric>
#include <sys/mman.h>
#include <thread>

using namespace gfx;

namespace {

using Words = std::vector<uint32_t>;
constexpr size_t Count = 1000;
constexpr size_t Bytes = Count * sizeof(uint32_t);

/// In capture mode Intel's drivers check each call, but execute nothing.
bool executes() { return !std::getenv("SetCommandStreamReceiver"); }

void expectWords(const void *Actual, const Words &Expected) {
  const auto *First = static_cast<const uint32_t *>(Actual);
  if (executes()) {
    EXPECT_EQ(Words(First, First + Expected.size()), Expected);
  }
}

Words countFrom(uint32_t First, size_t Length = Count) {
  Words Result(Length);
  std::iota(Result.begin(), Result.end(), First);
  return Result;
}

/// Each device, and a twin for each pinning route that it does not use.
std::vector<Device *> findAllDevices() {
  std::vector<Device *> All;
  for (const Backend &Each : Backends) {
    for (auto &Owned : Each.Discover().Devices) {
      for (auto &Twin : Owned->twinForEachRoute())
        if (Twin->info().PinRoute != Owned->choosePinRoute().Route)
          All.push_back(Twin.release());
      All.push_back(Owned.release());
    }
  }
  return All;
}

const std::vector<Device *> &allDevices() {
  static const auto &All = *new std::vector<Device *>(findAllDevices());
  return All;
}

class DeviceTest : public testing::TestWithParam<Device *> {
protected:
  Device &Dev = *GetParam();
  const bool TakesSpirv = Dev.info().takesSpirv();
  const CodeFormat Format = TakesSpirv ? CodeFormat::Spirv : CodeFormat::Ptx;

  std::string source() const {
    auto Folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    std::ifstream File(Folder / "backend-test-files" /
                       (TakesSpirv ? "add.spv" : "add.ptx"));
    return {std::istreambuf_iterator<char>(File), {}};
  }

  std::unique_ptr<Kernel> load(CodeFormat As, const std::string &Code) {
    return Dev.load(As, std::as_bytes(std::span(Code)));
  }

  const Kernel &adder() {
    // Kernels must not be destroyed at exit, nor look like leaks.
    static auto &Loaded = *new std::map<Device *, Kernel *>;
    if (!Loaded[&Dev])
      Loaded[&Dev] = load(Format, source()).release();
    return *Loaded[&Dev];
  }

  Event add(const Kernel &Code, Argument Out, Argument In, uint32_t Addend,
            size_t Length = Count) {
    const Argument All[] = {Argument::scalar(Length), In, Out,
                            Argument::scalar(Addend)};
    return Dev.launch(Code, Length / 64 + 1, 64, All);
  }

  Event add(const Kernel &Code, const Buffer &Both, uint32_t Addend) {
    return add(Code, Argument::pointer(Both), Argument::pointer(Both), Addend);
  }

  std::unique_ptr<Buffer> filled(const Words &Values) {
    auto Memory = Dev.allocate(Values.size() * sizeof(uint32_t));
    Dev.wait(Dev.upload(*Memory, 0, Values.data(), Memory->size()));
    return Memory;
  }

  void expectContents(const Buffer &Memory, const Words &Expected) {
    Words Actual(Expected.size());
    Dev.wait(Dev.download(Actual.data(), Memory, 0, Memory.size()));
    expectWords(Actual.data(), Expected);
  }
};

TEST(Devices, AtLeastOneIsTested) {
  if (allDevices().empty())
    GTEST_SKIP() << "no GPU, and no OpenCL driver that takes SPIR-V";
  for (Device *Each : allDevices())
    std::cout << Each->info().Identity << ", pins by '" << Each->info().PinRoute
              << "'\n";
  EXPECT_FALSE(allDevices().front()->info().Name.empty());
}

TEST_P(DeviceTest, DescribesItself) {
  const DeviceInfo &Info = Dev.info();
  EXPECT_TRUE(Info.Identity.starts_with(Info.Backend));
  EXPECT_TRUE(TakesSpirv || Info.Target.starts_with("sm_"));
  EXPECT_GE(Info.MaxGroupSize, 256U);
  EXPECT_GE(Info.ComputeUnits, 1U);
  EXPECT_GE(Info.LocalMemory, 16384U);
  EXPECT_GE(Info.MaxParameterBytes, 1024U);
  EXPECT_GE(Info.Memory, Info.MaxAllocation);
  EXPECT_TRUE(Info.Integrated || Info.PinRoute.empty());
}

TEST_P(DeviceTest, CopiesAtOffsets) {
  auto First = filled({1, 2, 3, 4});
  auto Second = filled({5, 6, 7, 8});
  uint32_t Word = 9;
  Dev.upload(*First, 8, &Word, 4);
  Dev.copy(*Second, 8, *First, 4, 8);
  expectContents(*Second, {5, 6, 2, 9});
  Dev.wait(Dev.download(&Word, *Second, 4, 4));
  expectWords(&Word, {6});
  EXPECT_THROW(Dev.upload(*First, 13, &Word, 4), Error);
  EXPECT_THROW(Dev.download(&Word, *First, SIZE_MAX, 4), Error);
}

TEST_P(DeviceTest, LaunchesWithOffsets) {
  auto In = filled(countFrom(0, 6));
  auto Out = filled(Words(6));
  add(adder(), Argument::pointer(*Out, 4), Argument::pointer(*In, 8), 10, 3);
  expectContents(*Out, {0, 12, 13, 14, 0, 0});
}

TEST_P(DeviceTest, TakesPointersThatAreNotFollowed) {
  auto Memory = filled({1});
  add(adder(), Argument::pointer(*Memory, -64), Argument::address(0), 1, 0);
  add(adder(), Argument::address(12345), Argument::address(8), 1, 0);
  expectContents(*Memory, {1});
}

TEST_P(DeviceTest, RunsALongQueueInOrder) {
  auto Memory = filled(countFrom(0));
  Event First = add(adder(), *Memory, 1);
  for (int I = 1; I < 700; ++I)
    add(adder(), *Memory, 1);
  Dev.wait(First);
  Dev.wait(Event{});
  expectContents(*Memory, countFrom(700));
}

TEST_P(DeviceTest, ReloadsItsNativeBinary) {
  auto Code = Dev.load(CodeFormat::Native, adder().nativeBinary());
  auto Memory = filled(countFrom(0));
  add(*Code, *Memory, 7);
  Code.reset();
  expectContents(*Memory, countFrom(7));
}

TEST_P(DeviceTest, SharesHostMemoryBothWays) {
  auto Shared = Dev.allocateHost(Bytes);
  EXPECT_EQ(uintptr_t(Shared->host()) % Device::AllocationAlignment, 0U);
  for (uint32_t Start : {0, 50}) {
    std::iota(reinterpret_cast<uint32_t *>(Shared->host()),
              reinterpret_cast<uint32_t *>(Shared->host() + Bytes), Start);
    add(adder(), *Shared, 1);
    Dev.wait(add(adder(), *Shared, 2));
    expectWords(Shared->host(), countFrom(Start + 3));
  }
}

TEST_P(DeviceTest, PinsNeighboursOrDeclines) {
  // Whole cache lines of one page, and then odd words.
  for (size_t First : {0, 1}) {
    size_t Length = 16 + First;
    alignas(4096) uint32_t Page[64];
    std::iota(std::begin(Page), std::end(Page), 0);
    auto In = Dev.pin(Page + First, Length * 4, /*ReadOnly=*/true);
    auto Out = Dev.pin(Page + First + Length, Length * 4, /*ReadOnly=*/false);
    if (First == 0) {
      EXPECT_EQ(!In, Dev.choosePinRoute().Route.empty());
    }
    if (!In || !Out)
      continue;
    Dev.wait(add(adder(), Argument::pointer(*Out), Argument::pointer(*In), 100,
                 Length));
    expectWords(Out->host(), countFrom(100 + First, Length));
    EXPECT_EQ(Page[First + 2 * Length], First + 2 * Length);
  }
}

TEST_P(DeviceTest, ReadsReadOnlyPages) {
  void *Page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::ranges::copy(countFrom(0), static_cast<uint32_t *>(Page));
  ASSERT_EQ(mprotect(Page, 4096, PROT_READ), 0);
  auto Out = Dev.allocate(Bytes);
  if (auto In = Dev.pin(Page, 4096, /*ReadOnly=*/true))
    add(adder(), Argument::pointer(*Out), Argument::pointer(*In), 0);
  else
    Dev.upload(*Out, 0, Page, Bytes);
  expectContents(*Out, countFrom(0));
  if (Dev.info().AnyHostPointer) {
    add(adder(), Argument::pointer(*Out), Argument::address(uintptr_t(Page)),
        4);
    expectContents(*Out, countFrom(4));
  }
  munmap(Page, 4096);
}

TEST_P(DeviceTest, SeesWhatTheHostStoresInMemoryPinnedToRead) {
  alignas(64) uint32_t Lines[Count + 3];
  auto In = Dev.pin(Lines + 3, Bytes, /*ReadOnly=*/true);
  ASSERT_EQ(!In, Dev.choosePinRoute().Route.empty());
  if (!In)
    return;
  auto Out = Dev.allocate(Bytes);
  for (uint32_t Start : {0, 50}) {
    std::iota(std::begin(Lines), std::end(Lines), Start);
    add(adder(), Argument::pointer(*Out), Argument::pointer(*In), 1);
    expectContents(*Out, countFrom(Start + 4));
  }
}

TEST_P(DeviceTest, KeepsItsOwnHostMemoryAfterPinningIt) {
  auto Shared = Dev.allocateHost(Bytes);
  Dev.pin(Shared->host(), Bytes, /*ReadOnly=*/false);
  std::ranges::copy(countFrom(0), reinterpret_cast<uint32_t *>(Shared->host()));
  Dev.wait(add(adder(), *Shared, 1));
  expectWords(Shared->host(), countFrom(1));
}

TEST_P(DeviceTest, SeesWhatAnotherStreamHasFinished) {
  auto Memory = Dev.allocate(Bytes);
  auto Staging = Dev.allocateHost(Bytes);
  std::ranges::copy(countFrom(0),
                    reinterpret_cast<uint32_t *>(Staging->host()));
  Event Last;
  for (int I = 0; I < 50; ++I) {
    Dev.wait(Last);
    Dev.wait(Dev.upload(*Memory, 0, Staging->host(), Bytes, Stream::Upload));
    Dev.wait(add(adder(), *Memory, 1));
    Last = Dev.download(Staging->host(), *Memory, 0, Bytes, Stream::Download);
  }
  Dev.finish();
  expectWords(Staging->host(), countFrom(50));
}

TEST_P(DeviceTest, SharesAKernelBetweenThreads) {
  const Kernel &Code = adder();
  std::vector<std::jthread> Threads;
  for (uint32_t Addend = 1; Addend <= 4; ++Addend)
    Threads.emplace_back([&, Addend] {
      auto Memory = filled(countFrom(0));
      for (int I = 0; I < 20; ++I)
        Dev.wait(add(Code, *Memory, Addend));
      expectContents(*Memory, countFrom(20 * Addend));
    });
}

TEST_P(DeviceTest, SurvivesWhatItRefuses) {
  auto Refusal = [](auto Request) -> std::optional<ErrorKind> {
    try {
      Request();
    } catch (const Error &Failure) {
      return Failure.kind();
    }
    return std::nullopt;
  };
  EXPECT_EQ(Refusal([&] { Dev.allocate(Dev.info().MaxAllocation + 1); }),
            ErrorKind::OutOfMemory);
  for (auto As : {CodeFormat::Spirv, CodeFormat::Ptx, CodeFormat::Native})
    EXPECT_EQ(Refusal([&] { load(As, std::string(256, 'x')); }),
              ErrorKind::Failed);

  std::string Renamed = source();
  Renamed[Renamed.find("gfx_kernel")] = 'x';
  EXPECT_EQ(Refusal([&] { load(Format, Renamed); }), ErrorKind::Failed);
  std::string TooNew = source();
  TooNew[5] = 5; // SPIR-V's minor version.
  EXPECT_EQ(Refusal([&] { load(CodeFormat::Spirv, TooNew); }),
            ErrorKind::Failed);
  EXPECT_EQ(Refusal([&] { Dev.launch(adder(), 1, 1 << 20, {}); }),
            ErrorKind::Failed);

  auto Memory = filled(countFrom(0));
  add(adder(), *Memory, 1);
  expectContents(*Memory, countFrom(1));
}

INSTANTIATE_TEST_SUITE_P(All, DeviceTest, testing::ValuesIn(allDevices()),
                         [](const auto &Case) {
                           return Case.param->info().Backend + "_" +
                                  std::to_string(Case.index);
                         });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(DeviceTest);

} // namespace
