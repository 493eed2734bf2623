// Makes a finished clone into a module of its own.
//
// The result is the kernel bitcode of docs/ir.md.
#pragma once

#include "passes/clone/Clone.h"
#include "passes/kernel/Parameters.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace gfx {

/// Takes the body of \p C, which is empty afterwards.
std::unique_ptr<llvm::Module> extractKernel(Clone &C, const Interface &Inputs);

/// A private copy in \p Into of a constant that isEmbedded accepts.
llvm::GlobalVariable *copyTable(llvm::GlobalVariable &Table,
                                llvm::Module &Into);

/// For a body that has moved to a new module: takes the globals that it uses
/// from \p Globals, and drops the names that would make equal code differ.
void makeSelfContained(llvm::Function &Body, llvm::ValueMaterializer &Globals);

} // namespace gfx
