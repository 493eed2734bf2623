// Moves the body of each marked loop into a function.
//
//   for (k = 0; k < n; ++k)         gfx.for(f.iteration, n, c, a, &sum)
//     c[k] = a[k], sum += a[k]; ==>
//                                   f.iteration(k, c, a, sum)
//                                     c[k] = a[k], *sum += a[k];
//
// Inner loops go first, so an iteration may itself hold a gfx.for. A loop that
// cannot be outlined stays where it is, with a warning.
#pragma once

#include "passes/loops/ForCall.h"

namespace gfx {

/// Returns the iterations that it made, each before any that contains it.
llvm::SmallVector<llvm::Function *> outlineLoops(llvm::Function &F);

/// An empty internal function that is compiled the way \p Origin is.
llvm::Function &createFunctionLike(llvm::Function &Origin,
                                   llvm::ArrayRef<llvm::Type *> Params,
                                   const llvm::Twine &Name);

/// Reads the markers of every function, and does the same for each.
llvm::SmallVector<llvm::Function *> outlineModule(llvm::Module &M);

} // namespace gfx
