// Tells the runtime what an object file offers.
//
//   @d = constant {...}, !gfx.kernel !0  ==>  constructor: register(@d)
//                                             destructor: unregister(@d)
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// The first that a program's own constructors may have.
constexpr int EarlyPriority = 101;

/// Makes a function of the runtime a constructor of the object file.
void callAtStart(llvm::Module &M, llvm::StringRef Entry);

/// Has a constructor pass each of \p Descriptors to __gfx_register_KIND, and a
/// destructor to __gfx_unregister_KIND.
void registerWithRuntime(llvm::Module &M, llvm::StringRef Kind,
                         llvm::ArrayRef<llvm::Constant *> Descriptors,
                         int Priority);

/// Returns whether \p M had any descriptors of kernel functions.
bool registerKernels(llvm::Module &M);

} // namespace gfx
