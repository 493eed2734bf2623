// An import is a call of a marked function that another file defines.
//
//   call @shade(ptr %p)   ==>   call @gfx.import.0(ptr %p)
//
// Such a call stays in the bitcode, and a table beside it holds the callee's
// host address. By that address, the runtime finds the body to link.
#pragma once

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace gfx {

/// On a declaration that counts as marked for a while.
inline constexpr llvm::StringLiteral ImportAttribute = "gfx-import";

/// The functions and variables of \p M that are marked target(gfx).
llvm::SmallVector<llvm::GlobalObject *> findMarked(llvm::Module &M);

bool isImportCall(const llvm::Instruction &I);
bool callsImports(llvm::Function &F);

/// Drops the unwind edges of the import calls in \p F. A callee that can throw
/// is never linked.
void assumeImportsReturn(llvm::Function &F);

/// The distinct callees of the import calls in \p F.
llvm::SmallVector<llvm::GlobalValue *> findImports(llvm::Function &F);

/// Gives the declarations of \p Imports in \p Bitcode their numbered names.
void numberImports(llvm::Module &Bitcode,
                   llvm::ArrayRef<llvm::GlobalValue *> Imports);

/// A list of GfxSymbols, or a null pointer for no \p Symbols.
llvm::Constant *listSymbols(llvm::Module &M,
                            llvm::ArrayRef<llvm::GlobalValue *> Symbols);

} // namespace gfx
