// Cuts copies into chunks, which threads take in turn. Each thread has a ring
// of pinned slots, and works on one while the others are on the bus.
#include "runtime/device/Staging.h"

#include "runtime/device/Gpu.h"
#include "runtime/threads/Workers.h"

#include <array>
#include <cstring>
#include <utility>

namespace gfx {
namespace {

constexpr uint64_t ChunkBytes = uint64_t{2} << 20;
constexpr size_t MostThreads = 16;
/// A chunk keeps its place within a cache line, which suits memcpy.
constexpr uint64_t LineBytes = 64;
constexpr uint64_t SlotBytes = ChunkBytes + LineBytes;
constexpr size_t SlotsInRing = 2;
constexpr uint64_t RingBytes = SlotsInRing * SlotBytes;
/// For all devices together.
constexpr uint64_t MostStagingBytes = uint64_t{224} << 20;

std::atomic<uint64_t> StagingBytes = 0;

Event start(Gpu &Where, const Transfer &Copy, void *Host) {
  size_t Size = sizeOf(Copy.Host);
  if (Copy.Direction == Stream::Upload)
    return Where.device().upload(*Copy.Memory, Copy.Offset, Host, Size,
                                 Stream::Upload);
  return Where.device().download(Host, *Copy.Memory, Copy.Offset, Size,
                                 Stream::Download);
}

/// Takes from each copy in turn, so that both directions of the bus are busy.
std::vector<Transfer> cutIntoChunks(std::span<const Transfer> List) {
  std::vector<Transfer> Chunks;
  std::vector<Transfer> Left(List.begin(), List.end());
  while (!Left.empty()) {
    for (Transfer &Rest : Left) {
      uint64_t Size = std::min(ChunkBytes, sizeOf(Rest.Host));
      Chunks.push_back(Rest);
      Chunks.back().Host.End = Rest.Host.Begin + Size;
      Rest.Host.Begin += Size;
      Rest.Offset += Size;
    }
    std::erase_if(Left, [](const Transfer &T) { return isEmpty(T.Host); });
  }
  return Chunks;
}

/// One thread's chunks in flight.
class Ring {
public:
  Ring(Gpu &Where, const Buffer &Pinned) : Where(Where), Pinned(Pinned) {}

  void push(const Transfer &Chunk) {
    size_t Index = Pushed++ % SlotsInRing;
    Slot &Next = Slots[Index];
    retire(Next);
    Next.Bytes =
        Pinned.host() + Index * SlotBytes + Chunk.Host.Begin % LineBytes;
    if (Chunk.Direction == Stream::Upload)
      std::memcpy(Next.Bytes, pointerTo(Chunk.Host.Begin), sizeOf(Chunk.Host));
    Next.Done = start(Where, Chunk, Next.Bytes);
    Next.Chunk = &Chunk;
  }

  void drain() {
    for (size_t I = 0; I < SlotsInRing; ++I)
      retire(Slots[(Pushed + I) % SlotsInRing]);
  }

private:
  struct Slot {
    const Transfer *Chunk = nullptr; ///< Null if it is free.
    std::byte *Bytes = nullptr;
    Event Done;
  };

  void retire(Slot &Used) {
    const Transfer *Chunk = std::exchange(Used.Chunk, nullptr);
    if (!Chunk)
      return;
    Where.wait(Used.Done);
    if (Chunk->Direction == Stream::Download)
      std::memcpy(pointerTo(Chunk->Host.Begin), Used.Bytes,
                  sizeOf(Chunk->Host));
  }

  Gpu &Where;
  const Buffer &Pinned;
  std::array<Slot, SlotsInRing> Slots;
  size_t Pushed = 0;
};

} // namespace

Staging::~Staging() {
  StagingBytes -= Rings.size() * RingBytes;
  if (Owner.isLost())
    for (std::unique_ptr<Buffer> &Unreachable : Rings)
      std::ignore = Unreachable.release();
}

void Staging::run(std::span<const Transfer> List) {
  uint64_t Bytes = 0;
  for (const Transfer &Copy : List)
    Bytes += sizeOf(Copy.Host);
  // A forked child has lost its devices, and may have inherited a held lock.
  if (Bytes < LeastBytes || !Owner.isDiscrete() || Owner.isLost())
    return runDirectly(List);

  std::lock_guard Lock(Mutex);
  if (size_t RingCount = prepareRings(Bytes))
    runStaged(List, RingCount);
  else
    runDirectly(List);
}

/// Returns how many a job of this size can use. Pinning is slow, so there are
/// never more than some job has filled.
size_t Staging::prepareRings(uint64_t Bytes) {
  size_t Wanted =
      std::min<size_t>({MostThreads, Threads.count(), Bytes / ChunkBytes});
  while (Rings.size() < Wanted) {
    if (StagingBytes.fetch_add(RingBytes) + RingBytes > MostStagingBytes) {
      StagingBytes -= RingBytes;
      break;
    }
    try {
      Rings.push_back(Owner.device().allocateHost(RingBytes));
    } catch (const Error &Problem) {
      StagingBytes -= RingBytes;
      if (Problem.deviceLost())
        throw;
      break;
    }
  }
  return std::min(Wanted, Rings.size());
}

void Staging::runStaged(std::span<const Transfer> List, size_t RingCount) {
  const std::vector<Transfer> Chunks = cutIntoChunks(List);
  std::atomic<size_t> Next = 0;
  std::vector<std::exception_ptr> Failures(RingCount);
  auto TakeChunks = [&](size_t Part) {
    try {
      Ring Own(Owner, *Rings[Part]);
      for (size_t I = Next++; I < Chunks.size(); I = Next++)
        Own.push(Chunks[I]);
      Own.drain();
    } catch (...) {
      Next = Chunks.size();
      Failures[Part] = std::current_exception();
    }
  };
  Threads.forEach(RingCount, TakeChunks);

  for (const std::exception_ptr &Failure : Failures) {
    try {
      if (Failure)
        std::rethrow_exception(Failure);
    } catch (const Error &Problem) {
      // No chunk may still be in flight when the next caller gets the rings.
      Owner.recover(Problem);
      throw;
    }
  }
}

void Staging::runDirectly(std::span<const Transfer> List) {
  for (const Transfer &Copy : List)
    Owner.wait(start(Owner, Copy, pointerTo(Copy.Host.Begin)));
}

} // namespace gfx
