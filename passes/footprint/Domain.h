// Describes the iterations in which a block of a clone runs.
//
// A domain turns the clone's integers and pointers into forms. Its atoms are
// the indices, the counters of inner loops, and whatever is not linear in
// those: a quotient, a minimum, a choice, a loaded value. The branches on the
// way to the block narrow them, which is what keeps u[i - 1] behind i > 0
// inside u.
#pragma once

#include "passes/clone/Clone.h"
#include "passes/clone/Guards.h"
#include "passes/clone/Invariants.h"
#include "passes/footprint/Atoms.h"
#include "passes/footprint/Inductions.h"
#include "llvm/IR/IntrinsicInst.h"

namespace gfx {

/// What all the domains of one clone share.
struct Scene {
  const Clone &C;
  Inductions &Counters;
  const Invariants &Invariant;
  Evaluator &Evaluate;
  Arithmetic &B;
  llvm::SmallVector<Range> Indices = {};
  /// The most values that analysing each one may take, up to a limit.
  llvm::DenseMap<const llvm::Value *, unsigned> Weights{0};
  /// How many more values that are over that limit the present question may
  /// look into. The rest may be anything.
  int Fuel = 0;
  /// The values and conditions that have been analysed.
  unsigned Steps = 0;

  void weigh();
};

class Domain {
public:
  /// Where a pointer may come from several parameters, only \p Root counts.
  Domain(Scene &S, llvm::BasicBlock &Block, llvm::Value *Root);

  /// Equal to \p V modulo 2 to the power of its width.
  Form formOf(llvm::Value *V);
  /// Equal to \p V, as a signed or an unsigned number.
  Form exactFormOf(llvm::Value *V, bool Signed);

  const Atoms &atoms() const { return Known; }

  /// These are i1 values: whether the block may run at all, and whether it
  /// certainly runs at every point between the bounds of the atoms.
  llvm::Value *mayRun() const { return MayRun; }
  llvm::Value *isCertain() const { return Certain; }

private:
  // Domain.cpp: guards.
  void enter(llvm::BasicBlock &Block);
  void assume(const Guards &Conditions);
  void assume(Guard G);
  void assumeNonNegative(const Form &F);
  void assumeNonZero(const Form &F);
  void doubt() { Certain = B.getFalse(); }

  // Values.cpp: forms.
  Form compute(llvm::Instruction &I);
  Form computeAddress(llvm::GEPOperator &Address);
  Form computeProduct(llvm::Value *Left, llvm::Value *Right);
  Form computeShift(llvm::Instruction &I, unsigned Bits);
  Form computeQuotient(llvm::Instruction &I, bool Signed);
  Form computeRemainder(llvm::Instruction &I, bool Signed);
  Form computeBits(llvm::Instruction &I);
  Form computeIntrinsic(llvm::IntrinsicInst &Call);
  Form computeChoice(llvm::Instruction &I);
  Form computeInduction(llvm::PHINode &Phi);
  Form counterOf(const llvm::Loop &L);
  Form between(Range Limits) { return Known.add({Limits, {}, {}, false}); }
  Form anything(llvm::Instruction &I);
  Form upperHalfOf(Form F, bool Signed);
  Form scale(const Form &F, uint64_t Times) {
    return B.addWrapping(B.constant(B.number(0)), F, B.number(Times));
  }
  /// \p Found if \p Valid, and otherwise all of the type.
  Range orElse(llvm::Value *Valid, Range Found, llvm::Type *T);
  Range limitsOf(llvm::Type *T, bool Signed);
  Range rangeOf(llvm::Value *V, bool Signed);
  Range rangeIf(llvm::Value *V, const Guards &Conditions);

  Scene &S;
  Arithmetic &B;
  llvm::BasicBlock &Block;
  llvm::Value *Root;
  Atoms Known;
  llvm::DenseMap<llvm::Value *, Form> Forms;
  llvm::DenseMap<const llvm::Loop *, Form> LoopCounters;
  unsigned Depth = 0;
  llvm::Value *MayRun, *Certain;
};

} // namespace gfx
