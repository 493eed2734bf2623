// What queued kernels move, and when they run.
#include "runtime/queue/Session.h"
#include "test/unit/Fixture.h"

#include <future>
#include <random>
#include <thread>

namespace gfx::test {
namespace {

class Queued : public RuntimeTest {
protected:
  Queued() { Settings.ZeroCopy = false; }
  ~Queued() override { api().Tasks.drain(); }

  Session &api() { return Api ? *Api : Api.emplace(runtime()); }
  void share(std::vector<int> &Array) {
    api().share(Array.data(), Array.size() * sizeof(int));
  }

  /// Queues a kernel function with this body.
  uint64_t enqueue(std::function<void()> Body, bool OnlyLoops = true) {
    static constexpr GfxFormal Formal = {GFX_FORMAL_BYTES, 0, 0, 8};
    auto Thunk = [](void *const *Arguments) {
      std::unique_ptr<std::function<void()>> Owned(
          *static_cast<std::function<void()> **>(Arguments[0]));
      (*Owned)();
    };
    static constexpr GfxKernelFunction Functions[] = {
        {GFX_ABI_VERSION, 1, 0, &Formal, "k", nullptr, nullptr, nullptr, Thunk},
        {GFX_ABI_VERSION, 1, GFX_KERNEL_ONLY_LOOPS, &Formal, "k", nullptr,
         nullptr, nullptr, Thunk}};
    auto *Copy = new std::function<void()>(std::move(Body));
    Actual Given = {&Copy, __GFX_TYPE(__GFX_BYTES, 8), 0};
    return api().enqueue(Functions[OnlyLoops], {&Given, 1});
  }
  uint64_t increment(int *To, const int *From, uint64_t Count) {
    return enqueue(
        [=, this] { run({To, From, Count, Inferred | GFX_ARG_OVERWRITTEN}); });
  }
  int waitCode(uint64_t Id, int Milliseconds = -1) {
    try {
      api().wait(Id, Milliseconds);
    } catch (const Refusal &Why) {
      return Why.code();
    }
    return GFX_SUCCESS;
  }

  std::optional<Session> Api;
};

TEST_F(Queued, DataStaysOnTheDeviceUntilAWait) {
  auto A = sequence(100), B = sequence(100);
  share(A);
  share(B);
  for (int Round = 0; Round < 5; ++Round) {
    increment(B.data(), A.data(), 100);
    increment(A.data(), B.data(), 100);
  }
  api().Tasks.drain();
  EXPECT_EQ(Fake.Up, 400U);
  EXPECT_EQ(Fake.Down, 0U);
  EXPECT_EQ(waitCode(0), GFX_SUCCESS);
  EXPECT_EQ(Fake.Down, 800U);
  EXPECT_EQ(A, sequence(100, 10));
}

TEST_F(Queued, ThreadsQueueWaitAndLaunchAtOnce) {
  auto Work = [&] {
    auto A = sequence(20), B = sequence(20), Direct = sequence(20);
    share(A);
    share(B);
    for (int Round = 1; Round <= 25; ++Round) {
      increment(B.data(), A.data(), 20);
      uint64_t Last = increment(A.data(), B.data(), 20);
      run({Direct.data(), Direct.data(), 20});
      // Another thread's wait may have retired it.
      int Code = waitCode(Last);
      EXPECT_TRUE(Code == GFX_SUCCESS || Code == GFX_TASKID_NOT_FOUND) << Code;
      EXPECT_EQ(A, sequence(20, 2 * Round));
    }
    api().unshare(A.data());
    api().unshare(B.data());
    EXPECT_EQ(Direct, sequence(20, 25));
  };
  api();
  std::jthread First(Work), Second(Work), Third(Work), Fourth(Work);
}

TEST_F(Queued, CodeOutsideTheLoopSeesCurrentData) {
  auto A = sequence(10), B = sequence(10);
  share(A);
  share(B);
  increment(B.data(), A.data(), 10);
  enqueue([&] { B[0] += 100; }, false);
  increment(A.data(), B.data(), 10);
  EXPECT_EQ(waitCode(0), GFX_SUCCESS);
  EXPECT_EQ(A[0], 102);
}

/// The host writes whichever blocks no unretired task touches.
TEST_F(Queued, RandomTasksWaitsAndHostWritesMatchASerialRun) {
  constexpr size_t Blocks = 12, Size = 8;
  auto Real = sequence(Blocks * Size), Model = Real;
  share(Real);
  std::mt19937 Random(1);
  std::vector<uint64_t> LastUse(Blocks);
  uint64_t Latest = 0, Retired = 0;
  for (int Step = 0; Step < 2000; ++Step) {
    size_t To = Random() % Blocks;
    size_t From = (To + 1 + Random() % (Blocks - 1)) % Blocks;
    if (LastUse[From] <= Retired) {
      ASSERT_EQ(Real[From * Size], Model[From * Size]);
      Real[From * Size] = Model[From * Size] = Step;
    }
    Latest = increment(&Real[To * Size], &Real[From * Size], Size);
    LastUse[To] = LastUse[From] = Latest;
    for (size_t I = 0; I < Size; ++I)
      Model[To * Size + I] = Model[From * Size + I] + 1;
    if (Random() % 4 == 0) {
      Retired += 1 + Random() % (Latest - Retired);
      ASSERT_EQ(waitCode(Retired), GFX_SUCCESS);
    }
  }
  api().unshare(Real.data());
  EXPECT_EQ(Real, Model);
}

TEST_F(Queued, APragmaCompletesOnSharedDataAndLeavesItShared) {
  auto A = sequence(10), B = sequence(10);
  share(A);
  share(B);
  run({B.data(), A.data(), 10}, {clause(GFX_CLAUSE_OUT, B.data(), 10)});
  EXPECT_EQ(B, sequence(10, 1));
  EXPECT_EQ(sizeOf(runtime().Ranges.extentAround(addressOf(B.data()))), 40U);
}

TEST_F(Queued, SvmBlocksOfEverySizeAreAligned) {
  for (size_t Size = 1; Size < 5000; Size += 1 + Size / 16)
    for (int Copy = 0; Copy < 2; ++Copy)
      ASSERT_EQ(addressOf(api().allocateSvm(Size)) % 64, 0U) << Size;
}

TEST_F(Queued, ATimeOutRetiresNothing) {
  std::promise<void> Gate;
  uint64_t Id = enqueue([&] { Gate.get_future().wait(); });
  EXPECT_EQ(waitCode(Id, 1), GFX_TIMEOUT);
  Gate.set_value();
  EXPECT_EQ(waitCode(Id), GFX_SUCCESS);
  EXPECT_EQ(waitCode(Id), GFX_TASKID_NOT_FOUND);
}

TEST_F(Queued, SvmRunsInPlaceOnlyWhileItsPointersStayInside) {
  Fake.Info.HostBuffersKeepAddress = true;
  Code.Header.Needs = GFX_NEEDS_HOST_ADDRESSES;
  Settings.CpuBackup = true;
  auto *From = static_cast<int *>(api().allocateSvm(64));
  auto *To = static_cast<int *>(api().allocateSvm(64));
  auto *Far = static_cast<void **>(api().allocateSvm(8));
  std::memcpy(From + 8, &Far, sizeof Far);
  *Far = To;
  run({To, From, 4});
  EXPECT_EQ(Fake.Calls["launch"], 1);
  EXPECT_EQ(Fake.Up + Fake.Down, 0U);
  EXPECT_EQ(To[3], 1);

  *Far = &Fake;
  From[3] = 5;
  run({To, From, 4});
  EXPECT_EQ(Fake.Calls["launch"], 1);
  EXPECT_EQ(To[3], 6);
}

TEST_F(Queued, OnlyWhatMayUseAtomicsNeedsThemOnHostMemory) {
  Fake.Info.HostBuffersKeepAddress = true;
  Fake.Info.HostAtomics = false;
  Settings.CpuBackup = true;
  auto *Data = static_cast<int *>(api().allocateSvm(64));
  // As from version 0.1: it has no flag, and its SPIR-V has no atomics.
  Code.Header.Needs = GFX_NEEDS_HOST_ADDRESSES;
  run({Data, Data + 8, 1});
  EXPECT_EQ(Fake.Calls["launch"], 1);
  Code.Header.PartCount = 1;
  run({Data, Data + 8, 1});
  EXPECT_EQ(Fake.Calls["launch"], 1);
  Code.Header.Needs |= GFX_NEEDS_NO_ATOMICS;
  run({Data, Data + 8, 1});
  EXPECT_EQ(Fake.Calls["launch"], 2);
}

TEST_F(Queued, UnderHmmAtomicsStayWithinSvm) {
  Fake.Info.HostBuffersKeepAddress = Fake.Info.AnyHostPointer = true;
  Fake.Info.AnyHostAtomics = false;
  Settings.CpuBackup = true;
  Code.Header.Needs = GFX_NEEDS_HOST_ADDRESSES;
  Code.Header.PartCount = 1;
  auto *Shared = static_cast<int *>(api().allocateSvm(64));
  run({Shared, Shared + 8, 1});
  EXPECT_EQ(Fake.Calls["launch"], 1);
  static int InFile[4] = {7};
  run({InFile, Shared + 8, 4});
  EXPECT_EQ(Fake.Calls["launch"], 1);
  EXPECT_EQ(InFile[0], 1);
}

} // namespace
} // namespace gfx::test
