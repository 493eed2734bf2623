// Builds a GfxHostKernel around the body, and readies it for the vectoriser.
//
//   body(i, j, p, sum)   =>   gfx_kernel(params, begin, end):
//                               sum = *params[1]
//                               for (i = begin[0]; i < end[0]; ++i)
//                                 parallel for (j = begin[1]; j < end[1]; ++j)
//                                   body(i, j, params[0], &sum)
//                               *params[1] = sum
#include "jit/Builder.h"
#include "jit/Stages.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

/// Whether \p I applies the operator of \p R to the running \p Total.
static bool accumulates(const Instruction &I, const Value *Total,
                        const Reduction &R) {
  if (R.Op == GFX_OP_MUL)
    return I.getOpcode() == Instruction::FMul;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
    return I.getOperand(2) == Total;
  return I.getOpcode() == Instruction::FAdd ||
         (I.getOpcode() == Instruction::FSub && I.getOperand(0) == Total);
}

/// Lets the operations on an accumulator be reordered, and no others.
static void allowReordering(Argument &Accumulator, const Reduction &R) {
  if (R.Op != GFX_OP_ADD && R.Op != GFX_OP_MUL)
    return;
  SetVector<Value *> Totals;
  for (User *U : Accumulator.users())
    if (isa<LoadInst>(U))
      Totals.insert(U);
  for (unsigned Next = 0; Next < Totals.size(); ++Next) {
    for (User *U : Totals[Next]->users()) {
      auto *I = cast<Instruction>(U);
      bool Accumulates = accumulates(*I, Totals[Next], R);
      if (Accumulates)
        I->setHasAllowReassoc(true);
      if (Accumulates || isa<PHINode, SelectInst>(I))
        Totals.insert(I);
    }
  }
}

/// Puts the accesses that iterations cannot share into \p Group. Locals and
/// accumulators stay out: every iteration of a box has the same ones.
static void groupAccesses(Kernel &K, MDNode *Group) {
  auto IsIndependent = [&](const Value *Object) {
    const auto *Param = dyn_cast<Argument>(Object);
    return Param ? !K.Reductions.contains(Param->getArgNo() - K.Rank)
                 : isa<GlobalVariable>(Object);
  };
  for (Instruction &I : instructions(*K.Body)) {
    if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() || I.isVolatile())
      continue;
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(getLoadStorePointerOperand(&I), Objects, nullptr, 0);
    MDNode *Groups = I.getMetadata(LLVMContext::MD_access_group);
    if (all_of(Objects, IsIndependent))
      I.setMetadata(LLVMContext::MD_access_group,
                    uniteAccessGroups(Groups, Group));
  }
}

namespace {

class HostLoopBuilder {
public:
  explicit HostLoopBuilder(Kernel &K)
      : K(K), B(K.M->getContext()), Indices(K.Rank) {}

  void run() {
    createEntry(K, B, {B.getPtrTy(), B.getPtrTy(), B.getPtrTy()});
    for (unsigned P = 0; P < K.paramCount(); ++P)
      Params.push_back(fromBits(B, readWord(0, P), K.param(P)->getType()));
    assumeAlignments(K, B, Params);
    for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
      Begins.push_back(readBound(1, Dim));
      Ends.push_back(readBound(2, Dim));
    }

    // A single accumulator works on a copy, which can stay in a register.
    SmallVector<Value *> Originals = Params;
    auto Singles = make_filter_range(K.Reductions, [&](const auto &Entry) {
      return Entry.second.Count == 1 && !K.Known.Lengths.contains(Entry.first);
    });
    for (const auto &[P, R] : Singles) {
      allowReordering(*K.param(P), R);
      Params[P] = emitLocal(B, R.Element);
      B.CreateStore(B.CreateLoad(R.Element, Originals[P]), Params[P]);
    }
    emitNest(K.Map.Order);
    for (const auto &[P, R] : Singles)
      B.CreateStore(B.CreateLoad(R.Element, Params[P]), Originals[P]);
  }

private:
  LoadInst *readWord(unsigned Array, unsigned Index) {
    Type *Word = B.getInt64Ty();
    return B.CreateLoad(Word, B.CreateConstInBoundsGEP1_32(
                                  Word, K.Entry->getArg(Array), Index));
  }

  Value *readBound(unsigned Array, unsigned Dim) {
    Value *Bound = B.CreateTrunc(readWord(Array, Dim), K.indexType());
    if (!K.Known.Small)
      return Bound;
    // This changes no bound, and shows LLVM the range of the index.
    uint64_t Most =
        std::min<uint64_t>(K.Known.count(Dim).value_or(INT32_MAX), INT32_MAX);
    return B.CreateBinaryIntrinsic(Intrinsic::umin, Bound, B.getInt32(Most));
  }

  void emitNest(ArrayRef<unsigned> Dims) {
    if (Dims.empty())
      return (void)emitIteration(K, B, Indices, Params);
    unsigned Dim = Dims.back();
    Instruction *Latch =
        emitLoop(B, Begins[Dim], Ends[Dim], ConstantInt::get(K.indexType(), 1),
                 [&](Value *Index) {
                   Indices[Dim] = Index;
                   emitNest(Dims.drop_back());
                 });
    if (Dims.size() == 1)
      markParallel(*Latch);
  }

  void markParallel(Instruction &Latch) {
    LLVMContext &Context = B.getContext();
    MDNode *Group = MDNode::getDistinct(Context, {});
    groupAccesses(K, Group);
    MDNode *Parallel = MDNode::get(
        Context,
        {MDString::get(Context, "llvm.loop.parallel_accesses"), Group});
    MDNode *Loop = MDNode::getDistinct(Context, {nullptr, Parallel});
    Loop->replaceOperandWith(0, Loop);
    Latch.setMetadata(LLVMContext::MD_loop, Loop);
  }

  Kernel &K;
  IRBuilder<> B;
  SmallVector<Value *> Indices, Begins, Ends, Params;
};

} // namespace

Error buildHostLoops(Kernel &K) {
  HostLoopBuilder(K).run();
  return Error::success();
}

} // namespace gfx
