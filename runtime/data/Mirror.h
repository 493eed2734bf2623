// A mirror is a device's copy of one span of host memory. It knows which side
// is newer, and makes the copies.
#pragma once

#include "gfx/abi.h"
#include "runtime/device/Gpu.h"
#include "runtime/report/Report.h"
#include "runtime/support/Span.h"

namespace gfx {

/// Each byte is stale on the device, newer on the device, or the same on both
/// sides. A byte that is not resident belongs to the host between launches.
///
/// Thread-safe. Spans may reach outside the extent; that part is ignored.
class Mirror {
public:
  /// An address on the device equals the host's, modulo this. Any more would
  /// start malloc's blocks in the middle of the device's cache lines.
  static constexpr uint64_t Congruence = GFX_MAX_ALIGNMENT;

  enum class Backing { Copy, PinToRead, PinToWrite };

  explicit Mirror(Span Extent) : Extent(Extent) {}

  Span extent() const { return Extent; }

  /// Says which bytes may stay newer on the device from now on. Whatever else
  /// is newer there is forgotten.
  void setResident(const SpanSet &Bytes);

  /// Treats bytes as resident, until they are let go.
  void retain(Span Bytes);
  /// Brings back those that are retained, and makes them the host's again.
  void letGo(Span Bytes, Costs &Spent);

  bool retainsAny();
  bool isResident(Span Bytes);
  bool isNewer(Span Bytes);
  /// Takes over a smaller mirror's bytes and their state, within one device.
  /// Both must be placed copies, and no other thread may know of this one.
  void adopt(Mirror &Part);

  /// Gives it memory on the device, unless it has some. A pin may be a copy.
  /// The host may have changed those bytes of Wanted that are not resident.
  void place(Gpu &Where, Backing How, Span Wanted = {});
  /// Has it use a part of another's memory, whose contents then count.
  void placeAt(Gpu &Where, Argument First);
  // These two hold from place onwards.
  bool isPinned() const { return Pinned; }
  Argument translate(uint64_t Address) const;

  /// The host may have changed these bytes, except any newer on the device.
  void invalidate(Span Bytes);
  /// Starts to copy the stale ones to the device.
  void upload(Span Bytes, Costs &Spent);
  /// Copies the newer ones to the host, and waits.
  void download(Span Bytes, Costs &Spent);
  /// Takes the resident ones that the device has for newer, though no kernel
  /// has written them, since the host may have.
  void prefer(Span Bytes);
  /// A kernel has written them. Downloads those that are not resident.
  void commit(Span Bytes, Costs &Spent);

  /// Makes the device's resident bytes current, and from then on takes them for
  /// newer, since the program has their address. Such a mirror cannot move.
  void publish(Costs &Spent);
  bool isPublished() const { return Published; }

  /// In a child process, where the thread that held the lock is gone.
  void afterFork() { std::construct_at(&Mutex); }

private:
  void markStale(Span Bytes);
  void markTransientStale(Span Bytes);
  void sendStale(Span Bytes, Costs &Spent, bool Waits);
  void send(Span Run, Costs &Spent, bool Waits);
  void fetchNewer(Span Bytes, Costs &Spent);
  uint64_t offsetOf(uint64_t Address) const;

  const Span Extent;
  std::mutex Mutex;
  Gpu *Owner = nullptr;
  Gpu::Memory Memory;
  bool Pinned = false;
  std::atomic<bool> Published = false;
  /// Where the extent starts in Memory.
  uint64_t Start = 0;
  SpanSet Resident; ///< Includes Retained.
  SpanSet Retained;
  SpanSet Stale;
  SpanSet Newer;
};

} // namespace gfx
