// Finishes a launch's reductions on the device, where that is where their
// variables are. The host then need not wait for the launch.
#pragma once

#include "runtime/code/Forecast.h"
#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// Thread-safe. Loops share the code for an operator, a type and a length.
class Finishers {
public:
  explicit Finishers(Forecast &Expected) : Expected(Expected) {}

  /// One for each reduction; or none, if the host is to combine them all.
  std::span<const Variant *> find(const Frame &Launch, Gpu &Where);

private:
  const Variant &codeFor(const Frame &Launch, uint32_t Index, Gpu &Where);

  Forecast &Expected;
  std::mutex Mutex;
  std::map<std::array<uint64_t, 4>, std::shared_ptr<Commission>> Made;
};

/// The launch of such code, for accumulators that \p Groups have left.
Command writeFinish(const Variant &Code, const GfxParam &Param, Argument Parts,
                    Argument Variable, uint32_t Groups, Scratch &Memory);

} // namespace gfx
