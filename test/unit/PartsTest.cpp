// The runtime's small parts, each on its own.
#include "runtime/backends/Backends.h"
#include "runtime/data/Reduction.h"
#include "runtime/launch/cpu/Partition.h"
#include "runtime/support/Error.h"
#include "runtime/support/HostMemory.h"
#include "runtime/support/Options.h"

#include <gtest/gtest.h>

#include <bitset>
#include <cmath>
#include <random>
#include <sys/mman.h>

namespace gfx {
namespace {

TEST(SpanSet, AgreesWithASetOfBits) {
  std::mt19937 Random(1);
  SpanSet Set;
  std::bitset<64> Expected;
  for (int Step = 0; Step < 2000; ++Step) {
    uint64_t Begin = Random() % 56;
    Span Changed = {Begin, Begin + Random() % 9};
    bool Add = Random() % 2;
    Add ? Set.add(Changed) : Set.remove(Changed);
    for (uint64_t At = Changed.Begin; At < Changed.End; ++At)
      Expected[At] = Add;
    std::bitset<64> Absent;
    Set.forEachGapIn({0, 64}, [&](Span Gap) {
      for (uint64_t At = Gap.Begin; At < Gap.End; ++At)
        Absent[At] = true;
    });
    ASSERT_EQ(~Absent, Expected);
  }
}

TEST(Partition, BoxesTileTheSpace) {
  std::mt19937 Random(2);
  for (int Step = 0; Step < 300; ++Step) {
    const uint64_t Counts[] = {1 + Random() % 9, 1 + Random() % 40};
    Point Units = {1 + Random() % 4, 1 + Random() % 8};
    Partition Boxes(Counts, Units, 1 + Random() % 64);
    std::vector<int> Visits(Counts[0] * Counts[1]);
    for (size_t Index = 0; Index < Boxes.size(); ++Index) {
      auto [Begin, End] = Boxes[Index];
      ASSERT_TRUE(Begin[0] < End[0] && Begin[1] < End[1]);
      ASSERT_EQ(Begin[0] % Units[0] + Begin[1] % Units[1], 0U);
      for (uint64_t I = Begin[0]; I < End[0]; ++I)
        for (uint64_t J = Begin[1]; J < End[1]; ++J)
          ++Visits[I * Counts[1] + J];
    }
    ASSERT_EQ(Visits, std::vector(Visits.size(), 1));
  }
}

/// Combines an untouched copy, then Part, into Total.
template <typename T> T reduce(GfxOp Op, GfxType Type, T Total, T Part) {
  GfxVariable Variable = {Op, Type, {addressOf(&Total), addressOf(&Total + 1)}};
  T Copies[] = {T{}, Part};
  initializeCopy(Variable, reinterpret_cast<std::byte *>(Copies));
  combineCopies(Variable, reinterpret_cast<std::byte *>(Copies), 2, sizeof(T));
  return Total;
}

TEST(Reduction, EachOperatorStartsFromItsIdentity) {
  EXPECT_TRUE(std::signbit(reduce(GFX_OP_ADD, GFX_TYPE_F64, -0.0, -0.0)));
  EXPECT_EQ(reduce<int8_t>(GFX_OP_MUL, GFX_TYPE_I8, -3, 50), 106);
  EXPECT_EQ(reduce(GFX_OP_AND, GFX_TYPE_I32, -2, -5), -6);
  EXPECT_EQ(reduce(GFX_OP_OR, GFX_TYPE_I32, 3, 6), 7);
  EXPECT_EQ(reduce(GFX_OP_XOR, GFX_TYPE_I32, 3, 6), 5);
  EXPECT_EQ(reduce(GFX_OP_LOGICAL_AND, GFX_TYPE_I32, 2, 4), 1);
  EXPECT_EQ(reduce(GFX_OP_LOGICAL_OR, GFX_TYPE_I32, 0, 0), 0);
  EXPECT_EQ(reduce(GFX_OP_MIN, GFX_TYPE_U32, ~0U, 7U), 7U);
  EXPECT_EQ(reduce(GFX_OP_MAX, GFX_TYPE_F32, -9.F, -2.F), -2.F);
  EXPECT_EQ(reduce(GFX_OP_FMIN, GFX_TYPE_F32, NAN, 2.F), 2.F);
  EXPECT_EQ(reduce(GFX_OP_FMAX, GFX_TYPE_F32, -1.F, NAN), -1.F);
  EXPECT_EQ(reduce(GFX_OP_LAST, GFX_TYPE_OTHER, 1, 2), 2);
  EXPECT_EQ(reduce(GFX_OP_PRIVATE, GFX_TYPE_OTHER, 1, 2), 1);
}

TEST(HostMemory, NeverFaults) {
  uint64_t Start =
      addressOf(mmap(nullptr, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0));
  mprotect(pointerTo(Start), 4096, PROT_READ | PROT_WRITE);
  uint64_t Value = 1;
  EXPECT_TRUE(tryRead(&Value, {Start + 4088, Start + 4096}));
  EXPECT_EQ(Value, 0U);
  EXPECT_FALSE(tryRead(&Value, {Start + 4092, Start + 4100}));
  EXPECT_FALSE(tryRead(&Value, {0, 8}));
  EXPECT_EQ(firstWritable({Start + 8, Start + 5000}).End, Start + 4096);
  munmap(pointerTo(Start), 8192);
}

/// The value itself if it is accepted, or else the complaint.
std::string tryVariable(const char *Name, const char *Value) {
  std::string Result = Value;
  setenv(Name, Value, 1);
  try {
    readOptions();
  } catch (const Error &Problem) {
    Result = Problem.what();
  }
  unsetenv(Name);
  return Result;
}

TEST(Options, ABadValueListsTheGoodOnes) {
  EXPECT_EQ(tryVariable("GFX_DEVICE", "opencl:2"), "opencl:2");
  for (const char *Bad : {"gpu", "cuda:", "cuda:-1", "cpu:1x"})
    EXPECT_NE(tryVariable("GFX_DEVICE", Bad).find("cuda, level_zero, opencl"),
              std::string::npos);
  EXPECT_TRUE(tryVariable("GFX_JIT", "no").ends_with("use 0 or 1"));
  EXPECT_TRUE(tryVariable("CILK_NWORKERS", "0").ends_with("from 1 to 4096"));
}

} // namespace
} // namespace gfx
