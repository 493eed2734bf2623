// Compiles and loads a kernel for this very CPU.
#pragma once

#include "runtime/code/Loop.h"
#include "runtime/support/Options.h"

namespace gfx {

/// Compiles at the first call with these facts. The variant may have failed.
const Variant &findHostCode(const Options &Settings, Loop &State,
                            const Image &Source, Facts True, uint64_t Work,
                            Costs &Spent);

/// The processor's model.
std::string cpuName();

} // namespace gfx
