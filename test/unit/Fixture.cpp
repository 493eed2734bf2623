// The three forms of the test loop: Prepare, the host version and the kernel.
#include "test/unit/Fixture.h"

#include <fstream>
#include <numeric>
#include <xxhash.h>

namespace fs = std::filesystem;

namespace gfx::test {
namespace {

RuntimeTest *Current = nullptr;

Span elements(const int *First, uint64_t Count) {
  return spanOf(First, Count * sizeof(int));
}

void prepare(const void *Captures, GfxFrame *Frame) {
  const Call &C = *static_cast<const Call *>(Captures);
  if (C.Peeked)
    __gfx_peek(Frame, C.Peeked, sizeof(int), GFX_PEEK_GUARDED);
  Frame->Cost = C.Cost;
  Frame->Variables[0] = {GFX_OP_ADD, GFX_TYPE_I32, elements(C.Sum, 1)};
  if (!Frame->Args)
    return;
  Frame->Args[0] = {addressOf(C.To), C.Flags, {}, elements(C.To, C.Count)};
  Frame->Args[1] = {addressOf(C.From), C.Flags, elements(C.From, C.Count), {}};
  Frame->Args[2].Value = C.Step;
  Frame->Args[3].Value = addressOf(C.Sum);
}

void host(const void *Captures, const uint64_t *Begin, const uint64_t *End,
          void *const *Copies) {
  const Call &C = *static_cast<const Call *>(Captures);
  for (uint64_t I = *Begin; I < *End; ++I) {
    if (C.OnHost)
      (*C.OnHost)(I);
    if (C.Step == 0 || I % C.Step != 0)
      continue;
    *static_cast<unsigned *>(Copies[0]) += C.From[I];
    C.To[I] = C.From[I] + 1;
  }
}

unsigned &element(const Argument &Pointer, uint64_t Index) {
  return *reinterpret_cast<unsigned *>(FakeBuffer::at(
      *Pointer.Memory, Pointer.Value + Index * sizeof(int), sizeof(int)));
}

void kernel(uint32_t Groups, std::span<const Argument> Args) {
  for (uint32_t Group = 0; Group < Groups; ++Group)
    element(Args[4], Group) = 0;
  uint64_t Step = Args[3].Value;
  for (uint64_t I = 0; Step != 0 && I < Args[0].Value; I += Step) {
    element(Args[4], I % Groups) += element(Args[2], I);
    element(Args[1], I) = element(Args[2], I) + 1;
  }
}

TestImage makeImage() {
  TestImage Code = {
      {{}, GFX_IMAGE_VERSION, sizeof(TestImage), {1, 2}, 0, 1, 4, 2},
      {{GFX_PARAM_POINTER, GFX_PARAM_WRITTEN, 0, 0, 0},
       {GFX_PARAM_POINTER, GFX_PARAM_READ, 0, 0, 0},
       {GFX_PARAM_SCALAR, GFX_PARAM_SHAPE, 0, 0, 0},
       {GFX_PARAM_REDUCTION, 0, GFX_OP_ADD, GFX_TYPE_I32, 1}},
      {{GFX_PART_BITCODE, offsetof(TestImage, Bitcode), 8, ""},
       {GFX_PART_SPIRV, offsetof(TestImage, Plan), sizeof(GfxPlan) + 8, ""}},
      "bitcode",
      {8, 5, 1, {8}},
      "spirv"};
  std::memcpy(Code.Header.Magic, GFX_IMAGE_MAGIC, sizeof Code.Header.Magic);
  return Code;
}

} // namespace

std::vector<int> sequence(size_t Count, int First) {
  std::vector<int> Values(Count);
  std::iota(Values.begin(), Values.end(), First);
  return Values;
}

RuntimeTest::RuntimeTest() : Code(makeImage()) {
  Current = this;
  std::string Name = testing::TempDir() + "gfx unit XXXXXX";
  Folder = mkdtemp(Name.data());
  XXH64_hash_t Sum = XXH3_64bits(&Code.Plan, sizeof(GfxPlan) + 8);
  std::ofstream(Folder / "output")
      .write(reinterpret_cast<const char *>(&Code.Plan), sizeof(GfxPlan) + 8)
      .write(reinterpret_cast<const char *>(&Sum), sizeof Sum);
  Settings.CpuBackup = false;
  Settings.Workers = 4;
  Settings.CacheDir = Folder / "cache";
  Settings.JitProgram = Folder / "gfx-jit";
  setCompiler("cat output");

  Fake.Info.Backend = Fake.Info.Name = "fake";
  Fake.Info.Target = "spirv";
  Fake.Info.IsGpu = true;
  Fake.Info.MaxParameterBytes = 1024;
  Fake.Info.Memory = 1 << 30;
  Fake.Body = kernel;

  static const char *const Names[] = {"to", "from", "step", "sum"};
  Region = {GFX_ABI_VERSION,
            GFX_REGION_OFFLOAD,
            "loop.c",
            "f",
            7,
            1,
            sizeof(Call),
            1,
            prepare,
            host,
            &Code.Header,
            Names,
            nullptr,
            &LoopState,
            nullptr,
            nullptr};
}

RuntimeTest::~RuntimeTest() {
  restart();
  if (Fake.Failing.empty()) {
    EXPECT_EQ(Fake.LiveBuffers, 0);
  }
  fs::remove_all(Folder);
}

Discovery RuntimeTest::discover() {
  Current->Fake.enter("discover");
  Discovery Found;
  for (unsigned I = 0; I < Current->DeviceCount; ++I)
    Found.Devices.push_back(std::make_unique<FakeDevice>(Current->Fake));
  return Found;
}

Runtime &RuntimeTest::runtime() {
  static const Backend Only[] = {{"fake", discover}};
  if (!Started)
    Started = std::make_unique<Runtime>(Settings, Only);
  return *Started;
}

void RuntimeTest::restart() {
  Started.reset();
  LoopState = TransferState = nullptr;
}

int RuntimeTest::run(Call Captures, const std::vector<GfxClause> &List) {
  int Sum = 0;
  if (!Captures.Sum)
    Captures.Sum = &Sum;
  launch(runtime(), Region, List, &Captures, Captures.Count, Offered);
  return Sum;
}

void RuntimeTest::transfer(const std::vector<GfxClause> &List) {
  GfxRegion Pragma = {};
  Pragma.Version = GFX_ABI_VERSION;
  Pragma.File = "transfer.c";
  Pragma.State = &TransferState;
  launch(runtime(), Pragma, List, nullptr, 0);
}

void RuntimeTest::setCompiler(const std::string &Script) {
  std::ofstream(Settings.JitProgram)
      << "#!/bin/sh\ncd \"${0%/*}\"\necho \"$*\" >> compiles\n"
      << Script << "\n";
  fs::permissions(Settings.JitProgram, fs::perms::owner_all);
}

std::vector<std::string> RuntimeTest::compiles() const {
  std::vector<std::string> Lines;
  std::ifstream Log(Folder / "compiles");
  for (std::string Line; std::getline(Log, Line);)
    Lines.push_back(Line);
  return Lines;
}

} // namespace gfx::test
