// Which bytes move, and when.
#include "test/unit/Fixture.h"

#include <random>
#include <sys/mman.h>
#include <thread>

namespace gfx::test {
namespace {

using Data = RuntimeTest;

TEST_F(Data, InferredSpansNeedNoClause) {
  auto From = sequence(100), To = sequence(100, 500);
  EXPECT_EQ(run({To.data(), From.data(), 100, Inferred | GFX_ARG_OVERWRITTEN}),
            4950);
  EXPECT_EQ(To, sequence(100, 1));
  EXPECT_EQ(Fake.Up, 400U);
  EXPECT_EQ(Fake.Down, 400U);
}

TEST_F(Data, UnwrittenBytesOfOutKeepTheirValue) {
  std::vector<int> From = sequence(4), To(4, 9);
  run({To.data(), From.data(), 4, 0, 2},
      {clause(GFX_CLAUSE_OUT, To.data(), 4),
       clause(GFX_CLAUSE_IN, From.data(), 4)});
  EXPECT_EQ(To, (std::vector{1, 9, 3, 9}));
}

TEST_F(Data, AClauseClipsSpansThatMayBeInvalid) {
  auto From = sequence(10), To = sequence(10);
  run({To.data(), From.data(), 1000, GFX_ARG_BOUNDED, 0},
      {clause(GFX_CLAUSE_OUT, To.data(), 10),
       clause(GFX_CLAUSE_IN, From.data(), 10)});
  EXPECT_EQ(Fake.Up, 80U);
  EXPECT_EQ(Fake.Down, 40U);
}

TEST_F(Data, NullAndEmptyAreValid) {
  int One = 1;
  run({nullptr, &One, 8, 0, 0}, {clause(GFX_CLAUSE_OUT, nullptr, 8),
                                 clause(GFX_CLAUSE_IN, &One, 0, Keep, "from")});
  EXPECT_EQ(Fake.Calls["launch"], 1);
  EXPECT_EQ(Fake.Up + Fake.Down, 0U);
}

TEST_F(Data, ResidentDataMovesOnceEachWay) {
  auto A = sequence(100);
  transfer({clause(GFX_CLAUSE_IN, A.data(), 100, Keep)});
  for (int Step = 0; Step < 5; ++Step)
    run({A.data(), A.data(), 100, 0});
  EXPECT_EQ(A, sequence(100));
  transfer({clause(GFX_CLAUSE_OUT, A.data(), 100, Free)});
  EXPECT_EQ(A, sequence(100, 5));
  EXPECT_EQ(Fake.Up, 400U);
  EXPECT_EQ(Fake.Down, 400U);
  EXPECT_FALSE(runtime().Ranges.anyOnDevice());
}

TEST_F(Data, NothingIsWrittenToReadOnlyMemory) {
  void *Pages = mmap(nullptr, 8192, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
  auto *Constant = static_cast<int *>(Pages);
  run({Constant, Constant, 2048, Inferred, 0});
  EXPECT_EQ(Fake.Down, 0U);
  munmap(Pages, 8192);
}

TEST_F(Data, PinCopiesNothingOnAnIntegratedGpu) {
  Fake.Info.Integrated = true;
  for (bool ZeroCopy : {true, false}) {
    restart();
    Settings.ZeroCopy = ZeroCopy;
    auto A = sequence(100);
    run({A.data(), A.data(), 100, 0}, {clause(GFX_CLAUSE_PIN, A.data(), 100)});
    EXPECT_EQ(A, sequence(100, 1));
    EXPECT_EQ(Fake.Up + Fake.Down, ZeroCopy ? 0U : 800U);
    EXPECT_TRUE(Fake.Pinned.empty());
  }
}

TEST_F(Data, TheHostSharesPinnedMemoryBetweenLoops) {
  auto A = sequence(8);
  transfer({clause(GFX_CLAUSE_PIN, A.data(), 8, Keep)});
  run({A.data(), A.data(), 8, 0});
  EXPECT_EQ(A, sequence(8, 1));
  A[0] = 50;
  run({A.data(), A.data(), 8, 0});
  EXPECT_EQ(A[0], 51);
}

TEST_F(Data, MemoryIsPooled) {
  auto A = sequence(100);
  for (int Step = 0; Step < 10; ++Step)
    run({A.data(), A.data(), 100});
  EXPECT_EQ(Fake.Calls["allocate"], 1);
  EXPECT_EQ(Fake.Calls["allocateHost"], 1);
}

TEST_F(Data, AReductionUpdatesItsResidentVariable) {
  auto A = sequence(10), Total = sequence(1, 100);
  transfer({clause(GFX_CLAUSE_IN, Total.data(), 1, Keep)});
  run({Total.data(), Total.data(), 1});
  run({A.data(), A.data(), 10, Inferred, 1, Total.data()});
  EXPECT_EQ(run({A.data(), Total.data(), 1}), 146);
}

// Overlapping claims, two devices and the host, in any order.
TEST_F(Data, RandomProgramsGiveTheSerialAnswer) {
  DeviceCount = 2;
  Settings.Jit = false;
  for (unsigned Seed = 0; Seed < 200; ++Seed) {
    restart();
    Fake.Info.Integrated = Seed % 2;
    std::mt19937 Random(Seed);
    auto A = sequence(64), Serial = A;
    for (int Step = 0; Step < 40; ++Step) {
      size_t Count = 1 + Random() % 16;
      size_t To = Random() % 48, From = Random() % 48;
      if (To < From + Count && From < To + Count)
        From = To;
      auto Kind = GfxClauseKind(GFX_CLAUSE_IN + Random() % 5);
      bool MayDiscard = Kind == GFX_CLAUSE_IN || Kind == GFX_CLAUSE_NOCOPY;
      std::vector List = {clause(Kind, &A[Random() % 48], Random() % 16,
                                 Random() % (MayDiscard ? 2 : 4)),
                          clause(GFX_CLAUSE_TARGET, nullptr, Random() % 2, 0),
                          clause(GFX_CLAUSE_IF, nullptr, Random() % 4, 0)};
      int Sum = 0;
      for (size_t I = 0; I < Count; ++I) {
        Sum += Serial[From + I];
        Serial[To + I] = Serial[From + I] + 1;
      }
      ASSERT_EQ(run({&A[To], &A[From], Count}, List), Sum) << "seed " << Seed;
    }
    transfer({clause(GFX_CLAUSE_OUT, A.data(), 64, Free)});
    ASSERT_EQ(A, Serial) << "seed " << Seed;
    ASSERT_FALSE(runtime().Ranges.anyOnDevice()) << "seed " << Seed;
  }
}

TEST_F(Data, ThreadsShareOverlappingInput) {
  auto From = sequence(200);
  runtime();
  std::vector<std::jthread> Threads;
  Threads.reserve(6);
  for (int T = 0; T < 6; ++T)
    Threads.emplace_back([&, T] {
      for (int Step = 0; Step < 100; ++Step) {
        int First = (T * 17 + Step) % 100;
        std::vector<int> To(50);
        run({To.data(), &From[First], 50});
        ASSERT_EQ(To, sequence(50, First + 1));
      }
    });
}

} // namespace
} // namespace gfx::test
