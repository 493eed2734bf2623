// Code compiled for this very CPU, for loops heavy enough to repay it.
#pragma once

#include "runtime/code/Loop.h"
#include "runtime/support/Options.h"

namespace gfx {

/// Null when the host version is the one to run. So it is if the result has no
/// code, because compiling failed. The launch must have no conflict.
const Variant *findHostCode(const Options &Settings, Loop &State,
                            const Frame &Launch);

/// The processor's model.
std::string cpuName();

} // namespace gfx
