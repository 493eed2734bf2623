// First moves to memory whatever lives across a barrier, so that the code after
// each barrier can be copied on its own.
#include "passes/common/SplitTeam.h"

#include "passes/common/Divergence.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace gfx {
namespace {

/// Whether \p I may differ between threads that give it the same operands. A
/// plain load may not, since that would take a race.
bool isSource(Instruction &I, ArrayRef<AllocaInst *> Private) {
  if (auto *Local = dyn_cast<AllocaInst>(&I))
    return is_contained(Private, Local);
  if (auto *Call = dyn_cast<CallBase>(&I))
    return teamCallOf(Call) == TeamCall::Thread || isa<InvokeInst>(Call) ||
           !Call->doesNotAccessMemory();
  return I.isAtomic() || I.isVolatile() || I.isEHPad();
}

/// The values that differ between threads, or nothing if some barrier may be
/// reached by only some of them.
std::optional<DenseSet<Value *>> findVarying(Function &F) {
  removeUnreachableBlocks(F);
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  for (Loop *L : to_vector(Loops))
    simplifyLoop(L, &DT, &Loops, nullptr, nullptr, nullptr, false);
  for (Loop *L : Loops)
    formLCSSARecursively(*L, DT, &Loops, nullptr);

  ControlFlow Flow(F);
  ReversePostOrderTraversal<const Function *> Order(&F);
  if (containsIrreducibleCFG<const BasicBlock *>(Order, Flow.LI))
    return std::nullopt;
  SmallVector<AllocaInst *> Private = findPrivateLocals(F);
  SmallVector<const Value *> Sources;
  for (Instruction &I : instructions(F))
    if (isSource(I, Private))
      Sources.push_back(&I);
  Divergence Paths(Sources, Flow);

  DenseSet<Value *> Varying;
  for (Instruction &I : instructions(F)) {
    if (isBarrier(&I) && Paths.isPartial(I.getParent()))
      return std::nullopt;
    if (Paths.varies(&I))
      Varying.insert(&I);
  }
  return Varying;
}

BasicBlock *blockOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)
             : cast<Instruction>(U.getUser())->getParent();
}

/// Where a thread goes on. Those that wait at a join have odd states.
enum State : unsigned { Start = 0, Finished = 1 };

class Splitter {
public:
  Splitter(Function &F, Value *Size, const TeamWorkers &Workers)
      : F(F), Size(Size), Workers(Workers), B(F.getContext()) {}

  SmallVector<AllocaInst *> run() {
    const bool HasBarriers = !findBarriers(F).empty();
    if (HasBarriers)
      Varying = findVarying(F);
    else
      Varying.emplace();
    separateEntry();
    markResumptions();
    if (HasBarriers) {
      recomputeCheapValues();
      moveValuesToMemory();
    }
    cutAtBarriers();
    if (HasBarriers)
      giveEachThreadItsOwn();

    SmallVector<BasicBlock *> Old(make_pointer_range(drop_begin(F)));
    Entry->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Entry);
    Worker = Workers.number(B);
    if (Varying)
      runInStep();
    else
      runInRounds();
    DeleteDeadBlocks(Old);
    Thread->eraseFromParent();
    for (AllocaInst *Local : make_first_range(Arrays))
      Local->eraseFromParent();
    return to_vector(make_second_range(Arrays));
  }

private:
  BasicBlock *newBlock(const Twine &Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  }

  /// Leaves in the entry block what is there once for all threads.
  void separateEntry() {
    BasicBlock *First = &F.getEntryBlock();
    Entry = BasicBlock::Create(F.getContext(), "team", &F, First);
    B.SetInsertPoint(Entry);
    Thread = emitTeamCall(B, TeamCall::Thread);
    Next = B.CreateAlloca(B.getInt32Ty(), nullptr, "state");
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      TeamCall Kind = teamCallOf(&I);
      if (&I == Thread || &I == Next)
        continue;
      if (Kind == TeamCall::Thread)
        I.replaceAllUsesWith(Thread);
      if (Kind == TeamCall::Thread || I.isLifetimeStartOrEnd())
        I.eraseFromParent();
      else if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)))
        I.moveBefore(*Entry, Thread->getIterator());
    }
    for (TeamCall Kind : {TeamCall::Size, TeamCall::Share})
      for (CallInst *Call : findTeamCalls(F, Kind))
        Call->moveBefore(*Entry, Entry->end());
    B.CreateBr(First);
    Resumptions[First] = Start;
  }

  void markResumptions() {
    for (CallInst *Barrier : findBarriers(F)) {
      unsigned Number =
          2 * Resumptions.size() + (teamCallOf(Barrier) == TeamCall::Join);
      Resumptions[Barrier->getParent()->splitBasicBlock(Barrier, "resume")] =
          Number;
      Barrier->eraseFromParent();
    }
  }

  bool livesAcrossBarrier(Instruction &I) const {
    SetVector<BasicBlock *> Live;
    auto Add = [&](BasicBlock *Block) {
      if (Block != I.getParent())
        Live.insert(Block);
    };
    for (Use &U : I.uses())
      Add(blockOf(U));
    for (unsigned Done = 0; Done < Live.size(); ++Done) {
      if (Resumptions.contains(Live[Done]))
        return true;
      for_each(predecessors(Live[Done]), Add);
    }
    return false;
  }

  SmallVector<Instruction *> findCrossing() const {
    SmallVector<Instruction *> Found;
    for (BasicBlock &Block : drop_begin(F))
      for (Instruction &I : Block)
        if (livesAcrossBarrier(I))
          Found.push_back(&I);
    return Found;
  }

  bool isUniform(Value *V) const { return Varying && !Varying->contains(V); }

  /// Lists, operands first, the arithmetic that gives \p V from what needs no
  /// array. Fails if there is more to it than that, or too much.
  bool findRecipe(Value *V, SetVector<Instruction *> &Steps, int &Fuel) const {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || I->getParent() == Entry || isUniform(I) || Steps.contains(I))
      return true;
    --Fuel;
    if (Fuel < 0 ||
        !isa<BinaryOperator, CastInst, GetElementPtrInst, ICmpInst>(I) ||
        !all_of(
            I->operands(),
            [&](Value *Operand) { return findRecipe(Operand, Steps, Fuel); }))
      return false;
    return Steps.insert(I);
  }

  /// An address that is computed again stays contiguous for a vectoriser.
  void recomputeCheapValues() {
    constexpr int MostSteps = 12;
    for (Instruction *I : findCrossing()) {
      SetVector<Instruction *> Steps;
      if (int Fuel = MostSteps; !findRecipe(I, Steps, Fuel) || Steps.empty())
        continue;
      for (Use *Each : to_vector(make_pointer_range(I->uses()))) {
        Use &U = *Each;
        if (U.get() != I || blockOf(U) == I->getParent())
          continue;
        B.SetInsertPoint(isa<PHINode>(U.getUser())
                             ? blockOf(U)->getTerminator()
                             : cast<Instruction>(U.getUser()));
        ValueToValueMapTy Map;
        for (Instruction *Step : Steps) {
          Instruction *Copy = B.Insert(Step->clone());
          RemapInstruction(Copy, Map,
                           RF_IgnoreMissingLocals | RF_NoModuleLevelChanges);
          Map[Step] = Copy;
          if (Varying)
            Varying->insert(Copy);
        }
        if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
          Phi->setIncomingValueForBlock(blockOf(U), Map[I]);
        else
          U.set(Map[I]);
      }
    }
    for (BasicBlock *Block : post_order(&F))
      for (Instruction &I : make_early_inc_range(reverse(*Block)))
        if (Block != Entry && isInstructionTriviallyDead(&I))
          I.eraseFromParent();
  }

  void moveValuesToMemory() {
    for (Instruction *I : findCrossing()) {
      // An array of variable length must outlast its piece.
      if (auto *Save = dyn_cast<IntrinsicInst>(I);
          Save && Save->getIntrinsicID() == Intrinsic::stacksave)
        for (User *Restore : to_vector(I->users()))
          if (isa<IntrinsicInst>(Restore))
            cast<Instruction>(Restore)->eraseFromParent();
      const bool IsCommon = isUniform(I);
      if (AllocaInst *Slot = DemoteRegToStack(*I); Slot && IsCommon)
        Common.insert(Slot);
    }
  }

  void cutAtBarriers() {
    Stopped = newBlock("stopped");
    IRBuilder<>(Stopped).CreateUnreachable();
    for (BasicBlock &Block : drop_begin(F)) {
      Instruction *End = Block.getTerminator();
      auto After = Resumptions.find(Block.getSingleSuccessor());
      if (After == Resumptions.end() && !isa<ReturnInst>(End))
        continue;
      B.SetInsertPoint(End);
      B.CreateStore(
          B.getInt32(After == Resumptions.end() ? Finished : After->second),
          Next);
      B.CreateBr(Stopped);
      End->eraseFromParent();
    }
  }

  void giveEachThreadItsOwn() {
    SmallVector<AllocaInst *> Private = findPrivateLocals(F);
    B.SetInsertPoint(Entry->getTerminator());
    B.SetCurrentDebugLocation({});
    Value *Each =
        Workers.Count == 1
            ? Size
            : B.CreateUDiv(B.CreateAdd(Size, B.getInt64(Workers.Count - 1)),
                           B.getInt64(Workers.Count));
    for (AllocaInst *Local : Private) {
      if (Local->getParent() != Entry || Common.contains(Local) ||
          (Local == Next && Varying))
        continue;
      AllocaInst *All =
          B.CreateAlloca(ArrayType::get(B.getInt8Ty(), totalSize(Local)), Each);
      All->setAlignment(Local->getAlign());
      Arrays[Local] = All;
    }
  }

  /// Emits a loop over this worker's threads. \p Body gets the values that
  /// stand for one thread's, and the block to go to when it stops.
  void
  forEachThread(function_ref<void(ValueToValueMapTy &, BasicBlock *)> Body) {
    BasicBlock *Before = B.GetInsertBlock(), *Head = newBlock("thread"),
               *Latch = newBlock("thread.end"), *After = newBlock("piece.end");
    B.CreateBr(Head);
    B.SetInsertPoint(Head);
    PHINode *Slot = B.CreatePHI(B.getInt64Ty(), 2, "slot");
    auto NumberOf = [&](Value *Which) {
      return Workers.Count == 1
                 ? Which
                 : B.CreateNUWAdd(
                       B.CreateNUWMul(Which, B.getInt64(Workers.Count)),
                       Worker);
    };
    ValueToValueMapTy Own;
    Own[Thread] = NumberOf(Slot);
    for (auto [Local, All] : Arrays)
      Own[Local] = B.CreateInBoundsGEP(All->getAllocatedType(), All, Slot);
    Body(Own, Latch);

    B.SetInsertPoint(Latch);
    Value *Following = B.CreateNUWAdd(Slot, B.getInt64(1));
    B.CreateCondBr(B.CreateICmpULT(NumberOf(Following), Size), Head, After);
    Slot->addIncoming(B.getInt64(0), Before);
    Slot->addIncoming(Following, Latch);
    B.SetInsertPoint(After);
  }

  /// Copies the code from \p Roots on, with \p Exit in place of each stop.
  void copyPiece(ArrayRef<BasicBlock *> Roots, ValueToValueMapTy &Map,
                 BasicBlock *Exit) {
    SetVector<BasicBlock *> Blocks(Roots.begin(), Roots.end());
    SmallVector<BasicBlock *> Copies;
    for (unsigned Done = 0; Done < Blocks.size(); ++Done) {
      for (BasicBlock *To : successors(Blocks[Done]))
        if (To != Stopped)
          Blocks.insert(To);
      Map[Blocks[Done]] =
          Copies.emplace_back(CloneBasicBlock(Blocks[Done], Map, "", &F));
    }
    for (BasicBlock *Copy : Copies)
      for (PHINode &Phi : Copy->phis())
        Phi.removeIncomingValueIf([&](unsigned Edge) {
          return !Blocks.contains(Phi.getIncomingBlock(Edge));
        });
    Map[Stopped] = Exit;
    remapInstructionsInBlocks(Copies, Map);
  }

  /// All threads stop at the same place, so each piece has a plain loop.
  void runInStep() {
    BasicBlock *Choose = newBlock("choose"), *First = newBlock("piece"),
               *Wait = newBlock("wait"), *Done = newBlock("done");
    B.CreateStore(B.getInt32(Start), Next);
    B.CreateBr(Choose);
    B.SetInsertPoint(Done);
    B.CreateRetVoid();
    B.SetInsertPoint(Choose);
    // PoCL may crash if this switch also ends the loop.
    SwitchInst *Choice =
        B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Next), First);
    for (auto [Root, Number] : Resumptions) {
      B.SetInsertPoint(Number == Start ? First : newBlock("piece"));
      if (Number != Start)
        Choice->addCase(B.getInt32(Number), B.GetInsertBlock());
      // Each thread must find these as they were at the barrier.
      SmallVector<Value *> Before;
      for (AllocaInst *Slot : Common)
        Before.push_back(B.CreateLoad(Slot->getAllocatedType(), Slot));
      forEachThread([&, From = Root](ValueToValueMapTy &Own, BasicBlock *Exit) {
        for (auto [Slot, Old] : zip(Common, Before))
          B.CreateStore(Old, Slot);
        copyPiece(From, Own, Exit);
        B.CreateBr(cast<BasicBlock>(Own[From]));
      });
      B.CreateBr(Wait);
    }
    B.SetInsertPoint(Wait);
    if (Resumptions.size() == 1)
      return (void)B.CreateBr(Done);
    Workers.wait(B);
    B.CreateCondBr(B.CreateICmpEQ(B.CreateLoad(B.getInt32Ty(), Next),
                                  B.getInt32(Finished)),
                   Done, Choose);
  }

  void runInRounds() {
    // What the threads have left to do, of which the greatest counts.
    enum Rank : unsigned { Nothing, AtJoin, AtBarrier };
    Type *Word = B.getInt32Ty();
    Value *Highest = B.CreateAlloca(Word);
    B.CreateStore(B.getInt32(AtBarrier), Highest);
    forEachThread([&](ValueToValueMapTy &Own, BasicBlock *Exit) {
      B.CreateStore(B.getInt32(Start), Own[Next]);
      B.CreateBr(Exit);
    });
    BasicBlock *Round = newBlock("round"), *Done = newBlock("done");
    B.CreateBr(Round);
    B.SetInsertPoint(Round);
    Value *JoinsHold =
        B.CreateICmpEQ(B.CreateLoad(Word, Highest), B.getInt32(AtBarrier));
    B.CreateStore(B.getInt32(Nothing), Highest);
    forEachThread([&](ValueToValueMapTy &Own, BasicBlock *Exit) {
      BasicBlock *Note = newBlock("note");
      auto IsOdd = [&](Value *V) { return B.CreateTrunc(V, B.getInt1Ty()); };
      Value *Where = B.CreateLoad(Word, Own[Next]);
      SwitchInst *Choice =
          B.CreateSwitch(B.CreateSelect(B.CreateAnd(IsOdd(Where), JoinsHold),
                                        B.getInt32(Finished), Where),
                         Note);
      copyPiece(to_vector(make_first_range(Resumptions)), Own, Note);
      for (auto [Root, Number] : Resumptions)
        Choice->addCase(B.getInt32(Number), cast<BasicBlock>(Own[Root]));

      B.SetInsertPoint(Note);
      Where = B.CreateLoad(Word, Own[Next]);
      Value *Left = B.CreateSelect(
          B.CreateICmpEQ(Where, B.getInt32(Finished)), B.getInt32(Nothing),
          B.CreateSelect(IsOdd(Where), B.getInt32(AtJoin),
                         B.getInt32(AtBarrier)));
      B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umax, Left,
                                            B.CreateLoad(Word, Highest)),
                    Highest);
      B.CreateBr(Exit);
    });
    Value *OfAll = Workers.greatest(B, B.CreateLoad(Word, Highest));
    B.CreateStore(OfAll, Highest);
    B.CreateCondBr(B.CreateIsNull(OfAll), Done, Round);
    IRBuilder<>(Done).CreateRetVoid();
  }

  Function &F;
  Value *Size;
  const TeamWorkers &Workers;
  IRBuilder<> B;
  std::optional<DenseSet<Value *>> Varying;
  BasicBlock *Entry = nullptr, *Stopped = nullptr;
  Instruction *Thread = nullptr;
  Value *Worker = nullptr;
  /// Holds the State at which a thread has stopped.
  AllocaInst *Next = nullptr;
  /// The first block of each piece, with its State.
  MapVector<BasicBlock *, unsigned> Resumptions;
  /// Variables whose value at a barrier is the same for all threads.
  SetVector<AllocaInst *> Common;
  /// Any other variable, with the array that replaces it.
  MapVector<AllocaInst *, AllocaInst *> Arrays;
};

} // namespace

bool hasUniformBarriers(Function &F) {
  return findBarriers(F).empty() || findVarying(F).has_value();
}

SmallVector<AllocaInst *> splitTeam(Function &F, Value *Size,
                                    const TeamWorkers &Workers) {
  return Splitter(F, Size, Workers).run();
}

} // namespace gfx
