// How the data of one launch gets to its device. By default it is copied or
// pinned for that launch alone; each member is an exception to that.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/heap/Whereabouts.h"
#include "runtime/launch/frame/QueuedCall.h"

namespace gfx {

class Hold;
struct Pieces;

struct Placement {
  /// The queued call until whose end shared data stays on the device.
  QueuedCall *Queued = nullptr;
  /// What leaves the other data there for the next launch.
  Hold *Held = nullptr;
  /// If not empty, one for each parameter: pointers are passed as these, and
  /// the kernel works on the host's own memory.
  std::span<const Argument> InPlace;
  /// The pieces of the outermost loop through which the data passes.
  const Pieces *Split = nullptr;
  /// What the kernel uses in place, in the shared heap or through pointers.
  std::vector<HeapPart> Parts;
  /// What lets it reach such memory outside the heap.
  std::vector<std::unique_ptr<Buffer>> Exposed;
};

} // namespace gfx
