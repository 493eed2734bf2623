// Turns one outlined loop into all that its launch needs: a kernel, a host
// version and a Prepare function.
//
// Orders the steps on a loop's clone. Its space and its variables come first,
// since the host version needs them even if no kernel can be made. Then it is
// privatised, checked and measured, and packed into an image.
#pragma once

#include "passes/launch/Launch.h"
#include "passes/loops/ForCall.h"

namespace gfx {

/// Whom a region serves. Only __GFX__ makes a loop need two.
enum class Side { Both, Host, Device };

/// Analyses \p Loop, tells the user what it finds, and emits the image and the
/// functions of its region. The host version still has to be finished.
Region buildRegion(const ForCall &Loop, const Clauses &Markers,
                   Side For = Side::Both);

} // namespace gfx
