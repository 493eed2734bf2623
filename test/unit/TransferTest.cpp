// Staged copies, held data, and loops that are too large for their device.
#include "runtime/launch/frame/Prepare.h"
#include "runtime/launch/gpu/Hold.h"
#include "runtime/launch/gpu/Pieces.h"
#include "runtime/support/Override.h"
#include "test/unit/Fixture.h"

#include <latch>
#include <thread>

namespace gfx::test {
namespace {

using TransferTest = RuntimeTest;

constexpr uint64_t Large = 3'000'001;

TEST_F(TransferTest, LargeCopiesAreStagedAndRingsAreKept) {
  std::vector<int> From = sequence(Large + 1), To(Large + 3, -1);
  run({&To[2], &From[1], Large});
  EXPECT_TRUE(std::ranges::equal(std::span(&To[2], Large), sequence(Large, 2)));
  EXPECT_EQ(To[1], -1);
  EXPECT_EQ(To.back(), -1);
  EXPECT_EQ(Fake.Down, Large * sizeof(int));
  EXPECT_GT(Fake.Calls["download"], 1);

  int Pinned = Fake.Calls["allocateHost"];
  run({&To[2], &From[1], Large});
  EXPECT_EQ(Fake.Calls["allocateHost"], Pinned);
}

TEST_F(TransferTest, ThreadsStageAtOnce) {
  constexpr uint64_t Stride = 100'000;
  const std::vector<int> From = sequence(Large);
  auto Launch = [&] {
    std::vector<int> To(Large);
    run({To.data(), From.data(), Large, Inferred, Stride});
    for (uint64_t I = 0; I < Large; I += Stride / 2)
      ASSERT_EQ(To[I], I % Stride ? 0 : From[I] + 1);
  };
  runtime();
  {
    std::jthread First(Launch), Second(Launch), Third(Launch);
  }
  EXPECT_GT(Fake.Calls["download"], 3);
}

TEST_F(TransferTest, AFailedStagedUploadFallsBack) {
  Settings.CpuBackup = true;
  Fake.Failing["upload"] = ErrorKind::Failed;
  std::vector<int> From = sequence(Large), To(Large);
  run({To.data(), From.data(), Large});
  EXPECT_TRUE(To == sequence(Large, 1));
  EXPECT_EQ(Fake.Calls["launch"], 0);
}

TEST_F(TransferTest, SpansThatDoNotShrinkStayOnTheHost) {
  Settings.CpuBackup = true;
  Settings.DeviceMemory = 1000;
  std::vector<int> From = sequence(1000), To(1000);
  run({To.data(), From.data(), To.size()});
  EXPECT_EQ(To, sequence(1000, 1));
  EXPECT_EQ(Fake.Calls["allocate"], 0);
}

TEST_F(TransferTest, StagingGoesOnWhileEveryWorkerWaitsForIt) {
  Settings.Workers = 2;
  std::vector<int> From = sequence(Large), To(Large);
  std::latch Busy(2), Copied(1);
  runtime().Threads.forEach(2, [&](size_t Part) {
    Busy.arrive_and_wait();
    if (Part != 0)
      return Copied.wait();
    std::thread([&] { run({To.data(), From.data(), Large}); }).join();
    Copied.count_down();
  });
  EXPECT_TRUE(To == sequence(Large, 1));
}

TEST_F(TransferTest, AHeldWindowSlidesInLinearTime) {
  constexpr uint64_t Steps = 1000, Stride = 16, Window = 2 * Stride;
  std::vector<int> From = sequence((Steps + 1) * Stride), To(From.size());
  Hold Held(runtime().Settings, runtime().Ranges);
  for (uint64_t At = 0; At < Steps * Stride; At += Stride) {
    Override Offer(Offered, &Held);
    run({&To[At], &From[At], Window});
  }
  Held.release();
  EXPECT_EQ(To, sequence(To.size(), 1));
  EXPECT_GT(Fake.Copied, 0U);
  EXPECT_LE(Fake.Copied, 8 * Steps * 2 * Window * sizeof(int));
}

TEST_F(TransferTest, AHoldTakesALimitedNumberOfBlocks) {
  std::vector<int> From = sequence(10'000), To(From.size());
  Hold Held(runtime().Settings, runtime().Ranges);
  for (size_t At = 0; At < From.size(); At += 2) {
    Override Offer(Offered, &Held);
    run({&To[At], &From[At], 1});
    ASSERT_LT(Fake.LiveBuffers, 4200);
  }
  Held.release();
  for (size_t At = 0; At < To.size(); ++At)
    ASSERT_EQ(To[At], At % 2 ? 0 : From[At] + 1);
}

TEST_F(TransferTest, OnlyKernelsAboutAsLongAsTheirCopiesAreSplit) {
  static auto *const PrepareWhole = Region.Prepare;
  Region.Prepare = [](const void *Captures, GfxFrame *Part) {
    Call Narrow = *static_cast<const Call *>(Captures);
    Narrow.To += Part->Piece.Begin;
    Narrow.From += Part->Piece.Begin;
    Narrow.Count = sizeOf(Part->Piece);
    PrepareWhole(&Narrow, Part);
  };
  auto IsSplit = [&](uint64_t Cost) {
    // Planning touches no memory.
    auto *Far = static_cast<int *>(pointerTo(uint64_t{1} << 40));
    Call Captures = {Far, Far + (1 << 27), 80 << 20};
    Captures.Cost = Cost;
    Scratch Memory;
    Costs Spent;
    const Image Source(Code.Header);
    const Clauses None({}, runtime().Ranges, runtime().Devices, Memory);
    const Frame Launch =
        prepareFrame(Region, &Source, nullptr, &Captures, Captures.Count, None,
                     runtime().Ranges, Memory, Spent);
    return choosePieces(Settings, Launch, {}, *runtime().Devices.find(-1))
        .Split.has_value();
  };
  EXPECT_FALSE(IsSplit(4));
  EXPECT_TRUE(IsSplit(500));
  EXPECT_FALSE(IsSplit(50'000));
}

} // namespace
} // namespace gfx::test
