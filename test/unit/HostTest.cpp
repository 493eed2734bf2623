// The host version on several threads.
#include "test/unit/Fixture.h"

#include <cfenv>
#include <set>
#include <thread>

namespace gfx::test {
namespace {

class Host : public RuntimeTest {
protected:
  Host() {
    Region.Flags = 0;
    Settings.Jit = false;
  }
  void runWith(std::vector<int> &A, int &Sum, uint64_t Cost,
               std::function<void(uint64_t)> Body) {
    run({A.data(), A.data(), A.size(), Inferred, 1, &Sum, nullptr, Cost,
         &Body});
  }

  static constexpr uint64_t Heavy = 1 << 20;
  std::vector<int> A = sequence(1000);
  int Sum = 0;
};

TEST_F(Host, NestedLoopsRunEachIterationOnce) {
  runWith(A, Sum, Heavy, [&](uint64_t) {
    auto Inner = sequence(10);
    int InnerSum = 0;
    runWith(Inner, InnerSum, Heavy,
            [](uint64_t) { EXPECT_LT(Workers::currentNumber(), 4U); });
    EXPECT_EQ(InnerSum, 45);
  });
  EXPECT_EQ(A, sequence(1000, 1));
  EXPECT_EQ(Sum, 499500);
  EXPECT_FALSE(runtime().Threads.setCount(2));
}

TEST_F(Host, EveryWorkerJoinsInWithTheCallersRounding) {
  Workers &Threads = runtime().Threads;
  // The workers are new, then awake, then asleep.
  for (auto [Rounding, Pause] :
       {std::pair(FE_UPWARD, 0), {FE_DOWNWARD, 20}, {FE_TONEAREST, 0}}) {
    std::fesetround(Rounding);
    std::vector<unsigned> Numbers(Threads.count());
    std::atomic<size_t> Arrived = 0;
    Threads.forEach(Numbers.size(), [&](size_t Part) {
      for (++Arrived; Arrived < Numbers.size();)
        std::this_thread::yield();
      Numbers[Part] = Workers::currentNumber();
      EXPECT_EQ(std::fegetround(), Rounding);
    });
    EXPECT_EQ(std::set(Numbers.begin(), Numbers.end()),
              std::set({0U, 1U, 2U, 3U}));
    std::this_thread::sleep_for(std::chrono::milliseconds(Pause));
  }
}

TEST_F(Host, ASmallLoopStartsNoThread) {
  runWith(A, Sum, 1, [](uint64_t) {});
  EXPECT_TRUE(runtime().Threads.setCount(2));
}

TEST_F(Host, TheEarliestExceptionLeavesTheLoop) {
  try {
    runWith(A, Sum, Heavy, [](uint64_t I) {
      if (I >= 100)
        throw uint64_t{I};
    });
    FAIL() << "nothing was thrown";
  } catch (uint64_t Thrown) {
    EXPECT_EQ(Thrown, 100U);
  }
  EXPECT_EQ(Sum, 4950);
}

TEST_F(Host, ALoopWithoutAnImageSeesAndUpdatesResidentData) {
  Region.Flags = GFX_REGION_OFFLOAD;
  run({A.data(), A.data(), 1000},
      {clause(GFX_CLAUSE_IN, A.data(), 1000, Keep)});

  void *State = nullptr;
  GfxRegion Opaque = Region;
  Opaque.Flags = 0;
  Opaque.Image = nullptr;
  Opaque.State = &State;
  Call Captures = {A.data(), A.data(), 1000, 0, 1, &Sum};
  launch(runtime(), Opaque, {}, &Captures, 1000);

  run({A.data(), A.data(), 1000},
      {clause(GFX_CLAUSE_OUT, A.data(), 1000, Free)});
  EXPECT_EQ(A, sequence(1000, 3));
}

} // namespace
} // namespace gfx::test
