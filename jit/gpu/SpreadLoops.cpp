// Has a cluster of adjacent threads run one iteration together.
//
//   for (j = 0; j < n; ++j)          for (j = place; j < n; j += size)
//     s += a[i][j] * x[j];      =>     s += a[i][j] * x[j];
//   y[i] = s;                        s = the sum of every thread's s;
//                                    if (place == 0) y[i] = s;
//
// Outside the spread loops all threads compute the same, and the first one
// makes the stores. A cluster too large for shuffles is a whole group.
#include "jit/analysis/Dependence.h"
#include "jit/analysis/Linear.h"
#include "jit/analysis/Locals.h"
#include "jit/analysis/Variance.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "passes/common/Users.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

/// Whether each thread keeps its own copy of \p Object up to date, and so can
/// read it or branch on it. A sum cannot be kept so: every copy would count.
static bool isReplicated(const Value *Object, const Kernel &K) {
  const auto *Param = dyn_cast<Argument>(Object);
  if (!Param)
    return isa<AllocaInst>(Object);
  auto Found = K.Reductions.find(Param->getArgNo() - K.Rank);
  return Found != K.Reductions.end() &&
         !is_contained({GFX_OP_ADD, GFX_OP_MUL, GFX_OP_XOR}, Found->second.Op);
}

static bool isLocalStore(const Instruction &I, const Kernel &K) {
  return isa<StoreInst>(I) && all_of(objectsOf(I), [&](const Value *Object) {
           return isReplicated(Object, K);
         });
}

/// Whether it is enough for one thread to write through \p Pointer.
static bool isCommon(const Value *Pointer, const Kernel &K) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  return all_of(Objects, [&](const Value *Object) {
    return isa<Argument>(Object) && !isReplicated(Object, K);
  });
}

bool canSpread(const InnerLoop &Loop, const Kernel &K,
               const ControlFlow &Flow) {
  SmallPtrSet<Value *, 4> Results;
  for (PHINode *Phi : Loop.carried()) {
    if (!carriedReduction(*Phi, Loop))
      return false;
    Results.insert(Phi->getIncomingValueForBlock(Loop.L->getLoopLatch()));
  }
  return hasIndependentMemory(Loop, K, Flow) &&
         all_of(Loop.L->getExitBlock()->phis(), [&](PHINode &Phi) {
           return Results.contains(Phi.getIncomingValue(0));
         });
}

/// Whether another iteration may write what \p Load reads, as it may a flag.
static bool mayReadFlag(LoadInst &Load, const Kernel &K) {
  std::optional<Access> A = Access::of(Load, K);
  if (A && all_of(seq(K.Rank),
                  [&](unsigned Dim) { return A->strideAlong(K, Dim) != 0; }))
    return false;
  return any_of(objectsOf(Load), [&](const Value *Object) {
    const auto *Param = dyn_cast<Argument>(Object);
    return Param && !Param->onlyReadsMemory() &&
           !K.Reductions.contains(Param->getArgNo() - K.Rank);
  });
}

static bool isIn(ArrayRef<InnerLoop> Loops, const Instruction *I) {
  return any_of(Loops,
                [&](const InnerLoop &Loop) { return Loop.L->contains(I); });
}

/// Whether threads may read a flag at different times, and so part ways before
/// a barrier. There is none inside a spread loop.
static bool mayPart(ArrayRef<InnerLoop> Spread, const Kernel &K) {
  SetVector<Instruction *> Unsure;
  for (LoadInst *Load : collect<LoadInst>(*K.Body))
    if (!isIn(Spread, Load) && mayReadFlag(*Load, K))
      Unsure.insert(Load);
  addAllUsers(Unsure);
  return any_of(Unsure, [&](Instruction *I) {
    return I->isTerminator() || isLocalStore(*I, K);
  });
}

/// Whether every thread of a group comes to the same exchanges in the same
/// order, unless it has no iteration and ends at once.
static bool clustersKeepStep(ArrayRef<InnerLoop> Spread, const Kernel &K) {
  if (K.Map.Strided || !K.Reductions.empty() || !K.Map.Private.empty())
    return false;
  const Variance Varies(*K.Body, K.Rank);
  SetVector<Instruction *> Results;
  for (const InnerLoop &Loop : Spread)
    for (PHINode &Result : Loop.L->getExitBlock()->phis())
      Results.insert(&Result);
  addAllUsers(Results);
  auto IsCommon = [&](Value *V) {
    return !Varies.of(V) && !Results.contains(dyn_cast<Instruction>(V));
  };
  return all_of(
             Spread,
             [&](const InnerLoop &Loop) { return IsCommon(Loop.trips()); }) &&
         all_of(*K.Body, [&](BasicBlock &Block) {
           Instruction *End = Block.getTerminator();
           return isIn(Spread, End) || all_of(End->operand_values(), IsCommon);
         });
}

bool canRunAsCluster(ArrayRef<InnerLoop> Spread, const Kernel &K) {
  return !mayPart(Spread, K) &&
         all_of(instructions(*K.Body), [&](Instruction &I) {
           if (isa<StoreInst>(I))
             return isLocalStore(I, K) || isCommon(I.getOperand(1), K);
           if (auto *Call = dyn_cast<IntrinsicInst>(&I);
               Call && Call->isAssumeLikeIntrinsic())
             return true;
           return !I.mayHaveSideEffects() ||
                  (isa<AtomicRMWInst>(I) && I.use_empty() &&
                   isCommon(I.getOperand(0), K));
         });
}

namespace {

class Cluster {
public:
  Cluster(Kernel &K, const GpuTarget &Gpu, bool InStep)
      : K(K), Gpu(Gpu), Size(K.Map.ClusterSize),
        Shuffled(std::min(Size, Gpu.subGroupSize())),
        Meeting(InStep ? Gpu.subGroupSize() : Shuffled),
        B(&*K.Body->getEntryBlock().getFirstNonPHIOrDbgOrAlloca()),
        Place(B.CreateAnd(Gpu.threadId(B), Size - 1, "place")) {}

  void spread(const InnerLoop &Loop, bool Writes) {
    BasicBlock *Before = Loop.L->getLoopPreheader();
    BasicBlock *Exit = Loop.L->getExitBlock();
    B.SetInsertPoint(Before->getTerminator());
    if (Writes)
      synchronize();
    SmallVector<Share> Shares = startShares(Loop);
    Value *Works = strideIndex(Loop);

    // A thread with no trips goes straight to where the shares are combined.
    BasicBlock *Enter = Before->splitBasicBlock(Before->getTerminator());
    BasicBlock *Meet = Exit->splitBasicBlock(Exit->getFirstNonPHIIt(), "meet");
    Before->getTerminator()->eraseFromParent();
    BranchInst::Create(Enter, Meet, Works, Before);
    for (const Share &Part : Shares)
      combine(Part, Before, Exit, Meet);
    B.SetInsertPoint(Meet->getFirstInsertionPt());
    if (Writes)
      synchronize();
  }

  void spreadKeepingOrder(const InnerLoop &Loop, Recurrence Chain, bool Relays,
                          bool Writes) {
    BasicBlock *Exit = Loop.L->getExitBlock();
    B.SetInsertPoint(Loop.L->getLoopPreheader()->getTerminator());
    if (Writes)
      synchronize();
    spreadInOrder(Loop, std::move(Chain), Relays, Gpu, Place, Size, Meeting);
    B.SetInsertPoint(Exit->getFirstInsertionPt());
    if (Writes)
      synchronize();
  }

  void share(AllocaInst &Local) {
    B.SetInsertPoint(cast<Instruction>(Place)->getNextNode());
    moveToGroupMemory(Local, Gpu, K.Map.groupSize() / Size,
                      B.CreateLShr(Gpu.threadId(B), Log2_32(Size)));
  }

  void leaveToFirstThread(Instruction &Effect, bool OthersRead) {
    B.SetInsertPoint(&Effect);
    if (OthersRead)
      synchronize();
    B.SetInsertPoint(Effect.getNextNode());
    emitIf(B, B.CreateIsNull(Place),
           [&] { Effect.moveBefore(*B.GetInsertBlock(), B.GetInsertPoint()); });
    if (OthersRead)
      synchronize();
  }

private:
  /// One thread's part of a reduction.
  struct Share {
    Reduction Kind;
    Value *Start;
    Value *Last;
    /// For an extreme whose zeros differ, the number of the last trip that
    /// changed it. Trips count from 1.
    Value *Found;
  };

  SmallVector<Share> startShares(const InnerLoop &Loop) {
    SmallVector<Share> Shares;
    for (PHINode *Phi : Loop.carried()) {
      Reduction Kind = *carriedReduction(*Phi, Loop);
      int Entry = Phi->getBasicBlockIndex(Loop.L->getLoopPreheader());
      Value *Start = B.CreateSelect(
          B.CreateIsNull(Place), Phi->getIncomingValue(Entry), Kind.identity());
      Phi->setIncomingValue(Entry, Start);
      Value *Last = Phi->getIncomingValue(1 - Entry);
      bool HasTies = Kind.Element->isFloatingPointTy() &&
                     (Kind.Op == GFX_OP_MIN || Kind.Op == GFX_OP_MAX) &&
                     showsSignOfZero(*Phi);
      Shares.push_back({Kind, Start, Last,
                        HasTies ? noteChanges(Phi, Last, Loop) : nullptr});
      dropOverflowFlags(*Phi, *Loop.L);
    }
    return Shares;
  }

  static Value *noteChanges(Value *Old, Value *New, const InnerLoop &Loop) {
    IRBuilder<> B(&Loop.L->getHeader()->front());
    PHINode *Before = B.CreatePHI(Loop.Index->getType(), 2, "found");
    B.SetInsertPoint(Loop.L->getLoopLatch()->getTerminator());
    Value *After = B.CreateSelect(B.CreateFCmpONE(Old, New),
                                  Loop.Test->getOperand(0), Before);
    Before->addIncoming(Constant::getNullValue(Before->getType()),
                        Loop.L->getLoopPreheader());
    Before->addIncoming(After, Loop.L->getLoopLatch());
    return After;
  }

  /// A partial sum may overflow where the whole does not.
  static void dropOverflowFlags(PHINode &Phi, const Loop &L) {
    SmallSetVector<Instruction *, 8> Chain;
    Chain.insert(&Phi);
    for (unsigned Next = 0; Next < Chain.size(); ++Next) {
      Chain[Next]->dropPoisonGeneratingAnnotations();
      for (User *U : Chain[Next]->users())
        if (L.contains(cast<Instruction>(U)))
          Chain.insert(cast<Instruction>(U));
    }
  }

  /// Returns whether this thread has any trips.
  Value *strideIndex(const InnerLoop &Loop) {
    Type *Ty = Loop.Index->getType();
    Value *First = B.CreateZExt(Place, Ty), *One = ConstantInt::get(Ty, 1);
    Value *Works = B.CreateICmpULT(First, Loop.trips());
    Value *Beyond = B.CreateSub(B.CreateSub(Loop.trips(), One), First);
    Loop.Test->setOperand(
        1, B.CreateAdd(B.CreateLShr(Beyond, Log2_32(Size)), One));

    auto *Next = cast<Instruction>(Loop.Test->getOperand(0));
    auto *Count = Next->clone();
    Count->insertBefore(Next->getIterator());
    Loop.Test->setOperand(0, Count);
    Loop.Index->setIncomingValueForBlock(Loop.L->getLoopLatch(), Count);
    B.SetInsertPoint(Loop.L->getHeader()->getFirstInsertionPt());
    Value *Scaled = B.CreateNUWMul(Loop.Index, ConstantInt::get(Ty, Size));
    Loop.Index->replaceUsesWithIf(B.CreateNUWAdd(Scaled, First), [&](Use &U) {
      return U.getUser() != Scaled && U.getUser() != Count;
    });
    return Works;
  }

  void combine(const Share &Part, BasicBlock *Idle, BasicBlock *Exit,
               BasicBlock *Meet) {
    for (PHINode &Result : Exit->phis()) {
      if (Result.getIncomingValue(0) != Part.Last)
        continue;
      B.SetInsertPoint(Meet->begin());
      PHINode *Own = B.CreatePHI(Result.getType(), 2);
      PHINode *Found = nullptr;
      if (Part.Found) {
        Found = B.CreatePHI(Part.Found->getType(), 2);
        Found->addIncoming(Part.Found, Exit);
        Found->addIncoming(Constant::getNullValue(Found->getType()), Idle);
      }
      B.SetInsertPoint(Meet->getFirstInsertionPt());
      Value *Total = combineAll(Part.Kind, Own);
      if (Found)
        Total = keepFirstZero(Total, Own, Found);
      Result.replaceAllUsesWith(Total);
      Own->addIncoming(&Result, Exit);
      Own->addIncoming(Part.Start, Idle);
    }
  }

  Value *combineAll(const Reduction &Kind, Value *Total) {
    for (unsigned Distance = Shuffled / 2; Distance > 0; Distance /= 2)
      Total = combineWithPartner(Kind, Total, Distance);
    return Shuffled < Size ? combineInMemory(Kind, Total) : Total;
  }

  /// An extreme of zero has the sign of the zero that the earliest trip found.
  Value *keepFirstZero(Value *Total, Value *Own, Value *Found) {
    Type *Ty = Own->getType(), *Word = B.getInt64Ty();
    Reduction Earliest = {GFX_OP_MIN, Word, /*Signed=*/false, 1};
    Value *Zero = ConstantFP::getZero(Ty);
    Value *Sign =
        B.CreateLShr(toBits(B, Own, Word), Ty->getScalarSizeInBits() - 1);
    Value *Key = B.CreateOr(B.CreateShl(B.CreateZExt(Found, Word), 1), Sign);
    Key = B.CreateSelect(B.CreateFCmpOEQ(Own, Zero), Key, Earliest.identity());
    Value *First = B.CreateShl(B.CreateAnd(combineAll(Earliest, Key), 1),
                               Ty->getScalarSizeInBits() - 1);
    Value *Signed = fromBits(B, First, Ty);
    return B.CreateSelect(B.CreateFCmpOEQ(Total, Zero), Signed, Total);
  }

  /// Both partners must get the same bits, even from zeros and NaNs.
  Value *combineWithPartner(const Reduction &Kind, Value *Own,
                            unsigned Distance) {
    Value *Other = Gpu.exchange(B, Own, Distance, Meeting);
    if (Own->getType()->isIntegerTy() || Kind.Op == GFX_OP_ADD ||
        Kind.Op == GFX_OP_MUL)
      return Kind.combine(B, Own, Other);
    Value *IsLower = B.CreateIsNull(B.CreateAnd(Place, Distance));
    Value *Lower = B.CreateSelect(IsLower, Own, Other);
    return Kind.combine(B, Lower, B.CreateSelect(IsLower, Other, Own));
  }

  Value *combineInMemory(const Reduction &Kind, Value *Own) {
    unsigned Slots = Size / Shuffled;
    if (!Memory)
      Memory = Gpu.groupMemory(*K.M, Slots * sizeof(uint64_t));
    auto Slot = [&](Value *Number) {
      return B.CreateInBoundsGEP(B.getInt64Ty(), Memory, Number);
    };
    B.CreateStore(Own, Slot(B.CreateLShr(Place, Log2_32(Shuffled))));
    Gpu.barrier(B);
    Value *Total = B.CreateLoad(Kind.Element, Memory);
    for (unsigned Next = 1; Next < Slots; ++Next)
      Total = Kind.combine(B, Total,
                           B.CreateLoad(Kind.Element, Slot(B.getInt32(Next))));
    Gpu.barrier(B);
    return Total;
  }

  void synchronize() { Gpu.synchronizeCluster(B, std::max(Size, Meeting)); }

  Kernel &K;
  const GpuTarget &Gpu;
  unsigned Size;
  unsigned Shuffled; ///< How many of them combine without memory.
  /// How many make each exchange together. A whole sub-group is much faster.
  unsigned Meeting;
  IRBuilder<> B;
  Value *Place;
  Value *Memory = nullptr;
};

} // namespace

Error spreadLoops(Kernel &K, const GpuTarget &Gpu) {
  if (K.Map.Kind != PlanKind::Cluster)
    return Error::success();
  ControlFlow Flow(*K.Body);
  SmallVector<InnerLoop> Spread;
  SmallVector<std::optional<Recurrence>> Chains;
  for (const InnerLoop &Loop : innerLoops(Flow))
    if (is_contained(K.Map.Spread, Loop.Index)) {
      Spread.push_back(Loop);
      Chains.push_back(Recurrence::find(Loop, Flow));
    }
  Cluster Threads(K, Gpu, clustersKeepStep(Spread, K));
  for (AllocaInst *Local : findWrittenLocals(Spread))
    Threads.share(*Local);

  // Threads wait for one another only if one may read or overwrite what another
  // wrote: by a second store, or by the same one when its loop runs again.
  bool Communicates = any_of(collect<LoadInst>(*K.Body), [&](LoadInst *Load) {
    return !Load->hasMetadata(LLVMContext::MD_invariant_load);
  });
  SmallVector<Instruction *> Effects;
  for (Instruction &I : instructions(*K.Body))
    if (isa<StoreInst, AtomicRMWInst>(I) && !isLocalStore(I, K))
      Effects.push_back(&I);
  Communicates |= Effects.size() > 1;

  SmallVector<bool> Writes;
  for (const InnerLoop &Loop : Spread) {
    auto IsInside = [&](Instruction *I) { return Loop.L->contains(I); };
    Writes.push_back((Communicates || !Loop.L->isOutermost()) &&
                     any_of(Effects, IsInside));
    erase_if(Effects, IsInside);
  }
  for (auto [Loop, Planned, Chain, Waits] :
       zip(Spread, K.Map.SpreadLoops, Chains, Writes))
    if (Planned.How == Plan::Carry::Freely)
      Threads.spread(Loop, Waits);
    else
      Threads.spreadKeepingOrder(Loop, *Chain,
                                 Planned.How == Plan::Carry::Relayed, Waits);
  for (Instruction *Effect : Effects)
    Threads.leaveToFirstThread(*Effect, Communicates);
  return Error::success();
}

} // namespace gfx
