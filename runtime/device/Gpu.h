// A device as the rest of the runtime uses it: named, with pooled memory, and
// remembering whether it has been lost.
#pragma once

#include "runtime/device/Backlog.h"
#include "runtime/device/Staging.h"

#include <atomic>
#include <mutex>

namespace gfx {

class Gpu {
public:
  /// Hands a buffer back to its pool. One without an owner is only borrowed.
  struct Recycler {
    Gpu *Owner;
    bool Pooled;
    void operator()(Buffer *Used) const {
      if (Owner)
        Owner->recycle(Used, Pooled);
    }
  };
  using Memory = std::unique_ptr<Buffer, Recycler>;

  Gpu(std::unique_ptr<Device> Driver, unsigned Number, Workers &Threads,
      uint64_t LaunchWork = 0);
  ~Gpu() { delete LostBecause.load(); }

  /// Sends the launches that linger. Throws Error once the device is lost.
  Device &device();
  /// The same, for calls that need not follow the launches so far.
  Device &driver() const;
  const DeviceInfo &info() const { return Driver->info(); }
  /// As in GFX_DEVICE: "cuda:0".
  const std::string &label() const { return Label; }

  bool isDiscrete() const { return info().IsGpu && !info().Integrated; }

  Memory allocate(size_t Size) { return take(Size, false); }
  Memory allocateHost(size_t Size) { return take(Size, true); }
  /// At least Least bytes, and Wanted if there is room. They count as taken for
  /// good. Only one thread may call this at a time.
  std::unique_ptr<Buffer> allocateMigrating(uint64_t Least, uint64_t Wanted);
  /// The device's memory, less what that has taken.
  uint64_t unclaimedMemory() const { return info().Memory - Migrating; }
  /// Null if the device declines, or if copying would be faster.
  Memory pin(void *Host, size_t Size, bool ReadOnly);

  /// Null if the device declines.
  std::unique_ptr<Buffer> expose(Span Pages, bool ReadOnly);

  /// These two take their turn in the main stream, and stage a large copy. The
  /// host's side is in use until the event has passed, except in an upload of
  /// at most Backlog::MostCopied.
  Event upload(const Buffer &To, size_t Offset, const void *From, size_t Size);
  Event download(void *To, const Buffer &From, size_t Offset, size_t Size);
  /// Also in the main stream.
  void fillWithZeros(const Buffer &To, size_t Offset, size_t Size);
  /// Makes copies, none of them empty, while the main stream runs on, and
  /// waits.
  void transfer(std::span<const Transfer> List) { Stage.run(List); }

  /// The most estimated instructions that one launch should take.
  uint64_t launchBudget() const { return Window.budget(); }
  /// Device::launch, which first waits if too much work is in flight.
  Event launch(const Command &Order, uint64_t Work);

  /// Any failure here loses the device.
  void wait(Event Until);
  /// Waits for all streams.
  void finish();
  /// Waits for the backlog.
  void settle();
  /// The same if that takes no time. Returns whether the backlog is done.
  bool trySettle();
  /// As the driver has it, or else all that the heap has not taken.
  uint64_t freeMemory();
  /// Follows an error: leaves the device either idle or lost.
  void recover(const Error &Problem);
  /// No further call will reach the driver. Takes no lock.
  void abandon(const std::string &Reason);
  bool isLost() const { return LostBecause.load() != nullptr; }

private:
  bool tryStaged(const Transfer &Copy);
  Memory take(size_t Size, bool OnHost);
  std::unique_ptr<Buffer> takeIdle(size_t Size, bool OnHost);
  void recycle(Buffer *Used, bool Pooled);
  void emptyPool();
  void discard(std::vector<std::unique_ptr<Buffer>> Surplus);
  template <typename Fn> void loseOnFailure(Fn Step);

  std::unique_ptr<Device> Driver;
  std::string Label;
  std::atomic<const std::string *> LostBecause = nullptr;

  std::mutex PoolMutex;
  std::vector<std::unique_ptr<Buffer>> Idle; ///< Oldest first.
  uint64_t IdleBytes = 0;

  std::atomic<uint64_t> Migrating = 0;
  uint64_t MostMigrating = 0;

  Staging Stage;
  WorkWindow Window;

public:
  Backlog Ahead{*Driver, Window};
};

} // namespace gfx
