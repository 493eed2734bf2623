// Recognises a reduction, from all that is computed out of a variable's old
// value:
//
//   %sum = fadd %old, %x
//   %new = select %keep, %sum, %old        is a sum
//
// The pass asks this of a scalar outside the loop, and gfx-jit of a phi of an
// inner loop. Each adds its own rules on types, order and NaNs.
#pragma once

#include "gfx/abi.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace gfx {

class UpdateChain {
public:
  /// The chain has the users of \p Old, and theirs, for which \p Belongs holds.
  UpdateChain(llvm::Value &Old, llvm::function_ref<bool(llvm::User *)> Belongs);
  virtual ~UpdateChain() = default;

protected:
  /// A step that gives `Other Wins best ? Other : best`.
  struct Extremum {
    llvm::CmpInst::Predicate Wins;
    llvm::Value *Other;
    /// It is fmin or fmax, and so drops a NaN on either side.
    bool IsFunction = false;
  };

  bool has(llvm::Value *V) const { return Members.contains(V); }
  /// Whether all members are steps of one operator, Op, that lead to \p New.
  bool reduces(llvm::Value *New);

  /// Whether \p I is such a step, or merges them.
  virtual bool fits(llvm::Instruction &I);
  virtual bool fits(const Extremum &Step) = 0;
  /// Notes an operator, and returns whether it is that of the other steps.
  virtual bool is(GfxOp Found) {
    return Op.emplace(Op.value_or(Found)) == Found;
  }
  /// Likewise for the order of an integer extremum.
  bool isUnsigned(bool Found) {
    return Unsigned.emplace(Unsigned.value_or(Found)) == Found;
  }
  /// Whether an arm of a choice is the value that was compared.
  virtual bool isSame(llvm::Value *A, llvm::Value *B) const { return A == B; }

  /// The old value comes first.
  llvm::SetVector<llvm::Value *> Members;
  std::optional<GfxOp> Op;
  std::optional<bool> Unsigned;

private:
  bool fitsChoice(llvm::SelectInst &Select);
  bool fitsCall(llvm::CallInst &Call);
};

/// GFX_OP_MAX or GFX_OP_MIN, if the test is one of order.
std::optional<GfxOp> extremumOf(llvm::CmpInst::Predicate Wins);

} // namespace gfx
