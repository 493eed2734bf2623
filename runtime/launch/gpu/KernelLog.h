// What a kernel prints, and its failed assertions: the logs that it appends to,
// and their replay on the host.
#pragma once

#include "runtime/device/Gpu.h"
#include "runtime/launch/frame/Frame.h"

namespace gfx {

class KernelLogs {
public:
  /// Makes an empty log for each parameter that is one.
  void allocate(const Frame &Launch, Gpu &Where);
  Argument argument(size_t Param) const;

  /// Prints the records in the order of a serial run. At the first failure,
  /// ends the program as the host version would have.
  void replay(const Frame &Launch, Gpu &Where) const;

private:
  std::map<size_t, Gpu::Memory> Logs; ///< By parameter.
};

} // namespace gfx
