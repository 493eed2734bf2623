// Gives an object file that wants the shared heap its own weak definitions of
// the C library's allocator, so that no link needs a flag:
//
//   void *malloc(size_t n) {
//     return __gfx_heap_malloc(n, __builtin_return_address(0));
//   }
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Returns whether it changed \p M. This comes after optimisation, which must
/// still take them for the library's. A runtime that is too old for the heap,
/// or for GFX_CLAUSE_ORIGINAL, then fails to load the object.
bool defineAllocator(llvm::Module &M);

} // namespace gfx
