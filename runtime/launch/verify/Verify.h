// GFX_VERIFY: checks a launch against serial runs of its host version.
#pragma once

#include "runtime/launch/frame/Frame.h"

#include <functional>

namespace gfx {

class Loop;

/// Calls Run, which runs the launch, and throws Error if the loop's answer is
/// not its serial one. Says once why a loop cannot be checked.
void runVerified(const Frame &Launch, Loop &State,
                 const std::function<void()> &Run);

/// While one lives, no launch is verified: it may come from the body of this
/// loop, whose other iterations write between the elements that it writes.
class ParallelOnCpu {
public:
  ParallelOnCpu();
  ParallelOnCpu(const ParallelOnCpu &) = delete;
  ParallelOnCpu &operator=(const ParallelOnCpu &) = delete;
  ~ParallelOnCpu();
};

} // namespace gfx
