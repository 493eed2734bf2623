// Turns Intel's pragmas into tokens, so that the rewriter sees them in their
// place.
//
// A pragma reaches the rewriter in the token stream, with macros expanded:
//
//   #pragma simd private(t)  =>  __gfx_pragma simd private(t) __gfx_pragma_end
#pragma once

#include "llvm/ADT/StringRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace gfx {

/// Has "#pragma acc" handled like Intel's pragmas, and not by clang's parser.
void takeOverOpenACC(clang::Preprocessor &PP);

/// The value of __cilk: the version of the language that Intel C++ had.
constexpr llvm::StringLiteral CilkVersion = "200";

} // namespace gfx
