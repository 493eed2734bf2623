// Finds the launches that are right only in serial order, because a pointer
// leads to a value that the compiled loop keeps in a register.
#pragma once

#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// Whether, by the rule in abi.h, only a serial run is right.
bool hasConflict(const Frame &Launch);
std::string describeConflict(const Frame &Launch);

/// Whether a store to unknown memory might change what was peeked, or might
/// otherwise make code from the image wrong.
bool hasUncheckedHazard(const Frame &Launch);

bool hostVersionIsSerial(const Frame &Launch);

/// For a loop that is not declared parallel: why its iterations may depend on
/// one another. Prepare has looked at each pointer by itself.
std::optional<std::string> findPossibleDependence(const Frame &Launch);

} // namespace gfx
