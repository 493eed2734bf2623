// Pools a device's memory, since drivers take far longer to allocate than to
// launch, and keeps calls away from a device that is lost.
#include "runtime/device/Gpu.h"

#include "gfx/abi.h"
#include "runtime/report/Report.h"

#include <unistd.h>
#include <utility>

namespace gfx {
namespace {

constexpr size_t Granule = 4096;
/// Pinning is slow, so one buffer serves the results of most reductions.
constexpr size_t LeastHostBytes = 32768;
constexpr size_t MostIdleBuffers = 64;
/// At most this fraction of the device's memory lies idle in the pool.
constexpr uint64_t IdleShare = 4;
/// Memory that migrates leaves this fraction of what is free to copies.
constexpr uint64_t CopyShare = 8;

/// What all devices together keep from being swapped.
std::atomic<uint64_t> LockedBytes = 0;

/// System USM, system SVM and pageable access lock nothing.
bool locksPages(const DeviceInfo &Info) {
  return Info.IsGpu && !Info.AnyHostPointer;
}

void countLocked(uint64_t Size) {
  static const uint64_t Ram = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  static std::atomic_flag Warned;
  uint64_t Total = LockedBytes += Size;
  if (Total > Ram / 2 && !Warned.test_and_set())
    say("warning: " + std::to_string(Total >> 20) +
        " MiB are pinned, over half of the " + std::to_string(Ram >> 20) +
        " MiB of RAM, and cannot be swapped: pin or share less at a time");
}

} // namespace

Gpu::Gpu(std::unique_ptr<Device> Driver, unsigned Number, Workers &Threads,
         uint64_t LaunchWork)
    : Driver(std::move(Driver)),
      Label(info().Backend + ":" + std::to_string(Number)),
      Stage(*this, Threads), Window(info(), LaunchWork) {}

/// The message names the loops that were running, since it may reach the user
/// from another.
template <typename Fn> void Gpu::loseOnFailure(Fn Step) {
  driver();
  try {
    Step();
  } catch (const Error &Problem) {
    abandon(Problem.what());
    throw Error(*LostBecause.load(), Problem.kind());
  }
}

Device &Gpu::device() {
  loseOnFailure([&] { Ahead.flush(); });
  return *Driver;
}

Device &Gpu::driver() const {
  if (const std::string *Reason = LostBecause.load())
    throw Error(Label + " is lost: " + *Reason, ErrorKind::DeviceLost);
  return *Driver;
}

Gpu::Memory Gpu::pin(void *Host, size_t Size, bool ReadOnly) {
  if (isDiscrete())
    return nullptr;
  try {
    Memory Pinned(device().pin(Host, Size, ReadOnly).release(), {this, false});
    if (Pinned && locksPages(info()))
      countLocked(Pinned->size());
    return Pinned;
  } catch (const Error &Problem) {
    if (Problem.deviceLost())
      throw;
    return nullptr;
  }
}

std::unique_ptr<Buffer> Gpu::expose(Span Pages, bool ReadOnly) {
  try {
    return device().expose(pointerTo(Pages.Begin), sizeOf(Pages), ReadOnly);
  } catch (const Error &Problem) {
    recover(Problem);
    return nullptr;
  }
}

bool Gpu::tryStaged(const Transfer &Copy) {
  if (sizeOf(Copy.Host) < Staging::LeastBytes || !isDiscrete())
    return false;
  finish();
  Stage.run({&Copy, 1});
  return true;
}

Event Gpu::upload(const Buffer &To, size_t Offset, const void *From,
                  size_t Size) {
  if (tryStaged({Stream::Upload, spanOf(From, Size), &To, Offset}))
    return {};
  Device &Live = device();
  return Size <= Backlog::MostCopied ? Ahead.upload(To, Offset, From, Size)
                                     : Live.upload(To, Offset, From, Size);
}

/// Each copy doubles what there is, so no back end needs a call for this.
void Gpu::fillWithZeros(const Buffer &To, size_t Offset, size_t Size) {
  const std::vector<std::byte> Zeros(Backlog::MostCopied + GFX_MAX_ALIGNMENT);
  size_t Done = std::min(Size, Backlog::MostCopied);
  upload(To, Offset, &Zeros[Offset % GFX_MAX_ALIGNMENT], Done);
  for (; Done < Size; Done *= 2)
    device().copy(To, Offset + Done, To, Offset, std::min(Done, Size - Done));
}

Event Gpu::download(void *To, const Buffer &From, size_t Offset, size_t Size) {
  if (tryStaged({Stream::Download, spanOf(To, Size), &From, Offset}))
    return {};
  return device().download(To, From, Offset, Size);
}

Event Gpu::launch(const Command &Order, uint64_t Work) {
  Device &Live = device();
  return Window.launch(Live, Order, Work);
}

void Gpu::wait(Event Until) {
  loseOnFailure([&] { Driver->wait(Until); });
  Ahead.notePassed(Until);
}

void Gpu::finish() {
  settle();
  loseOnFailure([&] { Driver->finish(); });
}

void Gpu::settle() {
  if (!Ahead.isBusy())
    return;
  Event Last;
  loseOnFailure([&] { Last = Ahead.flushAndGetLast(); });
  wait(Last);
}

bool Gpu::trySettle() {
  bool IsDone = true;
  if (Ahead.isBusy())
    loseOnFailure(
        [&] { IsDone = device().hasPassed(Ahead.flushAndGetLast()); });
  if (IsDone)
    settle();
  return IsDone;
}

uint64_t Gpu::freeMemory() {
  const uint64_t Free = device().freeMemory();
  return Free ? Free : unclaimedMemory();
}

void Gpu::recover(const Error &Problem) {
  if (Problem.deviceLost())
    return abandon(Problem.what());
  try {
    device().finish();
  } catch (const Error &Worse) {
    abandon(Worse.what());
  }
}

void Gpu::abandon(const std::string &Reason) {
  const std::string *None = nullptr;
  const auto *Copy = new std::string(Reason + Ahead.describeRunning());
  if (!LostBecause.compare_exchange_strong(None, Copy))
    delete Copy;
}

Gpu::Memory Gpu::take(size_t Size, bool OnHost) {
  Device &Live = driver();
  Size = roundUp(std::max(Size, OnHost ? LeastHostBytes : 0), Granule);
  auto Allocate = [&] {
    return OnHost ? Live.allocateHost(Size) : Live.allocate(Size);
  };
  std::unique_ptr<Buffer> Result = takeIdle(Size, OnHost);
  try {
    if (!Result)
      Result = Allocate();
  } catch (const Error &Problem) {
    if (Problem.kind() != ErrorKind::OutOfMemory)
      throw;
    emptyPool();
    driver(); // Throws if that has lost the device.
    Result = Allocate();
  }
  return {Result.release(), {this, true}};
}

/// A driver would grant more than fits, and then evict pages without end, which
/// can hang the GPU. Its count of free memory omits pages that have not been
/// touched, so the total is also held to what was free at first.
std::unique_ptr<Buffer> Gpu::allocateMigrating(uint64_t Least,
                                               uint64_t Wanted) {
  const uint64_t Free = device().freeMemory();
  if (Migrating == 0)
    MostMigrating = Free - Free / CopyShare;
  const uint64_t Room = std::min(MostMigrating - Migrating, Free);
  if (Least > Room)
    throw Error(info().Name + " has no room for " + std::to_string(Least) +
                    " more bytes",
                ErrorKind::OutOfMemory);
  auto Result = device().allocateMigrating(std::clamp(Wanted, Least, Room));
  Migrating += Result->size();
  return Result;
}

/// The newest idle buffer that is at most a quarter too large.
std::unique_ptr<Buffer> Gpu::takeIdle(size_t Size, bool OnHost) {
  std::lock_guard Lock(PoolMutex);
  for (size_t I = Idle.size(); I-- > 0;) {
    size_t Has = Idle[I]->size();
    bool IsOnHost = Idle[I]->host() != nullptr;
    if (IsOnHost != OnHost || Has < Size || Has > Size + Size / 4)
      continue;
    std::unique_ptr<Buffer> Found = std::move(Idle[I]);
    Idle.erase(Idle.begin() + I);
    IdleBytes -= Has;
    return Found;
  }
  return nullptr;
}

void Gpu::recycle(Buffer *Used, bool Pooled) {
  if (!Pooled && locksPages(info()))
    LockedBytes -= Used->size();
  if (isLost())
    return;
  std::unique_ptr<Buffer> Owned(Used);
  if (!Pooled)
    return;
  // Freeing can wait for a kernel, so it happens after the lock is released.
  std::vector<std::unique_ptr<Buffer>> Surplus;
  std::unique_lock Lock(PoolMutex);
  IdleBytes += Owned->size();
  Idle.push_back(std::move(Owned));
  while (Idle.size() > MostIdleBuffers ||
         IdleBytes > info().Memory / IdleShare) {
    IdleBytes -= Idle.front()->size();
    Surplus.push_back(std::move(Idle.front()));
    Idle.erase(Idle.begin());
  }
  Lock.unlock();
  discard(std::move(Surplus));
}

/// A launch that has yet to be sent may refer to them.
void Gpu::discard(std::vector<std::unique_ptr<Buffer>> Surplus) {
  try {
    if (!Surplus.empty())
      device();
  } catch (const Error &) {
    for (std::unique_ptr<Buffer> &Unreachable : Surplus)
      std::ignore = Unreachable.release();
  }
}

void Gpu::emptyPool() {
  std::unique_lock Lock(PoolMutex);
  std::vector<std::unique_ptr<Buffer>> Surplus = std::exchange(Idle, {});
  IdleBytes = 0;
  Lock.unlock();
  discard(std::move(Surplus));
}

} // namespace gfx
