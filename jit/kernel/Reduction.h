// A reduction parameter, and the arithmetic of its operator.
#pragma once

#include "gfx/abi.h"
#include "llvm/IR/IRBuilder.h"

namespace gfx {

struct Reduction {
  GfxOp Op;
  llvm::Type *Element;
  bool Signed;
  uint32_t Count; ///< 0 if no fact gives it.

  /// Reads the value of a "gfx-reduction" attribute, such as "add f64 1".
  static std::optional<Reduction> parse(llvm::StringRef Text,
                                        llvm::LLVMContext &Context);

  uint64_t bytes() const {
    return uint64_t(Count) * (Element->getScalarSizeInBits() / 8);
  }
  llvm::Constant *identity() const;
  /// Of two records, this compares one word, after those before it have tied.
  llvm::Value *combine(llvm::IRBuilder<> &B, llvm::Value *Total,
                       llvm::Value *Part) const;
};

} // namespace gfx
