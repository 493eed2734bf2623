#include "passes/clone/Endings.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Messages.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/Pointers.h"
#include "passes/loops/Marks.h"
#include "passes/loops/Outline.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr StringLiteral EndingPrefix = "gfx.end";
constexpr StringLiteral ReturnedName = "__gfx_ending_returned";

using Blocks = df_iterator_default_set<BasicBlock *>;

bool isEndingFunction(const Function &F) {
  return !F.isDeclaration() && F.getName().starts_with(EndingPrefix);
}

SmallVector<Value *, 1> objectsOf(Value *Pointer) {
  return findRoots(Pointer, [](Value *) { return false; });
}

Blocks findReturning(Function &F) {
  Blocks Returning;
  for (BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      for ([[maybe_unused]] BasicBlock *Before :
           inverse_depth_first_ext(&Block, Returning))
        ;
  return Returning;
}

/// Whether the path from \p Head does more than print and abort.
bool needsHost(BasicBlock &Head) {
  SmallSetVector<BasicBlock *, 8> Normal;
  Normal.insert(&Head);
  for (unsigned Index = 0; Index < Normal.size(); ++Index) {
    for (Instruction &I : *Normal[Index])
      if (isOpaqueCall(I) &&
          !isMessageFunction(cast<CallBase>(I).getCalledOperand()->getName()))
        return true;
    for (BasicBlock *Next : successors(Normal[Index]))
      if (!Next->isEHPad())
        Normal.insert(Next);
  }
  return false;
}

/// Whether \p Call means the same in a function of its own.
bool canMove(CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return !Call.isInlineAsm();
  StringRef Name = Callee->getName();
  return !Callee->isTargetIntrinsic() && !Name.starts_with("gfx.") &&
         !is_contained(marker::All, Name) && Name != "__gfx_is_reduced" &&
         none_of(Call.args(),
                 [](Value *V) { return V->getType()->isVectorTy(); });
}

/// All that can follow a block with one predecessor.
class Path {
  BasicBlock &First;
  const Blocks &Returning;
  SetVector<BasicBlock *> Inside;
  /// What comes from the iteration, and the variables that start here.
  SetVector<Value *> Inputs;
  SetVector<AllocaInst *> Locals;

  bool startsHere(const AllocaInst &Local) const {
    return isa<Constant>(Local.getArraySize()) &&
           all_of(Local.users(), [&](const User *U) {
             auto *I = cast<Instruction>(U);
             return I->isLifetimeStartOrEnd() ||
                    !Returning.contains(I->getParent());
           });
  }

  bool isOutside(Value *V) const {
    auto *I = dyn_cast<Instruction>(V);
    return I ? !Inside.contains(I->getParent()) : isa<Argument>(V);
  }

  void addOperands(Instruction &I) {
    for (Use &Operand : I.operands()) {
      auto *Phi = dyn_cast<PHINode>(&I);
      if (!isOutside(Operand) ||
          (Phi && !Inside.contains(Phi->getIncomingBlock(Operand))))
        continue;
      if (auto *Local = dyn_cast<AllocaInst>(Operand);
          Local && startsHere(*Local))
        Locals.insert(Local);
      else
        Inputs.insert(Operand);
    }
  }

  /// The analyses must see such a store, as it may make the loop serial.
  bool writesLoopsData(Instruction &I) const {
    bool Writes = false;
    forEachAccess(I, [&](Value *Pointer, Value *, bool, bool Stores) {
      for (Value *Object : objectsOf(Pointer)) {
        auto *Global = dyn_cast<GlobalVariable>(Object);
        Writes |= Stores &&
                  (Global ? !Global->isDeclaration() : Inputs.contains(Object));
      }
    });
    return Writes;
  }

  void copyInto(Function &Ending) {
    IRBuilder<> B(BasicBlock::Create(Ending.getContext(), "entry", &Ending));
    ValueToValueMapTy Map;
    for (AllocaInst *Local : Locals)
      Map[Local] = B.Insert(Local->clone());
    for (auto [Index, Input] : enumerate(Inputs))
      Map[Input] = B.CreateLoad(
          Input->getType(),
          B.CreateConstGEP1_64(B.getInt64Ty(), Ending.getArg(0), Index));
    SmallVector<BasicBlock *> Copies;
    for (BasicBlock *Block : Inside) {
      BasicBlock *Copy = CloneBasicBlock(Block, Map, "", &Ending);
      Map[Block] = Copies.emplace_back(Copy);
      for (PHINode &Phi : Copy->phis())
        Phi.removeIncomingValueIf(
            [&](unsigned At) {
              return !Inside.contains(Phi.getIncomingBlock(At));
            },
            /*DeletePHIIfEmpty=*/false);
    }
    B.CreateBr(Copies.front());
    stripDebugInfo(Ending);
    for (Instruction &I : make_early_inc_range(instructions(Ending)))
      if (I.isLifetimeStartOrEnd())
        I.eraseFromParent();
    remapInstructionsInBlocks(Copies, Map);
  }

public:
  Path(BasicBlock &First, const Blocks &Returning)
      : First(First), Returning(Returning) {
    for (BasicBlock *Block : depth_first(&First))
      Inside.insert(Block);
    for (BasicBlock *Block : Inside)
      for (Instruction &I : *Block)
        if (!I.isLifetimeStartOrEnd())
          addOperands(I);
  }

  bool canOutline() const {
    for (BasicBlock *Block : Inside)
      for (Instruction &I : *Block)
        if ((isa<CallBase>(I) && !canMove(cast<CallBase>(I))) ||
            Block->hasAddressTaken() || writesLoopsData(I))
          return false;
    return Inputs.size() < GFX_MAX_RECORD_VALUES &&
           all_of(
               Inputs,
               [](Value *V) {
                 return fitsInRegister(V->getType()) &&
                        (!V->getType()->isPointerTy() || leadsToHost(V));
               });
  }

  /// Equal paths share a function, whose address takes a kernel's parameter.
  Function &outline(Function &Iteration) {
    Function &Clone = *First.getParent();
    Module &M = *Clone.getParent();
    IRBuilder<> B(M.getContext());
    Function &Ending =
        createFunctionLike(Iteration, B.getPtrTy(), EndingPrefix);
    Ending.removeFnAttr(Attribute::NoUnwind);
    if (Clone.hasPersonalityFn())
      Ending.setPersonalityFn(Clone.getPersonalityFn());
    copyInto(Ending);
    for (BasicBlock &Block : Ending)
      if (isa<UnreachableInst>(Block.getTerminator()))
        IRBuilder<>(Block.getTerminator())
            .CreateCall(M.getOrInsertFunction(ReturnedName, B.getVoidTy()));

    GlobalNumberState Numbers;
    for (Function &Other : M)
      if (&Other != &Ending && isEndingFunction(Other) &&
          FunctionComparator(&Other, &Ending, &Numbers).compare() == 0) {
        Ending.eraseFromParent();
        return Other;
      }
    return Ending;
  }

  /// Messages about the path point to its first call.
  DebugLoc place() const {
    for (BasicBlock *Block : Inside)
      for (Instruction &I : *Block)
        if (isOpaqueCall(I) && I.getDebugLoc())
          return I.getDebugLoc();
    return {};
  }

  void replaceWith(Function &Ending) {
    Instruction *Enter = First.getSinglePredecessor()->getTerminator();
    IRBuilder<> B(Enter);
    B.SetCurrentDebugLocation(place());
    SmallVector<Value *> Values;
    // As integers, they ask nothing of the device.
    for (Value *V : Inputs)
      Values.push_back(
          V->getType()->isFloatingPointTy()
              ? B.CreateBitCast(
                    V, B.getIntNTy(V->getType()->getScalarSizeInBits()))
              : V);
    createEnding(B, Ending, Values);
    changeToUnreachable(Enter);
  }
};

} // namespace

bool outlineEndings(Function &Clone, Function &Iteration) {
  Blocks Returning = findReturning(Clone);
  SmallVector<BasicBlock *> Firsts;
  for (BasicBlock *Head : to_vector(make_pointer_range(Clone))) {
    if (Returning.contains(Head) || Head->isEHPad())
      continue;
    SmallSetVector<BasicBlock *, 4> Forks;
    for (BasicBlock *Before : predecessors(Head))
      if (Returning.contains(Before) &&
          isa<BranchInst, SwitchInst>(Before->getTerminator()))
        Forks.insert(Before);
    if (Forks.empty() || !needsHost(*Head))
      continue;
    BasicBlock *Join = SplitBlockPredecessors(Head, Forks.getArrayRef(), "");
    Firsts.push_back(SplitBlock(Join, Join->getTerminator()));
  }

  bool Changed = false;
  for (BasicBlock *First : Firsts)
    if (Path Rest(*First, Returning); Rest.canOutline()) {
      Rest.replaceWith(Rest.outline(Iteration));
      Changed = true;
    }
  for (BasicBlock *First : Firsts)
    MergeBlockIntoPredecessor(First);
  if (Changed)
    EliminateUnreachableBlocks(Clone);
  return Changed;
}

bool leadsToHost(Value *Pointer) {
  SmallSetVector<Value *, 8> Followed;
  Followed.insert(Pointer);
  for (unsigned Index = 0; Index < Followed.size(); ++Index)
    for (Value *Object : objectsOf(Followed[Index])) {
      if (auto *Load = dyn_cast<LoadInst>(Object))
        Followed.insert(Load->getPointerOperand());
      else if (!isa<Argument, GlobalValue>(Object) &&
               placeholderKind(Object) != Placeholder::Peek &&
               placeholderKind(Object) != Placeholder::Alias)
        return false;
    }
  return true;
}

bool endingUses(CallBase &Ending, Value *Object) {
  auto LeadsThere = [&](Value *V) {
    return V->getType()->isPointerTy() && is_contained(objectsOf(V), Object);
  };
  return any_of(Ending.args(), LeadsThere) ||
         any_of(
             instructions(cast<Function>(Ending.getArgOperand(1))),
             [&](Instruction &I) { return any_of(I.operands(), LeadsThere); });
}

void finishEndings(Module &M) {
  for (Function &F : make_early_inc_range(M))
    if (isEndingFunction(F)) {
      F.removeDeadConstantUsers();
      if (F.use_empty())
        F.eraseFromParent();
    }
  Function *Returned = M.getFunction(ReturnedName);
  if (!Returned)
    return;
  if (none_of(M, isEndingFunction))
    return Returned->eraseFromParent();
  // The optimiser drops the calls, and an older runtime must fail to load.
  appendToUsed(M, new GlobalVariable(
                      M, Returned->getType(), /*isConstant=*/true,
                      GlobalValue::PrivateLinkage, Returned, "gfx.required"));
}

} // namespace gfx
