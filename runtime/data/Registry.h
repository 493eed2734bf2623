// The one record of which host memory is resident, pinned or in use on a
// device.
#pragma once

#include "runtime/data/DeviceMemory.h"
#include "runtime/data/Mappings.h"
#include "runtime/data/Mirror.h"

#include <condition_variable>
#include <map>

namespace gfx {

/// Memory that a clause with free_if(0) has left with the runtime.
struct Claim {
  Span Bytes;
  uint64_t Base;        ///< The array of which it is a section.
  bool Shared;          ///< From pin: the host may use it between loops.
  bool Lasting = false; ///< From _GFX_share, so no clause ends it.
};

/// Claims and launches that overlap share one range, so that they overlap on
/// the device too. Only the registry's lock guards the fields after Copy.
struct Range : std::enable_shared_from_this<Range> {
  explicit Range(Span Extent) : Copy(Extent) {}

  Mirror Copy;
  std::vector<Claim> Claims;
  Gpu *Owner = nullptr;
  Mirror::Backing How = Mirror::Backing::Copy;
  unsigned Users = 0;
};

/// Memory that a launch needs on its device.
struct Use {
  Span Bytes;
  bool Written;
  bool Pin;
  Range *Home; ///< Set by Registry::acquire, unless Bytes is empty.
};

/// Thread-safe. Its lock is never held over a kernel or a compile, and over a
/// copy only when ranges merge or end. It also serves the CPU, for which ranges
/// have extents but no memory.
class Registry {
public:
  /// Repeating a claim changes nothing.
  void claim(const Claim &New, Costs &Spent);

  enum class Reach {
    Covered, ///< The claims that the bytes cover.
    Touched  ///< Failing those, the ones that they start in.
  };
  /// Ends claims, or only the identical one if there is one. What is newer on
  /// the device is lost, unless WriteBack is set.
  void release(Span Bytes, Reach Which, bool WriteBack, Costs &Spent);

  /// Makes the resident claims among these bytes shared ones.
  void share(Span Bytes);
  /// Ends the lasting claim of exactly these bytes.
  void unshare(Span Bytes);

  /// Keeps the lasting claims' part of an acquired use on its device.
  void keepShared(const Use &Wanted);
  /// Ends that, and makes the host's copy current.
  void returnShared(Span Bytes, Costs &Spent);

  /// For a Hold: leaves bytes of an acquired range on its device, unless it has
  /// claims.
  bool hold(Range &Home, Span Bytes);
  /// Ends that, and makes the host's copy current.
  void endHold(Span Bytes, Costs &Spent);
  /// Whether no range overlaps these bytes.
  bool isVacant(Span Bytes);
  /// Whether no range that these bytes overlap has a claim.
  bool isUnclaimed(Span Bytes);

  /// The claimed memory that a pointer belongs to, or an empty span. It grows
  /// over neighbouring claims for as far as Wanted does.
  Span extentAround(uint64_t Pointer, Span Wanted = {});

  /// Whether any of these bytes are resident or shared.
  bool isClaimed(Span Bytes);
  /// Whether all are claimed, and the host's copy of each is out of date.
  bool isNewerOnDevice(Span Bytes);

  /// Makes the host's copy current.
  void download(Span Bytes, Costs &Spent);
  /// The same, and what the host has written over the device's copy is lost.
  void restore(Span Bytes, Costs &Spent);
  /// The host may have changed these bytes.
  void invalidate(Span Bytes);
  /// The same, and what is newer on the device is forgotten.
  void overwrite(Span Bytes);
  /// Whether any device has been given memory; if not, those do nothing.
  bool anyOnDevice() const { return OwnedRanges.load() != 0; }

  /// Finds each use a home, which stays put until the uses are handed back.
  /// Waits for other threads' launches if their ranges have to be merged.
  void acquire(Gpu &Where, std::span<Use> Uses, Costs &Spent);
  void handBack(std::span<const Use> Uses);

  void beforeFork() {
    Addressed.Mutex.lock();
    Mapped.Mutex.lock();
    Mutex.lock();
  }
  void afterForkInParent() {
    Mutex.unlock();
    Mapped.Mutex.unlock();
    Addressed.Mutex.unlock();
  }
  void afterForkInChild();

  Mappings Mapped{*this};
  DeviceMemory Addressed{*this};

private:
  using RangeMap = std::map<uint64_t, std::shared_ptr<Range>>;
  using RangeList = std::vector<std::shared_ptr<Range>>;

  RangeMap::iterator firstEndingAfter(uint64_t Address);
  Range *rangeCovering(Span Bytes);
  RangeList overlapping(Span Bytes);
  RangeList lockAndList(Span Bytes);
  Span sectionsOf(uint64_t Base) const;
  Span claimsAt(uint64_t Address);

  bool isBusy(Span Bytes);
  Range &merge(Span Bytes, Costs &Spent);
  bool tryGrowOnDevice(Gpu &Where, Span Bytes);
  bool tryMakeRoom(Gpu &Where, std::span<Use> Uses, Costs &Spent);
  void endClaims(Range &Home, std::span<const Claim> Ending, bool WriteBack,
                 Costs &Spent);
  void tidy(Range &Unused);
  void erase(Range &Old);

  std::mutex Mutex;
  std::condition_variable HandedBack;
  RangeMap Ranges;                        ///< By first address. No two overlap.
  std::multimap<uint64_t, Span> Sections; ///< Every claim, by its Base.
  std::atomic<size_t> OwnedRanges = 0;
  RangeList Orphans; ///< Those that other threads had at a fork.
};

/// Holds the ranges of some uses while it lives.
class Lease {
public:
  Lease(Registry &Ranges, Gpu &Where, std::span<Use> Uses, Costs &Spent)
      : Ranges(Ranges), Uses(Uses) {
    Ranges.acquire(Where, Uses, Spent);
  }
  Lease(const Lease &) = delete;
  Lease &operator=(const Lease &) = delete;
  ~Lease() { Ranges.handBack(Uses); }

private:
  Registry &Ranges;
  std::span<Use> Uses;
};

} // namespace gfx
