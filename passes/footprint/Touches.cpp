#include "passes/footprint/Touches.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace gfx {
namespace {

/// The block from which stores in \p Blocks, all to one address, together cover
/// every path; or null.
BasicBlock *findCommonStart(const SmallPtrSetImpl<BasicBlock *> &Blocks,
                            const FunctionAnalyses &Flow) {
  BasicBlock *Start = *Blocks.begin();
  for (BasicBlock *Block : Blocks)
    Start = Flow.DT.findNearestCommonDominator(Start, Block);
  const DomTreeNode *End = Flow.PDT[Start]->getIDom();
  if (Blocks.contains(Start) || !End || !End->getBlock() ||
      any_of(Blocks,
             [&](BasicBlock *In) {
               return Flow.LI.getLoopFor(In) != Flow.LI.getLoopFor(Start);
             }) ||
      isPotentiallyReachable(Start, End->getBlock(), &Blocks))
    return nullptr;
  return Start;
}

/// The number that \p Address adds to its other terms, if it is of a sane size.
int64_t constantTerm(const SCEV *Address) {
  if (const auto *Evolution = dyn_cast<SCEVAddRecExpr>(Address))
    return constantTerm(Evolution->getStart());
  int64_t Total = 0;
  if (const auto *Sum = dyn_cast<SCEVAddExpr>(Address))
    for (const SCEV *Term : Sum->operands())
      Total += constantTerm(Term);
  else if (const auto *Number = dyn_cast<SCEVConstant>(Address);
           Number && Number->getAPInt().getSignificantBits() <= 40)
    Total = Number->getAPInt().getSExtValue();
  return Total;
}

/// An access, by its distance from others of its kind.
struct Neighbour {
  int64_t Offset;
  const Access *What;
};

void merge(MutableArrayRef<Neighbour> Row, BasicBlock *Block,
           SmallVectorImpl<Touch> &Touches) {
  sort(Row, [](Neighbour A, Neighbour B) {
    return std::tie(A.Offset, A.What) < std::tie(B.Offset, B.What);
  });
  int64_t Begin = 0, End = 0;
  for (const auto &[Index, Next] : enumerate(Row)) {
    const Access &A = *Next.What;
    // Only the ends of what is read matter, so gaps do no harm there.
    if (Index == 0 || (A.Writes && Next.Offset > End)) {
      Touches.push_back({Block, A.Pointer, A.Size, A.Reads, A.Writes});
      Begin = End = Next.Offset;
    }
    End =
        std::max(End, Next.Offset + cast<ConstantInt>(A.Size)->getSExtValue());
    Touches.back().Size =
        ConstantInt::get(Type::getInt64Ty(Block->getContext()), End - Begin);
  }
}

} // namespace

SmallVector<Touch> gatherTouches(ArrayRef<Access> Accesses,
                                 FunctionAnalyses &Flow) {
  ScalarEvolution &SE = Flow.SE;
  using Target = std::pair<const SCEV *, Value *>;
  auto TargetOf = [&](const Access &A) {
    return Target(SE.getSCEV(A.Pointer), A.Size);
  };
  DenseMap<Target, SmallPtrSet<BasicBlock *, 2>> Twins;
  for (const Access &A : Accesses)
    if (A.Writes)
      Twins[TargetOf(A)].insert(A.I->getParent());
  DenseMap<Target, BasicBlock *> Homes;
  for (const auto &[Stored, Blocks] : Twins)
    Homes[Stored] = Blocks.size() > 1 ? findCommonStart(Blocks, Flow) : nullptr;

  SmallVector<Touch> Touches;
  // By block, by the address without its constant, and by direction.
  MapVector<std::tuple<BasicBlock *, const SCEV *, unsigned>,
            SmallVector<Neighbour>>
      Rows;
  for (const Access &A : Accesses) {
    BasicBlock *Home = A.Writes ? Homes.lookup(TargetOf(A)) : nullptr;
    BasicBlock *Block = Home ? Home : A.I->getParent();
    auto *Size = dyn_cast<ConstantInt>(A.Size);
    if (!Size || !Size->getValue().isIntN(48)) {
      Touches.push_back({Block, A.Pointer, A.Size, A.Reads, A.Writes});
      continue;
    }
    const SCEV *Address = SE.getSCEV(A.Pointer);
    int64_t Offset = constantTerm(Address);
    const SCEV *Rest = SE.getAddExpr(
        Address, SE.getConstant(APInt(64, -Offset, /*isSigned=*/true)));
    Rows[{Block, Rest, 2U * A.Reads + A.Writes}].push_back({Offset, &A});
  }
  for (auto &[Kind, Row] : Rows)
    merge(Row, std::get<BasicBlock *>(Kind), Touches);
  return Touches;
}

} // namespace gfx
