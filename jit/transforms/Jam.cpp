// Runs several iterations in one thread, instruction by instruction: unroll and
// jam. What the iterations have in common is computed once.
//
//   for (k) s += a[i][k] * b[k][j];   =>   for (k) x = a[i][k];
//                                                  s0 += x * b[k][j];
//                                                  s1 += x * b[k][j + 1];
//
// Iterations are independent, so any interleaving is right. A region whose
// branches differ between them becomes a call, which each makes in its turn.
#include "jit/analysis/Variance.h"
#include "jit/kernel/Builder.h"
#include "jit/transforms/Transforms.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/DominanceFrontier.h"
#include "llvm/Analysis/RegionInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"

using namespace llvm;

namespace gfx {

static Function *createLike(Function &Model, const Twine &Name) {
  Function *New =
      Function::Create(Model.getFunctionType(), Function::InternalLinkage, Name,
                       Model.getParent());
  New->addFnAttr(Attribute::AlwaysInline);
  return New;
}

/// A function that does nothing but call \p Body.
static Function *wrapWhole(Function &Body) {
  Function *Wrapper = createLike(Body, "gfx.whole");
  IRBuilder<> B(BasicBlock::Create(Body.getContext(), "", Wrapper));
  B.CreateCall(&Body,
               to_vector_of<Value *>(make_pointer_range(Wrapper->args())));
  B.CreateRetVoid();
  return Wrapper;
}

/// Iterations in lock step each need their own locals at once, and one that
/// waited for a lock that another holds would wait for ever.
static bool canInterleave(Function &Body) {
  constexpr uint64_t MaxLocalBytes = 1024;
  uint64_t LocalBytes = 0;
  for (AllocaInst *Local : collect<AllocaInst>(Body)) {
    std::optional<TypeSize> Size =
        Local->getAllocationSize(Body.getDataLayout());
    if (!Size)
      return false;
    LocalBytes += Size->getFixedValue();
  }
  ControlFlow Flow(Body);
  return LocalBytes <= MaxLocalBytes && isReducible(Flow) &&
         none_of(instructions(Body), [&](Instruction &I) {
           return (I.isAtomic() || I.isVolatile()) && !I.use_empty() &&
                  Flow.LI.getLoopFor(I.getParent());
         });
}

/// Interleaved loads and stores of one accumulator would lose updates. So each
/// iteration has its own, and adds it to the thread's in a single step.
static void separateAccumulator(Argument &Shared, const Reduction &R) {
  Function &F = *Shared.getParent();
  IRBuilder<> B(F.getContext());
  Function *Add = Function::Create(
      FunctionType::get(B.getVoidTy(), {Shared.getType(), R.Element}, false),
      Function::InternalLinkage, "gfx.accumulate", F.getParent());
  Add->addFnAttr(Attribute::AlwaysInline);
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "", Add));
  Value *Total = B.CreateLoad(R.Element, Add->getArg(0));
  B.CreateStore(R.combine(B, Total, Add->getArg(1)), Add->getArg(0));
  B.CreateRetVoid();

  B.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  AllocaInst *Own = emitLocal(B, R.Element);
  Shared.replaceAllUsesWith(Own);
  B.CreateStore(R.identity(), Own);
  for (ReturnInst *Return : collect<ReturnInst>(F)) {
    B.SetInsertPoint(Return);
    B.CreateCall(Add, {&Shared, B.CreateLoad(R.Element, Own)});
  }
}

/// Moves the smallest region around \p Branch into a function of its own.
static bool outlineAround(Instruction &Branch) {
  Function &F = *Branch.getFunction();
  BasicBlock *Block = Branch.getParent()->splitBasicBlock(&Branch);
  ControlFlow Flow(F);
  DominanceFrontier Frontier;
  Frontier.analyze(Flow.DT);
  RegionInfo Regions;
  Regions.recalculate(F, &Flow.DT, &Flow.PDT, &Frontier);
  Region *Around = Regions.getRegionFor(Block);
  if (Around->isTopLevelRegion())
    return false;
  SmallVector<BasicBlock *> Blocks(Around->blocks());
  Function *Outlined =
      CodeExtractor(Blocks).extractCodeRegion(CodeExtractorAnalysisCache(F));
  if (Outlined)
    Outlined->addFnAttr(Attribute::AlwaysInline);
  return Outlined;
}

static bool outlineDivergence(Function &F, unsigned Rank, unsigned Dims) {
  // Each round takes time in proportion to the whole body.
  constexpr unsigned MaxRegions = 64;
  for (unsigned Round = 0; Round < MaxRegions; ++Round) {
    Variance Varies(F, Rank);
    auto Found = find_if(F, [&](BasicBlock &Block) {
      return Varies.of(Block.getTerminator()) & Dims;
    });
    if (Found == F.end())
      return true;
    if (!outlineAround(*Found->getTerminator()))
      break;
  }
  return false;
}

namespace {

/// Copies each instruction once for each distinct value that it has.
class Replicator {
public:
  Replicator(Function &From, ArrayRef<SmallVector<unsigned>> Offsets)
      : From(From), Offsets(Offsets), Varies(From, Offsets.size()),
        To(*createLike(From, "gfx.jammed")), B(From.getContext()) {
    for (const auto &Along : Offsets)
      Instances *= Along.size();
  }

  Function *run() {
    ReversePostOrderTraversal<Function *> Order(&From);
    for (BasicBlock *Block : Order)
      Copies[{Block, 0}] = BasicBlock::Create(B.getContext(), "", &To);
    B.SetInsertPoint(&To.getEntryBlock());
    copyArguments();

    SmallVector<std::pair<Instruction *, unsigned>> Made;
    for (BasicBlock *Block : Order) {
      B.SetInsertPoint(cast<BasicBlock>(Copies[{Block, 0}]));
      for (Instruction &I : *Block)
        for (unsigned Instance : distinctInstances(&I)) {
          Made.emplace_back(B.Insert(I.clone()), Instance);
          Copies[{&I, Instance}] = Made.back().first;
        }
    }
    for (auto [Copy, Instance] : Made)
      connect(*Copy, Instance);
    return &To;
  }

private:
  /// An instance's place in the offsets of one dimension. The last dimension
  /// varies fastest.
  unsigned digit(unsigned Instance, unsigned Dim) const {
    for (const auto &Later : Offsets.drop_front(Dim + 1))
      Instance /= Later.size();
    return Instance % Offsets[Dim].size();
  }

  /// The first instance in which \p V is what it is in \p Instance.
  unsigned representative(const Value *V, unsigned Instance) const {
    unsigned First = 0;
    for (unsigned Dim = 0; Dim < Offsets.size(); ++Dim)
      First = First * Offsets[Dim].size() +
              (Varies.variesAlong(V, Dim) ? digit(Instance, Dim) : 0);
    return First;
  }

  SmallVector<unsigned> distinctInstances(const Value *V) const {
    return to_vector(make_filter_range(seq(Instances), [&](unsigned Instance) {
      return representative(V, Instance) == Instance;
    }));
  }

  void copyArguments() {
    for (auto [Old, New] : zip(From.args(), To.args()))
      for (unsigned Instance : distinctInstances(&Old)) {
        unsigned Dim = Old.getArgNo();
        Copies[{&Old, Instance}] =
            Dim < Offsets.size()
                ? B.CreateAdd(
                      &New, B.getInt64(Offsets[Dim][digit(Instance, Dim)]), "",
                      /*HasNUW=*/true, /*HasNSW=*/true)
                : &New;
      }
  }

  void connect(Instruction &Copy, unsigned Instance) {
    for (Use &Operand : Copy.operands())
      if (Value *Own =
              Copies.lookup({Operand, representative(Operand, Instance)}))
        Operand.set(Own);
    if (auto *Phi = dyn_cast<PHINode>(&Copy))
      for (unsigned Edge = 0; Edge < Phi->getNumIncomingValues(); ++Edge)
        Phi->setIncomingBlock(
            Edge, cast<BasicBlock>(Copies[{Phi->getIncomingBlock(Edge), 0}]));
  }

  Function &From;
  ArrayRef<SmallVector<unsigned>> Offsets;
  Variance Varies;
  Function &To;
  IRBuilder<> B;
  unsigned Instances = 1;
  DenseMap<std::pair<const Value *, unsigned>, Value *> Copies;
};

} // namespace

Function *jamIterations(Kernel &K, ArrayRef<SmallVector<unsigned>> Offsets) {
  unsigned Dims = 0;
  for (auto [Dim, Along] : enumerate(Offsets))
    Dims |= (Along.size() > 1) << Dim;
  if (Dims == 0)
    return K.Body;

  ValueToValueMapTy Unused;
  Function *Copy = CloneFunction(K.Body, Unused);
  for (AssumeInst *Assumption : collect<AssumeInst>(*Copy))
    Assumption->eraseFromParent();
  EliminateUnreachableBlocks(*Copy);
  bool Jams = canInterleave(*Copy);
  for (const auto &[P, R] : K.Reductions)
    if (R.Count == 1 && R.Op != GFX_OP_PRIVATE)
      separateAccumulator(*Copy->getArg(K.Rank + P), R);
    else
      Jams = false;
  if (!Jams || !outlineDivergence(*Copy, K.Rank, Dims)) {
    Copy->eraseFromParent();
    Copy = wrapWhole(*K.Body);
  }
  Function *Jammed = Replicator(*Copy, Offsets).run();
  Copy->eraseFromParent();
  return Jammed;
}

} // namespace gfx
