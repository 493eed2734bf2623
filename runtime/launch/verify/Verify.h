// GFX_VERIFY: checks a launch against serial runs of its host version.
//
// A loop that is left to its OpenMP original is not checked, and nor is one
// that is given a device's address. Neither says so. The real launch is not
// compared if it may round differently, if __GFX__ changes it, or if it writes
// what the host is not to get, as under map(to).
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
