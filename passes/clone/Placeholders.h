// A placeholder is a call that stands for a value which the launch will supply.
//
// While a clone is being analysed, these pure calls stand for its parameters.
// LLVM's passes can move, merge and delete them like any other expression.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace gfx {

/// In each of these but Required, the first operand is a host address.
enum class Placeholder {
  None,
  /// T (ptr, i32 GfxPeekFlags): what memory held when the loop started.
  Peek,
  /// i64 (ptr): the pointer as the host sees it.
  HostAddress,
  /// ptr (ptr, i32 GfxOp, i32 GfxType, i32 count, i64 bytes): a private copy of
  /// the variable at that address. The count is 0 unless it is a constant.
  Accumulator,
  /// ptr (ptr, i32 number): the same pointer, as a parameter of its own.
  Alias,
  /// i64 (i64): a number that code is compiled for, as a parameter of its own.
  Required,
  /// ptr (null, i32 words): a GfxLog of that size.
  Log,
  /// ptr (null, i32 first, i32 count): what __gfx_record returns.
  Record,
  /// T (ptr): a word of that.
  Seed
};

Placeholder placeholderKind(const llvm::Value *V);

llvm::CallInst *createPlaceholder(llvm::IRBuilderBase &B, Placeholder Kind,
                                  llvm::Type *Result,
                                  llvm::ArrayRef<llvm::Value *> Operands,
                                  const llvm::Twine &Name = "");

/// The value of a placeholder's constant operand.
unsigned constantOperand(const llvm::Value *Call, unsigned Index);

/// Creates a peek, or reuses one in the same block that reads the same.
llvm::CallInst *getOrCreatePeek(llvm::IRBuilderBase &B, llvm::Type *T,
                                llvm::Value *Address, unsigned Flags,
                                const llvm::Twine &Name);

/// Adds GFX_PEEK_GUARDED to every peek in \p F.
void guardPeeks(llvm::Function &F);

} // namespace gfx
