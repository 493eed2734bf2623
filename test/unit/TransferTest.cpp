// Staged copies, and loops that are too large for their device.
#include "test/unit/Fixture.h"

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

} // namespace
} // namespace gfx::test
