// Finds the code with which a device can run a launch.
#pragma once

#include "runtime/code/Forecast.h"
#include "runtime/code/Loop.h"
#include "runtime/support/Options.h"

namespace gfx {

struct CodeRequest {
  /// The loop's own image, or the linked one.
  const Image &Source;
  /// Called only if no embedded binary will do.
  std::function<Facts()> Gather;
  /// The code must run a piece of the loop.
  bool IsPiece;
  /// The launch's estimated instructions, and microseconds.
  uint64_t Work;
  std::function<double()> Time;
  Costs &Spent;
};

/// Tries what is loaded, the embedded binary, the disk cache, gfx-jit and the
/// embedded SPIR-V, in that order. Throws an Error that says why none will do.
const Variant &findGpuCode(const Options &Settings, Forecast &Expected,
                           Loop &State, Gpu &Where, const CodeRequest &Wanted);

/// Whether code for any facts and any plan gives the same bits there.
bool isSteady(const Image &Source, const Gpu &Where);

/// Tries the disk cache, and then gfx-jit if it may. Throws Error.
void makeGpuCode(const Options &Settings, const Image &Source, Gpu &Where,
                 const Facts &Assumed, Variant &Result, bool MayCompile);

} // namespace gfx
