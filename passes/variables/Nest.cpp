#include "passes/variables/Nest.h"
#include "passes/clone/Accesses.h"
#include "passes/loops/CountedLoop.h"
#include "passes/loops/Marks.h"
#include "passes/variables/Sharing.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {
namespace {

/// Whether \p I may be repeated for every inner iteration.
bool canRepeat(Instruction &I, const Invariants &Invariant) {
  if (Value *Pointer = getLoadStorePointerOperand(&I))
    return all_of(findRoots(Pointer, Invariant), isLocal);
  return !(I.mayReadOrWriteMemory() || I.mayHaveSideEffects()) ||
         I.isLifetimeStartOrEnd() || isa<AssumeInst>(I) ||
         asCallTo(&I, marker::Variable);
}

} // namespace

std::optional<ForCall> findPerfectlyNested(const Clone &C,
                                           const Invariants &Invariant) {
  // The host version has to find the same loop, so it cannot be in a callee.
  auto Written = ForCall::allIn(*C.nest().back());
  auto Left = ForCall::allIn(C.function());
  if (C.rank() == GFX_MAX_RANK || Written.size() != 1 || Left.size() != 1 ||
      &Written[0].iteration() != &Left[0].iteration() || Left[0].wantsOffload())
    return std::nullopt;

  ForCall Inner = Left[0];
  BasicBlock &Entry = C.function().getEntryBlock();
  if (!Invariant.contains(Inner.count()) ||
      !Invariant.decideReaching(*Inner.call().getParent(), Entry))
    return std::nullopt;

  BlockSet Normal;
  Normal.insert(&Entry);
  for (unsigned Index = 0; Index < Normal.size(); ++Index) {
    for (Instruction &I : *Normal[Index])
      if (&I != &Inner.call() && !canRepeat(I, Invariant))
        return std::nullopt;
    for (BasicBlock *Next : successors(Normal[Index]))
      if (!Next->isEHPad())
        Normal.insert(Next);
  }

  Clone Trial(C);
  expandInnerLoops(Trial);
  return sharesOuterState(Trial.function()) ? std::nullopt
                                            : std::optional(Inner);
}

bool expandInnerLoops(Clone &C) {
  bool WantedOffload = false;
  // Loops that reach themselves through a call would never run out.
  constexpr unsigned MaxDepth = 16;
  for (unsigned Depth = 0; Depth < MaxDepth; ++Depth) {
    auto Loops = ForCall::allIn(C.function());
    if (Loops.empty() ||
        C.function().getInstructionCount() > MaxInlinedInstructions)
      break;
    WantedOffload |= any_of(Loops, std::mem_fn(&ForCall::wantsOffload));
    for (ForCall Inner : Loops)
      if (Inner.hasRole(TeamOp::BeginThread))
        Inner.serialize();
      else
        Inner.expand().setMetadata(
            LLVMContext::MD_loop,
            withMark(C.function().getContext(), nullptr, mark::Parallel));
    C.flatten();
  }
  return WantedOffload;
}

} // namespace gfx
