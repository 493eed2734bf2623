// What a kernel prints, and its failed assertions: the logs that it appends to,
// and their replay on the host.
#pragma once

#include "runtime/device/Gpu.h"
#include "runtime/launch/frame/Frame.h"

#include <array>

namespace gfx {

/// The rest of an iteration that exits or throws. It is the program's own code,
/// so it waits until the thread has left the runtime.
struct Ending {
  GfxEnding *Run;
  std::array<uint64_t, GFX_MAX_RECORD_VALUES> Values;
};

/// The one that this thread's last launch has left, if any.
std::optional<Ending> takeEnding();

class KernelLogs {
public:
  /// Makes an empty log for each parameter that is one.
  void allocate(const Frame &Launch, Gpu &Where);
  Argument argument(size_t Param) const;

  /// Prints the records in the order of a serial run. At the first failure,
  /// ends the program as the host version would have, or leaves an Ending.
  void replay(const Frame &Launch, Gpu &Where) const;

private:
  std::map<size_t, Gpu::Memory> Logs; ///< By parameter.
};

} // namespace gfx
