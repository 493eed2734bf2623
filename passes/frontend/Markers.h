//===- Markers.h - Declare the marker functions ---------------------------===//
//
// They are declared on first use, so other files see no trace of them.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_FRONTEND_MARKERS_H
#define GFX_PASSES_FRONTEND_MARKERS_H

namespace clang {
class Sema;
} // namespace clang

namespace gfx {

/// Declares at file scope each marker of docs/ir.md that is not there yet.
void declareMarkers(clang::Sema &S);

} // namespace gfx

#endif
