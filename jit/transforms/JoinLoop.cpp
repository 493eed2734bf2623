// Makes an independent inner loop a dimension of the space, for users who mark
// only the outer loop.
//
//   body(i):                           body(i, j):
//     s = x[i]                    =>     s = x[i]
//     for (j = 0; j < 4000; ++j)         a[i][j] *= s
//       a[i][j] *= s
//
// What surrounds the loop runs once for each of its trips, so it may only read
// what nothing writes, and hand a reduction's accumulator to the loop and back.
#include "jit/analysis/Dependence.h"
#include "jit/analysis/Locals.h"
#include "jit/transforms/Transforms.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

/// The load and the store through which \p Phi continues a reduction of the
/// whole launch, or nothing.
static SmallVector<Instruction *, 2>
findHandover(PHINode &Phi, const InnerLoop &Loop, const Kernel &K) {
  auto *Load = dyn_cast<LoadInst>(
      Phi.getIncomingValueForBlock(Loop.L->getLoopPreheader()));
  auto *Sum = Load ? dyn_cast<Argument>(Load->getPointerOperand()) : nullptr;
  if (!Sum || !K.Reductions.contains(Sum->getArgNo() - K.Rank) ||
      K.Reductions.at(Sum->getArgNo() - K.Rank).Op == GFX_OP_PRIVATE ||
      !Load->hasOneUse() || !Sum->hasNUses(2))
    return {};
  Value *Last = Phi.getIncomingValueForBlock(Loop.L->getLoopLatch());
  for (User *U : Sum->users()) {
    auto *Result =
        isa<StoreInst>(U) ? dyn_cast<PHINode>(U->getOperand(0)) : nullptr;
    if (Result && Result->hasOneUse() && Result->hasConstantValue() == Last)
      return {Load, cast<Instruction>(U)};
  }
  return {};
}

bool canJoin(const InnerLoop &Loop, const Kernel &K, const ControlFlow &Flow) {
  if (K.Rank == GFX_MAX_RANK || !K.iterations() || !Loop.constantTrips() ||
      !Loop.L->isOutermost() || !hasIndependentMemory(Loop, K, Flow) ||
      !findWrittenLocals(Loop).empty())
    return false;
  SmallVector<Instruction *> Handovers;
  for (PHINode *Phi : Loop.carried()) {
    SmallVector<Instruction *, 2> Pair = findHandover(*Phi, Loop, K);
    if (Pair.empty())
      return false;
    append_range(Handovers, Pair);
  }
  // Any other result of the loop would be that of one trip, not of the last.
  for (PHINode &Result : Loop.L->getExitBlock()->phis())
    if (!Result.hasOneUse() || !is_contained(Handovers, Result.user_back()))
      return false;
  return all_of(instructions(*K.Body), [&](Instruction &I) {
    if (Loop.L->contains(&I))
      return true;
    return !Flow.LI.getLoopFor(I.getParent()) &&
           (!I.mayReadOrWriteMemory() || isa<AssumeInst>(I) ||
            I.hasMetadata(LLVMContext::MD_invariant_load) ||
            is_contained(Handovers, &I));
  });
}

/// Replaces the body with one that has a further index.
static Argument *addDimension(Kernel &K, uint64_t Count) {
  Function &Old = *K.Body;
  LLVMContext &Context = Old.getContext();
  SmallVector<Type *> Types(Old.getFunctionType()->params());
  Types.insert(Types.begin() + K.Rank, Type::getInt64Ty(Context));
  K.Body =
      Function::Create(FunctionType::get(Old.getReturnType(), Types, false),
                       Old.getLinkage(), "", *K.M);
  K.Body->takeName(&Old);
  K.Body->splice(K.Body->end(), &Old);
  for (Argument &From : Old.args()) {
    Argument *To =
        K.Body->getArg(From.getArgNo() + (From.getArgNo() >= K.Rank));
    AttrBuilder Known(Context,
                      Old.getAttributes().getParamAttrs(From.getArgNo()));
    To->addAttrs(Known);
    To->takeName(&From);
    From.replaceAllUsesWith(To);
  }
  Old.eraseFromParent();
  K.Known.Counts[K.Rank] = Count;
  Argument *Index = K.Body->getArg(K.Rank++);
  K.Known.Small = *K.iterations() <= INT32_MAX;
  return Index;
}

void joinLoop(const InnerLoop &Loop, Kernel &K) {
  Argument *Index = addDimension(K, *Loop.constantTrips());
  BasicBlock *Header = Loop.L->getHeader(), *Latch = Loop.L->getLoopLatch();
  BasicBlock *Exit = Loop.L->getExitBlock();
  IRBuilder<> B(Header, Header->getFirstInsertionPt());
  replace(Loop.Index, B.CreateTrunc(Index, Loop.Index->getType()));
  Header->removePredecessor(Latch);
  Latch->getTerminator()->eraseFromParent();
  BranchInst::Create(Exit, Latch);
}

} // namespace gfx
