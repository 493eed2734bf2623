// Tells on which side the pages of migrating memory are, and sends them ahead
// of a kernel, which would otherwise fault them in at a third of the speed.
#pragma once

#include "runtime/device/Gpu.h"
#include "runtime/heap/Arena.h"
#include "runtime/report/Report.h"

namespace gfx {

/// How a device gets at a block.
enum class Access {
  None,    ///< Only by a copy.
  OverBus, ///< In place, but so slowly that a copy is better where one will do.
  Direct,  ///< In place.
  Migrating ///< In place, and the pages move to whichever side touches them.
};

/// Bytes that a launch uses in place.
struct HeapPart {
  Run *Home; ///< Null outside the heap.
  Span Bytes;
  Access How;
  size_t Param; ///< That through which the loop comes to them.
  // If they migrate: about how many are on each side. Pages that have never
  // been used are on neither.
  uint64_t OnHost = 0, OnDevice = 0;
  bool WasSent = false; ///< Those on the host have been taken back.
};

/// The major faults of the process so far.
uint64_t countFaults();

class Whereabouts {
public:
  explicit Whereabouts(std::function<uint64_t()> CountFaults)
      : CountFaults(std::move(CountFaults)) {}

  /// Says where the parts are. Returns whether the host has taken any page back
  /// since the last call, which may be too few to show in the parts.
  bool locate(std::span<HeapPart> Parts);
  /// Follows that, if the loop is to run on the device.
  void send(std::span<const HeapPart> Parts, Gpu &Where, Costs &Spent);
  /// How many bytes are thought to be on the device.
  uint64_t sent() const { return SentBytes; }
  /// Loops on the host have been taking pages back unseen.
  void forget();

  std::mutex Mutex; ///< Held by fork.

private:
  void locate(HeapPart &Part);

  const std::function<uint64_t()> CountFaults;
  SpanSet Sent;
  std::atomic<uint64_t> SentBytes = 0;
  uint64_t Faults = 0;
  /// Rises whenever pages may have left the device.
  uint64_t Changes = 1;
};

} // namespace gfx
