// Gets code for a kernel from the disk cache, or else from gfx-jit.
#pragma once

#include "runtime/code/Image.h"
#include "runtime/code/Variants.h"
#include "runtime/support/Options.h"

#include <functional>

namespace gfx {

/// What to compile for.
struct Target {
  std::vector<std::string> Options; ///< Of gfx-jit.
  std::string Identity; ///< Whatever else the generated code depends on.
};

/// Calls Load with a plan and code, and sets Result's plan, origin and options.
/// Only code that has loaded is cached, and a cached entry that Load refuses
/// with an Error is compiled afresh. Without MayCompile, a miss is an Error.
void compile(const Options &Settings, const Image &Source, const Target &For,
             const Facts &Assumed, Variant &Result,
             const std::function<void(const PlannedCode &)> &Load,
             bool MayCompile = true);

/// Text that changes when the file is replaced.
std::string identifyFile(const std::filesystem::path &Path);

} // namespace gfx
