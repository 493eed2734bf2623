#include "passes/clone/Invariants.h"
#include "passes/clone/Clone.h"
#include "passes/clone/Placeholders.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {
namespace {

/// Whether \p I gives the same bits wherever and whenever it is computed.
bool isPure(Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return Call->hasFnAttr(Attribute::Speculatable) &&
           Call->doesNotAccessMemory() && !isa<FPMathOperator>(Call) &&
           Call->getIntrinsicID() != Intrinsic::threadlocal_address;
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, FreezeInst, ExtractValueInst>(I) ||
         placeholderKind(&I) != Placeholder::None;
}

/// A divisor that cannot trap, and is the same whenever the old one would not.
Value *safeDivisor(IRBuilderBase &B, Instruction &Division) {
  Value *Divisor = Division.getOperand(1);
  Type *T = Divisor->getType();
  auto *Known = dyn_cast<ConstantInt>(Divisor);
  if (Known && !Known->isZero() && !Known->isMinusOne())
    return Divisor;
  Value *Traps = B.CreateIsNull(Divisor);
  if (Division.getOpcode() == Instruction::SDiv ||
      Division.getOpcode() == Instruction::SRem) {
    Value *Least =
        ConstantInt::get(T, APInt::getSignedMinValue(T->getScalarSizeInBits()));
    Traps = B.CreateOr(
        Traps,
        B.CreateAnd(B.CreateICmpEQ(Division.getOperand(0), Least),
                    B.CreateICmpEQ(Divisor, Constant::getAllOnesValue(T))));
  }
  return B.CreateSelect(Traps, ConstantInt::get(T, 1), Divisor);
}

/// LLVM numbers equal names, and messages show a name up to its first dot.
std::string nameLike(const Instruction &I) {
  return isUsersName(I) ? sourceName(I) + ".ahead" : I.getName().str();
}

} // namespace

Invariants::Invariants(Function &F) : DT(F) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (computeFor(I))
        Known.insert(&I);
}

bool Invariants::computeFor(Instruction &I) const {
  if (!all_of(I.operands(), [&](Value *V) { return contains(V); }))
    return false;
  if (!isa<PHINode>(I))
    return isPure(I);
  return decideReaching(*I.getParent(),
                        *DT[I.getParent()]->getIDom()->getBlock());
}

bool Invariants::contains(const Value *V) const {
  if (auto *Arg = dyn_cast<Argument>(V))
    return !Clone::isIndex(*Arg);
  if (auto *Fixed = dyn_cast<Constant>(V))
    return !Fixed->isThreadDependent();
  return Known.contains(V);
}

bool Invariants::decideReaching(BasicBlock &Block, BasicBlock &Top) const {
  SetVector<BasicBlock *> Between;
  Between.insert(&Block);
  for (unsigned Index = 0; Index < Between.size(); ++Index) {
    if (Between[Index] == &Top)
      continue;
    for (BasicBlock *Before : predecessors(Between[Index])) {
      auto *Branch = dyn_cast<BranchInst>(Before->getTerminator());
      if (!Branch || DT.dominates(Between[Index], Before) ||
          (Branch->isConditional() && !contains(Branch->getCondition())))
        return false;
      Between.insert(Before);
    }
  }
  return true;
}

Value *Evaluator::get(Value *V) {
  if (auto *Arg = dyn_cast<Argument>(V); Arg && !Arguments.empty())
    return Arguments[Arg->getArgNo()];
  auto *I = dyn_cast<Instruction>(V);
  if (!I || I->getParent() == B.GetInsertBlock())
    return V;
  if (Value *Done = Values.lookup(V))
    return Done;
  auto *Phi = dyn_cast<PHINode>(I);
  Value *Result = Phi ? choose(*Phi) : copy(*I);
  Invariant.insert(Result);
  return Values[V] = Result;
}

Value *Evaluator::copy(Instruction &I) {
  if (placeholderKind(&I) == Placeholder::Peek) {
    CallInst *Peek = getOrCreatePeek(B, I.getType(), get(I.getOperand(0)),
                                     constantOperand(&I, 1), I.getName());
    Peek->setAttributes(cast<CallInst>(I).getAttributes());
    return Peek;
  }
  Instruction *New = I.clone();
  for (Use &Operand : New->operands())
    Operand.set(get(Operand));
  if (New->isIntDivRem())
    New->setOperand(1, safeDivisor(B, *New));
  New->dropUBImplyingAttrsAndUnknownMetadata();
  // Outside the clone, the value is used even where the loop would not use it.
  if (!Arguments.empty()) {
    New->dropPoisonGeneratingAnnotations();
    New->setDebugLoc({});
  }
  return share(B.Insert(New, nameLike(I)));
}

/// \p New, or an equal instruction before it, in which case New is erased.
Value *Evaluator::share(Value *New) {
  auto *I = dyn_cast<Instruction>(New);
  if (!I || !I->use_empty() || I->getParent() != B.GetInsertBlock() ||
      Invariant.contains(I))
    return New;
  for (Instruction &Earlier :
       make_range(I->getParent()->begin(), I->getIterator()))
    if (Earlier.isIdenticalToWhenDefined(I)) {
      Earlier.andIRFlags(I);
      I->eraseFromParent();
      return &Earlier;
    }
  return New;
}

Value *Evaluator::choose(PHINode &Phi) {
  BasicBlock &Block = *Phi.getParent();
  BasicBlock &Top = *Invariant.dominators()[&Block]->getIDom()->getBlock();
  Value *Result = get(Phi.getIncomingValue(0));
  for (unsigned Index = 1; Index < Phi.getNumIncomingValues(); ++Index) {
    Value *Taken = takes(*Phi.getIncomingBlock(Index), Block, Top);
    Value *Incoming = get(Phi.getIncomingValue(Index));
    Result = share(B.CreateSelect(Taken, Incoming, Result, nameLike(Phi)));
  }
  return Result;
}

Value *Evaluator::takes(BasicBlock &From, BasicBlock &To, BasicBlock &Top) {
  Value *Reached = reaches(From, Top);
  auto *Branch = cast<BranchInst>(From.getTerminator());
  if (all_equal(successors(Branch)))
    return Reached;
  Value *Condition = get(Branch->getCondition());
  if (Branch->getSuccessor(0) != &To)
    Condition = share(B.CreateNot(Condition));
  return &From == &Top ? Condition
                       : share(B.CreateLogicalAnd(Reached, Condition));
}

Value *Evaluator::reaches(BasicBlock &Block, BasicBlock &Top) {
  if (&Block == &Top)
    return B.getTrue();
  if (Value *Done = Conditions.lookup({&Block, &Top}))
    return Done;
  Value *Result = nullptr;
  for (BasicBlock *Before : predecessors(&Block)) {
    Value *Taken = takes(*Before, Block, Top);
    Result = Result ? share(B.CreateLogicalOr(Result, Taken)) : Taken;
  }
  Invariant.insert(Result);
  return Conditions[{&Block, &Top}] = Result;
}

} // namespace gfx
