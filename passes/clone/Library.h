// Gives bodies to the library functions of a kernel.
//
//   %z = call @__muldc3(%a, %b, %c, %d)   ==>   %ac = fmul %a, %c
//                                               ...
//
// The bodies are those of library/Library.c.
#pragma once

#include "llvm/IR/Function.h"

namespace gfx {

/// Returns whether \p Clone called any of them.
bool inlineLibraryCalls(llvm::Function &Clone);

} // namespace gfx
