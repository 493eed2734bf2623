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
  size_t Param;        ///< That through which the loop comes to them.
  uint64_t OnHost = 0; ///< About how many, if they migrate.
  /// How many of the run's the host has taken back since a loop sent them.
  uint64_t TakenBack = 0;
};

class Whereabouts {
public:
  /// Fills in OnHost and TakenBack.
  void locate(std::span<HeapPart> Parts);
  /// Follows that, if the loop is to run on the device.
  void send(std::span<const HeapPart> Parts, Gpu &Where, Costs &Spent);

private:
  std::mutex Mutex;
  /// Pages that have never been used are on neither side.
  SpanSet EverSent;
};

} // namespace gfx
