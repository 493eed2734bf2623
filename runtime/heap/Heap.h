// The heap that a program shares with its GPU. docs/reference/data.md says what
// the program sees of it.
//
// It starts closed, with the system's memory, and so knows every block but has
// no driver. It opens when the data is worth starting one for. Later blocks
// then come from memory that has the same address on the device.
#pragma once

#include "runtime/device/Gpu.h"
#include "runtime/heap/Callers.h"
#include "runtime/heap/Slabs.h"
#include "runtime/heap/Whereabouts.h"

#include <optional>

namespace gfx {

/// Thread-safe. Nothing here throws.
class SharedHeap {
public:
  struct Host {
    /// Starts the default device, or gives null.
    std::function<Gpu *()> Start;
    std::function<void(const std::string &)> Log;
    bool Eager = false; ///< The first block opens the heap.
    bool MayMigrate = true;
    std::function<uint64_t()> CountFaults = countFaults;
  };
  explicit SharedHeap(Host Given)
      : Pages(Given.CountFaults), Given(std::move(Given)) {}

  /// The process's, or null.
  static SharedHeap *active() { return Active.load(std::memory_order_acquire); }
  static inline std::atomic<SharedHeap *> Active = nullptr;

  /// Null if the C library had better serve this. Alignment is a power of two.
  /// A large block has Room more bytes to grow into.
  void *allocate(uint64_t Size, uint64_t Alignment, bool Zeroed,
                 uint64_t Room = 0);
  /// Null for an address that is in no block.
  Run *runAt(uint64_t Address) const { return Table.find(Address); }
  // These three take a block of that run.
  void release(Run &Home, void *Block);
  static uint64_t usableSize(const Run &Home);
  /// Returns false if the block has to move.
  static bool resize(Run &Home, uint64_t Size);

  /// All that a program may reach from a pointer. Empty if that is not known.
  Span extentOf(uint64_t Pointer) const;
  /// The block, or the slot, that has an address of this run or ends there.
  static Span blockOf(const Run &Home, uint64_t Address);

  /// A loop has run: on this device, or else on the host.
  void noteLoop(const Gpu *Where);
  Access accessFrom(const Gpu &Where, const Run &Home) const;
  /// Turns Access::None into Access::OverBus, if the device can.
  bool expose(Gpu &Where, const Run &Home);

  void beforeFork();
  void afterForkInParent();
  void afterForkInChild();

  Whereabouts Pages;

private:
  enum class State { Closed, Open, Refused };
  struct Pool {
    Arena Runs;
    Slabs Small;
  };
  /// The child of a fork lacks these bytes, or would share them.
  struct Snapshot {
    Span Bytes;
    void *Copy;
  };

  Pool &current() { return Now == State::Open ? FromDriver : FromSystem; }
  Pool &poolOf(const Run &Home) {
    return Home.Home->FromDriver ? FromDriver : FromSystem;
  }
  bool isWorthOpening(uint64_t Size);
  void open();
  bool growFromDriver(uint64_t Size);
  Run *takeRun(uint64_t Useful, uint64_t Padding, Span &Unclean);
  void *allocateSmall(uint32_t Class);
  void unlockAll();

  const Host Given;
  RunTable Table;
  std::mutex Mutex;    ///< For the arenas.
  std::mutex InDriver; ///< Held while the driver starts or allocates.
  Pool FromSystem{Arena(Table), {}};
  Pool FromDriver{Arena(Table), {}};
  std::atomic<State> Now = State::Closed;
  std::atomic<bool> HasLooped = false;
  std::atomic<bool> DriverIsUp = false;
  std::atomic<Gpu *> Owner = nullptr;
  std::atomic<const Gpu *> ExposedTo = nullptr;
  std::vector<Snapshot> Snapshots;
  /// Other libraries' handlers may allocate and free while it has the locks.
  std::atomic<pthread_t> Forker = {};
  std::optional<OutsideHeap> ForOtherHandlers;
};

} // namespace gfx
