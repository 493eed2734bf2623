// Hands out blocks, and decides when to open.
#include "runtime/heap/Heap.h"

#include "runtime/device/DriverUse.h"
#include "runtime/support/Override.h"

#include <cstring>
#include <sys/sysinfo.h>

namespace gfx {
namespace {

constexpr uint64_t MiB = uint64_t{1} << 20;
/// A program with such a block, or with so much in smaller ones, is likely to
/// repay the start of a driver.
constexpr uint64_t BlockWorthOpening = 2'000'000, TotalWorthOpening = 64 * MiB;
constexpr uint64_t LeastChunk = 32 * MiB;
/// A chunk that migrates is at least this fraction of the device's memory.
constexpr uint64_t ChunkShare = 32;

/// Large blocks start at different places in a page, so that arrays which a
/// loop walks together do not compete for one set of a CPU's cache.
constexpr uint64_t Colour = 128, Colours = 31;
/// An array that counts from 1 has a pointer this far before its block.
constexpr uint64_t Margin = 16;

/// A slot has a spare byte, so that a pointer to its block's end is not in the
/// next. A larger one than this also has the next one's margin.
constexpr uint64_t LargestTightSlot = 128;
constexpr uint64_t LargestNode = 512;

uint64_t slotFor(uint64_t Size, uint64_t Alignment) {
  return Size < LargestTightSlot && Alignment <= Margin
             ? Size + 1
             : std::max(Size + 1 + Margin, LargestTightSlot + 1);
}

uint64_t systemMemory() {
  static const uint64_t Bytes = [] {
    struct sysinfo System = {};
    sysinfo(&System);
    return uint64_t{System.totalram} * System.mem_unit;
  }();
  return Bytes;
}

/// Chunks grow with the heap, so that there are few.
uint64_t chunkSize(uint64_t Run, uint64_t Capacity) {
  return std::max({Run, LeastChunk, roundUp(Capacity / 4, RunUnit)}) + RunUnit;
}

} // namespace

/// Blocks that are made before it opens have to be copied for each loop. So
/// once the program is under way, it opens only for one that outweighs them.
bool SharedHeap::isWorthOpening(uint64_t Size) {
  if (Given.Eager || DriverIsUp)
    return true;
  std::lock_guard Lock(Mutex);
  const uint64_t Earlier = FromSystem.Runs.used();
  if (HasLooped)
    return Size >= std::max(BlockWorthOpening, Earlier);
  return Size >= BlockWorthOpening || Earlier + Size >= TotalWorthOpening;
}

void SharedHeap::open() {
  std::lock_guard Lock(InDriver);
  if (Now != State::Closed)
    return;
  Gpu *Where = Given.Start();
  const DeviceInfo *Info = Where ? &Where->info() : nullptr;
  State Next = State::Refused;
  if (Info && Info->Migrates && !Given.MayMigrate)
    Given.Log("the heap stays on the host: MPI may give its pages to a network "
              "card; if that MPI knows of GPUs, set GFX_SHARED_HEAP=1");
  else if (Info && (Info->Migrates ||
                    (!Info->AnyHostPointer && Info->HostBuffersKeepAddress)))
    Next = State::Open;
  else if (Info && !Info->AnyHostPointer)
    Given.Log("the heap stays on the host: " + Info->Name +
              " shares no memory with it");
  if (Next == State::Open && !Info->Migrates && Where->isDiscrete())
    Given.Log("the heap stays on the host: " + Info->Name +
              " cannot move pages without breaking system calls");
  Owner = Where;
  Now = Next;
}

bool SharedHeap::growFromDriver(uint64_t Size) {
  std::lock_guard Growing(InDriver);
  const DriverUse Working;
  Gpu &Where = *Owner;
  const uint64_t Capacity = FromDriver.Runs.capacity();
  try {
    if (const char *Reason = DriverUse::refusal())
      throw Error(Reason);
    // Memory that migrates takes no pages until it is used. The other kind
    // takes them all, and cannot be swapped.
    std::unique_ptr<Buffer> Memory;
    if (Where.info().Migrates)
      Memory = Where.allocateMigrating(
          Size + RunUnit,
          chunkSize(std::max(Size, Where.info().Memory / ChunkShare),
                    Capacity));
    else if (Capacity + Size <= systemMemory() / 2)
      Memory = Where.device().allocateHost(chunkSize(Size, Capacity));
    else
      throw Error("half of the RAM is pinned");
    std::lock_guard Lock(Mutex);
    return FromDriver.Runs.addFromDriver(std::move(Memory));
  } catch (const Error &Problem) {
    Given.Log(std::string("further blocks stay on the host: ") +
              Problem.what());
    Now = State::Refused;
    return false;
  }
}

Run *SharedHeap::takeRun(uint64_t Useful, uint64_t Padding, Span &Unclean) {
  const uint64_t Size = roundUp(Useful + Padding, RunUnit);
  for (Pool *Each : {&FromSystem, &FromDriver})
    for (Run *Empty : Each->Small.findEmpty(Table)) {
      std::lock_guard Lock(Mutex);
      Each->Runs.give(*Empty);
    }
  if (Now == State::Closed && isWorthOpening(Useful)) {
    if (!mayCallDriver())
      return nullptr;
    open();
  }
  while (Now == State::Open) {
    std::unique_lock Lock(Mutex);
    if (Run *New = FromDriver.Runs.take(Size, Unclean))
      return New;
    Lock.unlock();
    if (!mayCallDriver() || (!growFromDriver(Size) && Now == State::Open))
      return nullptr;
  }
  std::lock_guard Lock(Mutex);
  Arena &Runs = FromSystem.Runs;
  if (Run *New = Runs.take(Size, Unclean))
    return New;
  return Runs.addFromSystem(chunkSize(Size, Runs.capacity()))
             ? Runs.take(Size, Unclean)
             : nullptr;
}

void *SharedHeap::allocateSmall(uint32_t Class) {
  if (void *Slot = current().Small.take(Class))
    return Slot;
  const OutsideHeap Plainly;
  const PostponeCancel Postponed;
  const KeepErrno Guard;
  Span Unclean = {};
  Run *Slab = takeRun(Slabs::runSize(Class), 0, Unclean);
  if (!Slab)
    return nullptr;
  poolOf(*Slab).Small.add(*Slab, Class);
  return poolOf(*Slab).Small.take(Class);
}

void *SharedHeap::allocate(uint64_t Size, uint64_t Alignment, bool Zeroed,
                           uint64_t Room) try {
  if (Size < Slabs::LargestSlot - Margin && Alignment <= Slabs::LargestSlot) {
    const uint32_t Class = Slabs::classFor(slotFor(Size, Alignment), Alignment);
    auto *Slot = static_cast<char *>(allocateSmall(Class));
    // Stale pointers in padding would mislead a scan.
    const uint64_t Kept = Zeroed || Size < LargestNode ? 0 : Size;
    if (Slot)
      std::memset(Slot + Kept, 0, Slabs::slotSize(Class) - Kept);
    return Slot;
  }
  // The system knows better than we do whether to promise more than it has.
  if (Size > systemMemory() || Alignment > systemMemory())
    return nullptr;
  const OutsideHeap Plainly;
  const PostponeCancel Postponed;
  const KeepErrno Guard;
  static std::atomic<uint64_t> Made = 0;
  const uint64_t Lead = Colour * (1 + Made++ % Colours);
  Span Unclean = {};
  Run *New =
      takeRun(Size, Colour * Colours + Alignment + Room + Colour, Unclean);
  if (!New)
    return nullptr;
  void *Start = pointerTo(roundUp(New->Bytes.Begin + Lead, Alignment));
  New->Block = spanOf(Start, Size);
  Unclean = intersect(Unclean, New->Block);
  if (Zeroed && !isEmpty(Unclean))
    std::memset(pointerTo(Unclean.Begin), 0, sizeOf(Unclean));
  return Start;
} catch (const std::bad_alloc &) {
  return nullptr;
}

void SharedHeap::release(Run &Home, void *Block) try {
  if (pthread_t Other = Forker.load(std::memory_order_relaxed);
      Other && Other == pthread_self())
    return;
  if (Home.SlotSize != 0)
    return poolOf(Home).Small.give(Block, Home.Class);
  const OutsideHeap Plainly;
  const KeepErrno Guard;
  std::lock_guard Lock(Mutex);
  poolOf(Home).Runs.give(Home);
} catch (const std::bad_alloc &) {
  // With no memory to note it in, the block is never used again.
  return;
}

uint64_t SharedHeap::usableSize(const Run &Home) {
  if (Home.SlotSize == 0)
    return sizeOf(Home.Block);
  return Home.SlotSize - 1 - (Home.SlotSize > LargestTightSlot ? Margin : 0);
}

bool SharedHeap::resize(Run &Home, uint64_t Size) {
  const uint64_t Most = Home.SlotSize != 0
                            ? usableSize(Home)
                            : Home.Bytes.End - Colour - Home.Block.Begin;
  if (Size > Most || Size < usableSize(Home) / 2)
    return false;
  Home.Block.End = Home.SlotSize != 0 ? 0 : Home.Block.Begin + Size;
  return true;
}

Span SharedHeap::blockOf(const Run &Home, uint64_t Address) {
  if (Home.SlotSize == 0)
    return Home.Block;
  const uint64_t Begin = Address - (Address - Home.Bytes.Begin) % Home.SlotSize;
  return intersect({Begin, Begin + Home.SlotSize}, Home.Bytes);
}

Span SharedHeap::extentOf(uint64_t Pointer) const {
  const Run *Home = runAt(Pointer), *Later = runAt(Pointer + Margin);
  const Span Own = Home ? blockOf(*Home, Pointer) : Span{};
  const Span Next = Later ? blockOf(*Later, Pointer + Margin) : Span{};
  const bool IsInside = Home && sizeOf(Own) >= Home->SlotSize &&
                        Pointer <= Own.Begin + usableSize(*Home);
  const bool IsBefore = Later && Later->SlotSize != 0 && Next.Begin > Pointer &&
                        contains(Later->Home->Bytes, Pointer);
  if (IsInside && (!IsBefore || Pointer == Own.Begin))
    return Own;
  return IsBefore && !IsInside ? Next : Span{};
}

void SharedHeap::noteLoop(const Gpu *Where) {
  if (!HasLooped)
    HasLooped = true;
  if (Where && !DriverIsUp)
    DriverIsUp = true;
}

Access SharedHeap::accessFrom(const Gpu &Where, const Run &Home) const {
  const DeviceInfo &Info = Where.info();
  if (Home.Home->FromDriver && Owner == &Where)
    return Info.Migrates        ? Access::Migrating
           : Where.isDiscrete() ? Access::OverBus
                                : Access::Direct;
  if (Info.AnyHostPointer && !Home.Home->FromDriver)
    return Access::Direct;
  return ExposedTo == &Where && Home.Home->Exposed ? Access::OverBus
                                                   : Access::None;
}

bool SharedHeap::expose(Gpu &Where, const Run &Home) {
  Chunk &Whole = *Home.Home;
  std::lock_guard Lock(Mutex);
  if (Whole.FromDriver || (ExposedTo && ExposedTo != &Where))
    return false;
  ExposedTo = &Where;
  if (!Whole.Exposed)
    Whole.Exposed = Where.expose(Whole.Bytes, /*ReadOnly=*/false);
  return Whole.Exposed != nullptr;
}

} // namespace gfx
