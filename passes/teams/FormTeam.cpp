// Inlines each parallel region for one thread, and spreads a group's loops.
#include "passes/teams/FormTeam.h"

#include "passes/clone/Invariants.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/Team.h"
#include "passes/loops/Constants.h"
#include "passes/loops/CountedLoop.h"
#include "passes/teams/SerialCode.h"
#include "passes/variables/Nest.h"
#include "passes/variables/Variables.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr uint64_t GroupThreads = 256;

bool hasIndependentIterations(Clone &Trial) {
  Trial.flatten();
  expandInnerLoops(Trial);
  Variables Shared = findVariables(Trial, /*IsOpenMP=*/false);
  return Shared.Found.empty() && !Shared.Dependence;
}

class TeamFormer {
public:
  explicit TeamFormer(Clone &C)
      : C(C), F(C.function()), B(F.getContext()),
        IsGroup(C.loop().hasRole(TeamOp::BeginGroup)) {}

  void run() {
    // Whatever could throw keeps the loop from having a kernel.
    for (BasicBlock &Block : F)
      if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
        changeToCall(Invoke);
    removeUnreachableBlocks(F);

    SmallVector<ForCall> Regions;
    for (ForCall Inner : ForCall::allIn(F))
      if (IsGroup || Inner.hasRole(TeamOp::BeginThread))
        Regions.push_back(Inner);
    Value *Size = IsGroup ? B.getInt64(GroupThreads) : findSize(Regions);
    C.makeTeam(Size);
    orderSerialCode(C, Regions);

    B.SetInsertPoint(F.getEntryBlock().getTerminator());
    for (Instruction &I : F.getEntryBlock())
      if (isa<AllocaInst>(I))
        emitTeamCall(B, TeamCall::Share, &I);
    for (ForCall Region : Regions)
      if (IsGroup)
        spreadNest(Region);
      else
        inlineRegion(Region, Size);
  }

private:
  /// The most threads of any region. Each count that the launch can know
  /// becomes a constant or a parameter.
  Value *findSize(ArrayRef<ForCall> Regions) {
    using namespace PatternMatch;
    Invariants Invariant(F);
    B.SetInsertPoint(F.getEntryBlock().getTerminator());
    Evaluator Ahead(Invariant, B);
    DenseMap<Value *, Value *> Fixed;
    auto Fix = [&](Value *Count) {
      Value *&Known = Fixed[Count];
      if (!Known)
        Known = isa<Constant>(Count)
                    ? Count
                    : createPlaceholder(B, Placeholder::Required,
                                        B.getInt64Ty(), Count, "threads");
      return Known;
    };
    Value *Most = nullptr;
    for (ForCall Region : Regions) {
      Value *Count = Region.count(), *Limit = nullptr;
      const bool IsFixed = Invariant.contains(Count);
      if (IsFixed)
        Limit = Count;
      else if (!match(Count, m_UMin(m_Value(), m_Value(Limit))) ||
               !Invariant.contains(Limit))
        Limit = B.getInt64(GFX_MAX_TEAM_SIZE);
      Limit = Ahead.get(Limit);
      if (IsFixed && !isa<Constant>(Count))
        Region.call().replaceUsesOfWith(Count, Fix(Limit));
      Most = !Most || Most == Limit
                 ? Limit
                 : B.CreateSelect(B.CreateICmpUGT(Limit, Most), Limit, Most);
    }
    return Fix(Most ? Most : B.getInt64(1));
  }

  void inlineRegion(ForCall Region, Value *Size) {
    if (Region.count() != Size) {
      B.SetInsertPoint(&Region.call());
      Instruction *Then = SplitBlockAndInsertIfThen(
          B.CreateICmpULT(C.thread(), Region.count()), &Region.call(), false);
      Region.call().moveBefore(*Then->getParent(), Then->getIterator());
    }
    Region.inlineIteration(C.thread());
  }

  void stride(ForCall Loop, Value *First, uint64_t Step) {
    BasicBlock *Latch = Loop.expand(First, Loop.count()).getParent();
    Latch->front().setOperand(1, B.getInt64(Step));
  }

  /// A perfect nest of two gets rows of threads.
  void spreadNest(ForCall Outer) {
    uint64_t Row = 1;
    Function *Nested = nullptr;
    {
      Clone Alone(Outer);
      Alone.flatten();
      if (auto Inner =
              findPerfectlyNested(Alone, Invariants(Alone.function()))) {
        Nested = &Inner->iteration();
        Row = std::clamp<uint64_t>(
            PowerOf2Ceil(constantCount(*Inner).value_or(16)), 1, GroupThreads);
      }
    }
    SmallPtrSet<Value *, 4> Others;
    for (ForCall Other : ForCall::allIn(F))
      Others.insert(&Other.call());
    Others.erase(&Outer.call());

    B.SetInsertPoint(&Outer.call());
    Value *Column = B.CreateURem(C.thread(), B.getInt64(Row));
    stride(Outer, B.CreateUDiv(C.thread(), B.getInt64(Row)),
           GroupThreads / Row);
    for (ForCall Inner : ForCall::allIn(F))
      if (&Inner.iteration() == Nested && !Others.contains(&Inner.call()))
        stride(Inner, Column, Row);
  }

  Clone &C;
  Function &F;
  IRBuilder<> B;
  const bool IsGroup;
};

} // namespace

bool canFormGroup(const Clone &C) {
  auto Loops = ForCall::allIn(C.function());
  Clone Whole(C);
  return C.rank() < GFX_MAX_RANK && !Loops.empty() &&
         hasIndependentIterations(Whole) &&
         all_of(
             Loops,
             [](ForCall Inner) {
               Clone Trial(Inner);
               return !Inner.wantsOffload() && hasIndependentIterations(Trial);
             });
}

void formTeam(Clone &C) {
  TeamFormer(C).run();
  C.flatten();
}

} // namespace gfx
