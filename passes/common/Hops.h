// Bounds how many loads of pointers lie between a kernel's parameters and its
// accesses:
//
//   rows[i][j]: 1        a[i][j][k]: 2        for (; p; p = p->next): unknown
//
// The runtime can then find all that the kernel may touch from the pointers
// that memory holds before the launch.
//
// The depth is unknown if the kernel walks a list, makes a pointer of an
// integer, loads one from a local variable or an unaligned place, goes deeper
// than 7, or has a store that C's aliasing rules let change a pointer which it
// follows. Linking works it out again.
#pragma once

#include "passes/common/Pointers.h"

namespace gfx {

/// The field GFX_NEEDS_HOPS, in its place. No pointer is read from the memory
/// of an input that \p IsApart. Adds to \p Tables the inputs through which one
/// is.
uint32_t findHops(llvm::Function &Body, IsInput Input, IsInput IsApart,
                  llvm::SmallPtrSetImpl<llvm::Value *> &Tables);

} // namespace gfx
