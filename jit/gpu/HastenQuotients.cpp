// An exact division or root on a GPU is a few multiply-adds, and a branch for
// operands that are huge, tiny or special. Those branches keep the trips of a
// loop from overlapping, so a trip gets one for all of them:
//
//   s += a / sqrt(b)   =>   t = s + quick(a, quick(b))
//                           if (an operand was out of range)
//                             t = s + a / sqrt(b)
//                           s = t
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "jit/transforms/Transforms.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;

namespace gfx {

/// The operands of each stay in registers until the branch.
constexpr unsigned MostOperations = 16;

static bool isSlow(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return I.getType()->isFloatTy() &&
         (I.getOpcode() == Instruction::FDiv ||
          (Call && Call->getIntrinsicID() == Intrinsic::sqrt)) &&
         !I.hasApproxFunc();
}

/// Those operations and what depends on them, in order. It is empty unless all
/// of that is harmless with wrong values.
static SetVector<Instruction *> findAffected(BasicBlock &Block) {
  SetVector<Instruction *> Affected;
  unsigned Operations = 0;
  for (Instruction &I : make_range(Block.getFirstNonPHIIt(),
                                   Block.getTerminator()->getIterator())) {
    if (!isSlow(I) && none_of(I.operand_values(), [&](Value *V) {
          return Affected.contains(dyn_cast<Instruction>(V));
        }))
      continue;
    if (I.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&I))
      return {};
    Operations += isSlow(I);
    Affected.insert(&I);
  }
  if (Operations < 2 || Operations > MostOperations)
    return {};
  return Affected;
}

/// Returns the result, which counts only if \p Sure stays true.
static Value *emitQuick(IRBuilder<> &B, Instruction &Slow, Value *&Sure,
                        Seeder Seed) {
  Type *Ty = Slow.getType();
  auto Require = [&](Value *Size, double Least, double Most) {
    Sure = B.CreateLogicalAnd(
        Sure, B.CreateAnd(B.CreateFCmpOGE(Size, ConstantFP::get(Ty, Least)),
                          B.CreateFCmpOLE(Size, ConstantFP::get(Ty, Most))));
  };
  auto Fma = [&](Value *X, Value *Y, Value *Z) {
    return B.CreateIntrinsic(Ty, Intrinsic::fma, {X, Y, Z});
  };
  Value *X = Slow.getOperand(0);
  if (isa<CallInst>(Slow)) {
    Require(X, 0x1p-100, 0x1p120);
    Value *Inverse = Seed(B, X, /*OfRoot=*/true);
    Value *Root = B.CreateFMul(X, Inverse);
    Value *Half = B.CreateFMul(Inverse, ConstantFP::get(Ty, 0.5));
    return Fma(Fma(B.CreateFNeg(Root), Root, X), Half, Root);
  }
  // Within these, neither the quotient nor the remainder is subnormal.
  for (Value *Operand : Slow.operand_values())
    Require(B.CreateUnaryIntrinsic(Intrinsic::fabs, Operand), 0x1p-50, 0x1p50);
  Value *Negated = B.CreateFNeg(Slow.getOperand(1));
  Value *Inverse = Seed(B, Slow.getOperand(1), /*OfRoot=*/false);
  Inverse =
      Fma(Inverse, Fma(Negated, Inverse, ConstantFP::get(Ty, 1)), Inverse);
  Value *Quotient = B.CreateFMul(X, Inverse);
  return Fma(Inverse, Fma(Negated, Quotient, X), Quotient);
}

static void hasten(BasicBlock &Block, Seeder Seed) {
  const SetVector<Instruction *> Affected = findAffected(Block);
  if (Affected.empty())
    return;
  IRBuilder<> B(Block.getTerminator());
  DenseMap<Value *, Value *> Quick;
  Value *Sure = B.getTrue();
  for (Instruction *I : Affected) {
    Instruction *Copy = B.Insert(I->clone());
    Copy->dropUBImplyingAttrsAndMetadata();
    for (Use &Operand : Copy->operands())
      if (Value *New = Quick.lookup(Operand))
        Operand = New;
    Quick[I] = isSlow(*I) ? emitQuick(B, *Copy, Sure, Seed) : Copy;
    if (isSlow(*I))
      Copy->eraseFromParent();
  }
  BasicBlock *Exact = nullptr, *Skipped = nullptr;
  emitIf(
      B, B.CreateNot(Sure),
      [&] {
        Exact = B.GetInsertBlock();
        for (Instruction *I : Affected)
          I->moveBefore(*Exact, B.GetInsertPoint());
      },
      [&] { Skipped = B.GetInsertBlock(); });
  for (Instruction *I : Affected) {
    if (!I->isUsedOutsideOfBlock(Exact))
      continue;
    PHINode *Result = B.CreatePHI(I->getType(), 2);
    I->replaceUsesOutsideBlock(Result, Exact);
    Result->addIncoming(I, Exact);
    Result->addIncoming(Quick[I], Skipped);
  }
}

static SmallVector<BasicBlock *> loopsOfOneBlock(Function &F) {
  SmallVector<BasicBlock *> Loops;
  for (BasicBlock &Block : F)
    if (is_contained(successors(&Block), &Block))
      Loops.push_back(&Block);
  return Loops;
}

/// No load moves up past the branch, so only the trips that share it overlap.
static void joinTrips(BasicBlock &Block) {
  const unsigned Operations =
      count_if(findAffected(Block), [](Instruction *I) { return isSlow(*I); });
  if (Operations == 0 || 2 * Operations > MostOperations)
    return;
  FunctionAnalyses Flow(*Block.getParent());
  Loop *L = Flow.LI.getLoopFor(&Block);
  simplifyLoop(L, &Flow.DT, &Flow.LI, &Flow.SE, &Flow.AC, nullptr, false);
  unrollLoop(*L, bit_floor(MostOperations / Operations), Flow,
             /*WithRemainder=*/true);
}

Error hastenQuotients(Kernel &K, Seeder Seed) {
  for (BasicBlock *Block : loopsOfOneBlock(*K.Entry))
    joinTrips(*Block);
  for (BasicBlock *Block : loopsOfOneBlock(*K.Entry))
    hasten(*Block, Seed);
  return Error::success();
}

} // namespace gfx
