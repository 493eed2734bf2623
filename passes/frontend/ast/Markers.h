// Declares the marker functions that lowered code calls.
//
// They are declared on first use, so other files see no trace of them.
#pragma once

namespace clang {
class Sema;
} // namespace clang

namespace gfx {

/// Declares at file scope each marker of passes/loops/Marks.h that is not there
/// yet.
void declareMarkers(clang::Sema &S);

} // namespace gfx
