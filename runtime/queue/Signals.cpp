// A signalled region is an ordinary launch on the queue's thread.
#include "runtime/queue/Signals.h"

#include "runtime/launch/gpu/Hold.h"
#include "runtime/support/Cancellation.h"
#include "runtime/support/Library.h"
#include "runtime/support/Version.h"

#include <cstring>

namespace gfx {
namespace {

void submitCopy(Session &Whole, const GfxRegion &Region,
                std::span<const GfxClause> List, const void *Captures,
                uint64_t Count, uint64_t Tag) {
  std::vector<std::max_align_t> Copy(
      Region.CaptureSize / sizeof(std::max_align_t) + 1);
  if (Captures)
    std::memcpy(Copy.data(), Captures, Region.CaptureSize);
  auto Run = [&Whole, &Region, Count, Copy = std::move(Copy),
              Kept = std::vector(List.begin(), List.end())](QueuedCall &) {
    Whole.Tasks.finish();
    try {
      launch(Whole.Shared, Region, Kept, Copy.data(), Count);
    } catch (...) {
      stop(locate(Region),
           "nothing can catch an exception from a region with 'signal': " +
               describe(std::current_exception()));
    }
  };
  Whole.Tasks.submit({std::move(Run), keepLoaded(&Region), Tag});
}

/// A loop without a pragma is host code, which runs beside the queue, and
/// offload_wait waits only for its tags.
bool followsQueue(const GfxRegion &Region, std::span<const GfxClause> List) {
  if (!Region.Host)
    return std::ranges::any_of(List, isData);
  return (Region.Flags & GFX_REGION_OFFLOAD) &&
         !(Region.Flags & GFX_REGION_KERNEL);
}

} // namespace

void launchInOrder(Session &Whole, const GfxRegion &Region,
                   std::span<const GfxClause> List, const void *Captures,
                   uint64_t Count, Hold *Held) {
  PostponeCancel Postponed;
  if (!AbiVersions.accept(Region.Version))
    return launch(Whole.Shared, Region, List, Captures, Count, Held);

  // Held data puts cancellation off, and such a thread may never release it.
  if (Held && Held->empty() && Postponed.isAsynchronous())
    Held = nullptr;

  // The queue is in order, which satisfies a signalled region's waits.
  auto Signal = std::ranges::find(List, GFX_CLAUSE_SIGNAL, &GfxClause::Kind);
  if (Signal != List.end() && !InsideTask) {
    submitCopy(Whole, Region, List, Captures, Count, addressOf(Signal->Base));
  } else {
    for (const GfxClause &Clause : List)
      if (Clause.Kind == GFX_CLAUSE_WAIT)
        Whole.Tasks.waitForTag(addressOf(Clause.Base));
    if (followsQueue(Region, List))
      Whole.Tasks.finish();
    launch(Whole.Shared, Region, List, Captures, Count, Held);
  }
  if (!Region.Host || (Region.Flags & GFX_REGION_OFFLOAD))
    Whole.Tasks.releaseLibraries();
}

} // namespace gfx
