// Launches that the host does not wait for, on a device that can replay them.
#include "runtime/device/Gpu.h"
#include "runtime/threads/Workers.h"
#include "test/unit/Fixture.h"

namespace gfx::test {
namespace {

class FakeRecording : public Recording {
public:
  explicit FakeRecording(FakeState &State) : State(State) {}
  Event replay(std::span<const Command> Launches) override {
    auto Lock = State.enter("replay");
    for (const Command &Each : Launches)
      State.Body(Each.Groups, Each.Arguments);
    return {};
  }

private:
  FakeState &State;
};

class ReplayingDevice : public FakeDevice {
public:
  explicit ReplayingDevice(FakeState &State)
      : FakeDevice(State), State(State) {}
  std::unique_ptr<Recording> record(std::span<const Command>) override {
    auto Lock = State.enter("record");
    return std::make_unique<FakeRecording>(State);
  }

private:
  FakeState &State;
};

class BacklogTest : public testing::Test {
protected:
  BacklogTest() {
    Fake.Info.Replays = true;
    Fake.Info.Memory = Fake.Info.MaxAllocation = 1 << 20;
    Fake.Body = [this](uint32_t, std::span<const Argument> Arguments) {
      Ran.push_back(Arguments[0].Value);
    };
    Where.emplace(std::make_unique<ReplayingDevice>(Fake), 0, Threads);
  }

  Gpu &gpu() { return Where.value(); }
  uint64_t add(uint64_t Number, bool MayLinger = true) {
    return gpu().Ahead.add(
        {&Codes[Number % 2], 1, 1, {Argument::scalar(Number)}},
        {&Places[Number % 2], 1, 0, MayLinger});
  }

  FakeState Fake;
  FakeKernel Codes[2];
  const std::string Places[2] = {"even.c:1", "odd.c:2"};
  Workers Threads{Options()};
  std::optional<Gpu> Where;
  std::vector<uint64_t> Ran;
};

TEST_F(BacklogTest, ASequenceThatRepeatsIsReplayedWithItsNewArguments) {
  std::vector<uint64_t> Expected;
  for (uint64_t I = 0; I < 3200; ++I)
    add(Expected.emplace_back(I));
  gpu().settle();
  EXPECT_EQ(Ran, Expected);
  EXPECT_EQ(Fake.Calls["record"], 1);
  EXPECT_LT(Fake.Calls["launch"] + Fake.Calls["replay"], 320);
  EXPECT_FALSE(gpu().Ahead.isBusy());
}

TEST_F(BacklogTest, ALaunchThatWasWaitedForAloneIsExpectedToBeAgain) {
  add(0);
  gpu().settle();
  EXPECT_TRUE(gpu().Ahead.isLikelyAlone(&Places[0]));
  EXPECT_FALSE(gpu().Ahead.isLikelyAlone(&Places[1]));
  add(0);
  EXPECT_FALSE(gpu().Ahead.isLikelyAlone(&Places[0]));
  add(0);
  gpu().settle();
  EXPECT_FALSE(gpu().Ahead.isLikelyAlone(&Places[0]));
}

TEST_F(BacklogTest, OtherWorkKeepsItsTurn) {
  const uint64_t Ticket = add(0);
  EXPECT_TRUE(Ran.empty());
  const Gpu::Memory Target = gpu().allocate(16);
  alignas(16) const int Value = 1;
  gpu().upload(*Target, 0, &Value, sizeof Value);
  EXPECT_EQ(Ran.size(), 1U);
  EXPECT_FALSE(gpu().Ahead.replace(Ticket, {}, {}));
  add(1);
  add(2, /*MayLinger=*/false);
  EXPECT_EQ(Ran, (std::vector<uint64_t>{0, 1, 2}));
}

TEST_F(BacklogTest, ALateFailureNamesItsLoops) {
  add(0);
  gpu().settle();
  add(1);
  Fake.Failing["launch"] = ErrorKind::Failed;
  try {
    gpu().settle();
    ADD_FAILURE() << "the failure was lost";
  } catch (const Error &Problem) {
    EXPECT_STREQ(Problem.what(), "launch failed (in the loop at odd.c:2)");
  }
  EXPECT_TRUE(gpu().isLost());
}

using RunAheadTest = RuntimeTest;

TEST_F(RunAheadTest, ALoopThatReducesAlwaysWaits) {
  Settings.ClocksWait = true;
  std::vector<int> From = sequence(64), To(64);
  transfer({clause(GFX_CLAUSE_IN, From.data(), 64, Keep),
            clause(GFX_CLAUSE_IN, To.data(), 64, Keep)});
  for (int I = 0; I < 3; ++I)
    EXPECT_EQ(run({To.data(), From.data(), 64}), 63 * 32);
  EXPECT_FALSE(runtime().Devices.findDefault()->Ahead.isBusy());
}

} // namespace
} // namespace gfx::test
