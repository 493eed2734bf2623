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

struct StreamsTest : testing::Test {
  Streams<int> Work{block};
  std::vector<int> Followed;

  Event submit(Stream Where, int Signal) {
    return Work.submit(Where, [&](const auto &After) {
      Followed.clear();
      for (const auto &Each : After)
        Followed.push_back(*Each);
      return std::make_shared<int>(Signal);
    });
  }
};

TEST_F(StreamsTest, FollowsOnlyUnfinishedWork) {
  submit(Stream::Main, 1);
  submit(Stream::Upload, 2);
  submit(Stream::Main, 3);
  EXPECT_EQ(Followed, std::vector{1});
  Work.wait(submit(Stream::Main, 4));
  EXPECT_EQ(Followed, std::vector{3});
  submit(Stream::Main, 5);
  EXPECT_TRUE(Followed.empty());
}

TEST_F(StreamsTest, KeepsASignalWhileACommandWaitsForIt) {
  Event First = submit(Stream::Main, 1);
  std::weak_ptr<int> Signal = Work.find(First);
  Event Second = submit(Stream::Main, 2);
  Work.wait(First);
  EXPECT_FALSE(Signal.expired());
  Work.wait(Second);
  EXPECT_TRUE(Signal.expired());
}

TEST_F(StreamsTest, RemembersALossThatADestructorMet) {
  Event Hung = submit(Stream::Main, Faulty);
  Work.drain();
  EXPECT_THROW(Work.wait(Hung), Error);
  EXPECT_THROW(submit(Stream::Upload, 1), Error);
}

} // namespace
