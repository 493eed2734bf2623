// Finds the stores of a loop that its footprints and variables do not cover.
#pragma once

#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// Runs the launch's witness. Returns the first address outside Known whose
/// byte it has changed, unless that is declared private. Private bytes outside
/// Known get their old values back.
std::optional<uint64_t> findStrayStore(const Frame &Launch,
                                       const SpanSet &Known);

} // namespace gfx
