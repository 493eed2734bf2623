// The shared heap's blocks, and the side that a moved loop gets.
//
// Only a fake device is ever filled, since filling a real one with managed
// memory can hang it.
#include "runtime/heap/Callers.h"
#include "runtime/launch/Original.h"
#include "runtime/launch/gpu/Pieces.h"
#include "test/unit/Fixture.h"

#include <random>
#include <sys/wait.h>
#include <thread>

namespace gfx::test {
namespace {

constexpr uint64_t MiB = 1 << 20;

class HeapTest : public RuntimeTest {
protected:
  HeapTest() {
    Settings.CpuBackup = true;
    Settings.Backend = "fake";
    Settings.Jit = false;
    Fake.Info.Migrates = true;
    Fake.Info.ComputeUnits = 2000;
    admitCallers(reinterpret_cast<const void *>(&sequence));
  }
  ~HeapTest() override { SharedHeap::Active = nullptr; }

  /// Starts with Given on first use.
  SharedHeap &heap() {
    if (!Heap)
      SharedHeap::Active = (Heap = std::make_unique<SharedHeap>(Given)).get();
    return *Heap;
  }
  char *allocate(uint64_t Size, uint64_t Alignment = 16, bool Zeroed = false) {
    return static_cast<char *>(heap().allocate(Size, Alignment, Zeroed));
  }
  gfx::Run &runOf(const void *Block) { return *heap().runAt(addressOf(Block)); }
  bool migrates(const void *Block) {
    return runOf(Block).Home->FromDriver != nullptr;
  }
  void churn(unsigned Seed);

  std::string Log;
  uint64_t Faults = 0;
  SharedHeap::Host Given = {
      .Start = [this] { return runtime().Devices.findDefault(); },
      .Log = [this](const std::string &Line) { Log += Line; },
      .CountFaults = [this] { return Faults; }};

private:
  std::unique_ptr<SharedHeap> Heap;
};

void HeapTest::churn(unsigned Seed) {
  struct Block {
    char *Start = nullptr;
    uint64_t Size = 0;
  };
  std::mt19937 Random(Seed);
  std::array<Block, 64> Blocks;
  for (int Step = 0; Step < 1500; ++Step) {
    const size_t Number = Random() % Blocks.size();
    const auto Mark = static_cast<char>(Number + 1);
    Block &Chosen = Blocks[Number];
    const uint64_t Size = Random() % (uint64_t{2} << Random() % 17);
    if (Chosen.Start) {
      ASSERT_EQ(std::string_view(Chosen.Start, Chosen.Size),
                std::string(Chosen.Size, Mark));
      if (!SharedHeap::resize(runOf(Chosen.Start), Size)) {
        heap().release(runOf(Chosen.Start), Chosen.Start);
        Chosen = {};
        continue;
      }
    } else {
      const uint64_t Alignment = Random() % 4 ? 16 : 16 << Random() % 15;
      const bool Zeroed = Random() % 2;
      Chosen.Start = allocate(Size, Alignment, Zeroed);
      ASSERT_EQ(addressOf(Chosen.Start) % Alignment, 0U);
      ASSERT_TRUE(!Zeroed ||
                  std::string_view(Chosen.Start, Size) == std::string(Size, 0));
    }
    Chosen.Size = Size;
    std::memset(Chosen.Start, Mark, Size);
    ASSERT_GE(SharedHeap::usableSize(runOf(Chosen.Start)), Size);
    // A small block may have an unknown extent, but never a wrong one.
    const Span Bytes = spanOf(Chosen.Start, Size);
    for (uint64_t Pointer : {Bytes.Begin, Bytes.Begin + Size / 2, Bytes.End}) {
      const Span Extent = heap().extentOf(Pointer);
      ASSERT_TRUE(isEmpty(Extent) ? Size < 128 : covers(Extent, Bytes));
    }
  }
}

TEST_F(HeapTest, BlocksKeepApartOnSeveralThreads) {
  heap();
  churn(1);
  EXPECT_EQ(Fake.Calls["discover"], 0);
  EXPECT_TRUE(migrates(allocate(4 * MiB)));
  std::jthread Other([&] { churn(2); });
  churn(3);
}

TEST_F(HeapTest, AWideAlignmentStartsNoDriver) {
  EXPECT_FALSE(migrates(allocate(80'000, 2 * MiB)));
  EXPECT_EQ(Fake.Calls["discover"], 0);
}

TEST_F(HeapTest, APointerMayCountFromOne) {
  for (uint64_t Size : {128, 1000, 4096, 32751, 32752, 65536})
    for (int Each = 0; Each < 70; ++Each) {
      const Span Bytes = spanOf(allocate(Size), Size);
      // The first slab of all has nothing before it.
      ASSERT_TRUE(Each == 0 || covers(heap().extentOf(Bytes.Begin - 8), Bytes));
    }
}

TEST_F(HeapTest, TemporariesGetTheSamePagesAgain) {
  char *First = allocate(40 * MiB);
  const Span Pages = runOf(First).Bytes;
  heap().release(runOf(First), First);
  EXPECT_TRUE(same(runOf(allocate(40 * MiB)).Bytes, Pages));
  EXPECT_EQ(Fake.Calls["allocateMigrating"], 1);
}

TEST_F(HeapTest, EmptySlabsServeOtherSizes) {
  heap();
  SpanSet Used;
  for (uint64_t Size = 200; Size < 20000; Size *= 2) {
    std::vector<char *> Blocks(6 * MiB / Size);
    for (char *&Block : Blocks) {
      Block = allocate(Size);
      Used.add(runOf(Block).Bytes);
    }
    for (char *Block : Blocks)
      heap().release(runOf(Block), Block);
  }
  uint64_t Bytes = 0;
  for (Span Each : Used)
    Bytes += sizeOf(Each);
  EXPECT_LT(Bytes, 12 * MiB);
}

TEST_F(HeapTest, WithoutDeviceMemoryBlocksComeFromTheSystem) {
  Fake.Failing["allocateMigrating"] = ErrorKind::OutOfMemory;
  char *Block = allocate(8 * MiB, 16, /*Zeroed=*/true);
  EXPECT_FALSE(migrates(Block));
  EXPECT_EQ(Block[8 * MiB - 1], 0);
  EXPECT_EQ(Log, "further blocks stay on the host: allocateMigrating failed");
}

TEST_F(HeapTest, NoMoreMigratesThanTheDeviceHasFree) {
  Fake.Info.Memory = 1024 * MiB;
  Fake.UsedElsewhere = 624 * MiB;
  int Migrating = 0;
  for (int Each = 0; Each < 8; ++Each)
    Migrating += migrates(allocate(100 * MiB));
  EXPECT_EQ(Migrating, 3);
  EXPECT_NE(Log.find("has no room for"), std::string::npos);
  // Copies make do with the rest.
  EXPECT_LT(deviceRoom(Settings, *Given.Start()), (960 - 300) * MiB);
}

TEST_F(HeapTest, MemoryThatOthersTakeLaterIsNotAskedFor) {
  Fake.Info.Memory = 1024 * MiB;
  EXPECT_TRUE(migrates(allocate(100 * MiB)));
  Fake.UsedElsewhere = 974 * MiB;
  EXPECT_FALSE(migrates(allocate(100 * MiB)));
  EXPECT_EQ(Fake.Calls["allocateMigrating"], 1);
}

TEST_F(HeapTest, PagesThatANetworkCardMayKeepDoNotMigrate) {
  Given.MayMigrate = false;
  EXPECT_FALSE(migrates(allocate(8 * MiB)));
  EXPECT_NE(Log.find("GFX_SHARED_HEAP=1"), std::string::npos);
}

TEST_F(HeapTest, AChildGetsACopy) {
  char *Large = allocate(4 * MiB), *Small = allocate(1);
  Large[MiB] = *Small = 5;
  if (fork() == 0)
    _exit(Large[MiB]++ + *Small + !migrates(allocate(8 * MiB)));
  int Status = 0;
  wait(&Status);
  EXPECT_EQ(Status, 11 << 8);
  EXPECT_EQ(Large[MiB], 5);
}

/// Neither side computes anything here.
class ChoiceTest : public HeapTest {
protected:
  static constexpr uint64_t Large = 4 * MiB, Small = 100;

  ChoiceTest() {
    Fake.Body = [](uint32_t, std::span<const Argument>) {};
  }
  int *array() {
    return reinterpret_cast<int *>(allocate(Large * sizeof(int)));
  }
  void touch(int *Array, uint64_t Count) {
    for (uint64_t I = 0; I < Count; I += PageSize / sizeof(int))
      Array[I] = 1;
    ++Faults;
  }
  std::vector<GfxClause> moved() {
    return {clause(GFX_CLAUSE_TARGET, nullptr, -1, GFX_CLAUSE_OPTIONAL),
            clause(GFX_CLAUSE_ORIGINAL, &RunsOriginal, 0)};
  }
  bool runsOnDevice(int *Array, uint64_t Count, uint64_t Cost = 4) {
    run({.To = Array, .From = Array, .Count = Count, .Cost = Cost}, moved());
    return !RunsOriginal;
  }
  int countShortcuts(uint64_t Count) {
    int Taken = 0;
    for (int Each = 0; Each < 1000; ++Each)
      Taken += leaveAtOnce(runtime(), Region, moved(), Count, [] { return 0; });
    return Taken;
  }

  int RunsOriginal = -1;
};

TEST_F(ChoiceTest, OnlyMuchWorkStartsADriver) {
  std::vector<int> Few(1000);
  for (int Each = 0; Each < 100; ++Each)
    EXPECT_FALSE(runsOnDevice(Few.data(), Few.size()));
  EXPECT_EQ(Fake.Calls["discover"], 0);
  Settings.CpuBackup = false;
  restart();
  EXPECT_TRUE(runsOnDevice(Few.data(), Few.size()));
}

TEST_F(ChoiceTest, ALaunchThatAloneRepaysTheDriverStartsIt) {
  std::vector<int> Data(100'000);
  // The host is taken to need a tenth of a second for this.
  const uint64_t Tenth = uint64_t{8000} * runtime().Threads.count();
  EXPECT_FALSE(runsOnDevice(Data.data(), Data.size(), 2 * Tenth));
  EXPECT_EQ(Fake.Calls["discover"], 0);
  EXPECT_TRUE(runsOnDevice(Data.data(), Data.size(), 8 * Tenth));
}

TEST_F(ChoiceTest, DataMovesOnceThatWouldHavePaidAndThenStays) {
  int *A = array(), *B = array();
  touch(A, Large);
  touch(B, Large);
  int Waited = 0;
  while (!runsOnDevice(A, Large) && Waited < 100)
    ++Waited;
  EXPECT_GT(Waited, 0);
  EXPECT_LT(Waited, 20);
  for (int Each = 0; Each < 100; ++Each) {
    EXPECT_TRUE(runsOnDevice(A, Large));
    EXPECT_TRUE(runsOnDevice(A, Small));
    EXPECT_FALSE(runsOnDevice(B, Small));
  }
  EXPECT_EQ(Fake.Calls["prefetch"], 1);
  EXPECT_EQ(Fake.Up + Fake.Down, 0U);
}

TEST_F(ChoiceTest, DataThatTheHostKeepsTakingBackStaysThere) {
  int *A = array(), OnDevice = 0;
  for (int Each = 0; Each < 200; ++Each) {
    touch(A, Large);
    OnDevice += runsOnDevice(A, Large);
  }
  EXPECT_LE(OnDevice, 4);
  EXPECT_TRUE(runsOnDevice(A, Large, /*Cost=*/1000));
}

TEST_F(ChoiceTest, SoDoesDataOfWhichItTakesOnePage) {
  int *A = array(), OnDevice = 0;
  for (int Each = 0; Each < 2000; ++Each) {
    touch(A, 1);
    OnDevice += runsOnDevice(A, Large / 4);
  }
  EXPECT_GT(OnDevice, 0);
  EXPECT_LT(OnDevice, 200);
}

TEST_F(ChoiceTest, SmallLaunchesTakeAShortcutWhileTheDeviceIsIdle) {
  int *A = array(), *B = array();
  EXPECT_EQ(countShortcuts(Small), 0);
  const uint32_t Earlier = runtime().Small.takeTicket().Date;
  EXPECT_FALSE(runsOnDevice(B, Small));
  EXPECT_FALSE(Shortcuts::isOpen(runtime().stateOf(Region), Small, Earlier));
  EXPECT_NEAR(countShortcuts(Small), 990, 10);
  EXPECT_EQ(countShortcuts(Large), 0);
  EXPECT_TRUE(runsOnDevice(A, Large));
  EXPECT_EQ(countShortcuts(Small), 0);
}

} // namespace
} // namespace gfx::test
