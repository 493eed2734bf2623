// Tests the bookkeeping of events, with integers for the driver's signals.
#include "runtime/device/Streams.h"

#include <gtest/gtest.h>
#include <utility>

using namespace gfx;

namespace {

constexpr int Faulty = -1;

void block(int *Signal) {
  if (std::exchange(*Signal, 0) == Faulty)
    throw Error("hang", ErrorKind::DeviceLost);
}

struct LanesTest : testing::Test {
  Lanes<int> Work{block};
  std::vector<int> Followed;

  Event submit(Lane Where, int Signal) {
    return Work.submit(Where, [&](const auto &After) {
      Followed.clear();
      for (const auto &Each : After)
        Followed.push_back(*Each);
      return std::make_shared<int>(Signal);
    });
  }
};

TEST_F(LanesTest, FollowsOnlyUnfinishedWork) {
  submit(Lane::Main, 1);
  submit(Lane::Upload, 2);
  submit(Lane::Main, 3);
  EXPECT_EQ(Followed, std::vector{1});
  Work.wait(submit(Lane::Main, 4));
  EXPECT_EQ(Followed, std::vector{3});
  submit(Lane::Main, 5);
  EXPECT_TRUE(Followed.empty());
}

TEST_F(LanesTest, KeepsASignalWhileACommandWaitsForIt) {
  Event First = submit(Lane::Main, 1);
  std::weak_ptr<int> Signal = Work.find(First);
  Event Second = submit(Lane::Main, 2);
  Work.wait(First);
  EXPECT_FALSE(Signal.expired());
  Work.wait(Second);
  EXPECT_TRUE(Signal.expired());
}

TEST_F(LanesTest, RemembersALossThatADestructorMet) {
  Event Hung = submit(Lane::Main, Faulty);
  Work.drain();
  EXPECT_THROW(Work.wait(Hung), Error);
  EXPECT_THROW(submit(Lane::Upload, 1), Error);
}

} // namespace
