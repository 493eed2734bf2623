//===- Extract.h - Makes a finished clone into a module of its own --------===//
//
// The result is the kernel bitcode of docs/ir.md.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_KERNEL_EXTRACT_H
#define GFX_PASSES_KERNEL_EXTRACT_H

#include "passes/kernel/Clone.h"
#include "passes/kernel/Parameters.h"
#include "llvm/IR/Module.h"

namespace gfx {

/// Takes the body of \p C, which is empty afterwards.
std::unique_ptr<llvm::Module> extractKernel(Clone &C, const Interface &Inputs);

} // namespace gfx

#endif
