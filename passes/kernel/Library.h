//===- Library.h - Gives bodies to the library functions of a kernel ------===//
//
//   %z = call @__muldc3(%a, %b, %c, %d)   ==>   %ac = fmul %a, %c
//                                               ...
//
// The bodies are those of library/Library.c.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_KERNEL_LIBRARY_H
#define GFX_PASSES_KERNEL_LIBRARY_H

#include "llvm/IR/Function.h"

namespace gfx {

/// Returns whether \p Clone called any of them.
bool inlineLibraryCalls(llvm::Function &Clone);

} // namespace gfx

#endif
