// The guesses behind every estimate of work, in the compiler and in gfx-jit.
// Work is counted in instructions.
#pragma once

namespace gfx {

/// For an inner loop whose trip count only its iteration knows.
constexpr double AssumedTrips = 32;
/// A function of <math.h> that is not an instruction itself.
constexpr double MathCallCost = 20;
/// A function whose body is not known.
constexpr double OpaqueCallCost = 1000;
/// Accesses this far apart or more cost the same, however far that is.
constexpr int CacheLineBytes = 64;

} // namespace gfx
