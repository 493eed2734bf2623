#include "passes/launch/HostVersion.h"
#include "passes/kernel/Prepare.h"
#include "passes/loops/DebugInfo.h"
#include "passes/loops/Outline.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {
namespace {

enum HostArgument { CapturesArg, BeginArg, EndArg, CopiesArg };

/// The loops are a function of their own so that what is known about the
/// captures, above all that nothing aliases a reduction, covers all of them.
Function &declareLoops(Function &Iteration) {
  LLVMContext &Context = Iteration.getContext();
  SmallVector<Type *> Params(2, PointerType::getUnqual(Context));
  append_range(Params, drop_begin(Iteration.getFunctionType()->params()));
  Function &Loops =
      createFunctionLike(Iteration, Params, Iteration.getName() + ".loops");
  for (auto [Old, New] :
       zip(drop_begin(Iteration.args()), drop_begin(Loops.args(), 2))) {
    New.setName(sourceName(Old));
    if (Old.hasNoAliasAttr())
      New.addAttr(Attribute::NoAlias);
  }
  return Loops;
}

Value *loadElement(IRBuilderBase &B, Type *T, Value *Array, unsigned Index) {
  return B.CreateLoad(T, B.CreateConstGEP1_32(T, Array, Index));
}

Function &loopsOf(Function &Host) {
  return *cast<CallInst>(Host.getEntryBlock().getTerminator()->getPrevNode())
              ->getCalledFunction();
}

bool hasOneOtherCaller(const Function &Callee, const Function &Caller) {
  return Callee.hasLocalLinkage() && Callee.hasNUses(2) &&
         !Callee.hasFnAttribute(Attribute::NoInline) &&
         !Callee.hasAddressTaken() && any_of(Callee.users(), [&](auto *Call) {
           return cast<CallBase>(Call)->getFunction() != &Caller;
         });
}

} // namespace

Function &startHostVersion(const ForCall &Loop, Invariants &Invariant,
                           ArrayRef<Variable> Replaced) {
  Function &Iteration = Loop.iteration();
  IRBuilder<> B(Iteration.getContext());
  Function &Host =
      createFunctionLike(Iteration, SmallVector<Type *>(4, B.getPtrTy()),
                         Iteration.getName() + ".host");
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", &Host));
  DebugLoc Loc = describeFunction(Host, Iteration, Loop.place().Line);

  SmallVector<Value *> Captures =
      loadCaptures(B, Loop, Host.getArg(CapturesArg));
  SmallVector<Value *> Arguments(Clone::FirstCapture);
  append_range(Arguments, Captures);
  Evaluator Evaluate(Invariant, B, Arguments);
  for (auto [Index, V] : enumerate(Replaced)) {
    Value *Copy = loadElement(B, B.getPtrTy(), Host.getArg(CopiesArg), Index);
    Captures[cast<Argument>(V.Base)->getArgNo() - Clone::FirstCapture] =
        B.CreatePtrAdd(Copy, B.CreateNeg(Evaluate.get(V.Offset)));
  }

  Captures.insert(Captures.begin(),
                  {Host.getArg(BeginArg), Host.getArg(EndArg)});
  B.SetCurrentDebugLocation(Loc);
  B.CreateCall(&declareLoops(Iteration), Captures);
  B.CreateRetVoid();
  return Host;
}

void finishHostVersion(Function &Host, const ForCall &Loop, unsigned Rank) {
  Function &Loops = loopsOf(Host);
  IRBuilder<> B(BasicBlock::Create(Host.getContext(), "entry", &Loops));
  B.SetCurrentDebugLocation(
      describeFunction(Loops, Loop.iteration(), Loop.place().Line));
  SmallVector<std::pair<Value *, Value *>> Box;
  for (unsigned D = 0; D < Rank; ++D)
    Box.emplace_back(loadElement(B, B.getInt64Ty(), Loops.getArg(0), D),
                     loadElement(B, B.getInt64Ty(), Loops.getArg(1), D));

  SmallVector<Value *> Operands{&Loop.iteration(), Box.front().second};
  append_range(Operands, make_pointer_range(drop_begin(Loops.args(), 2)));
  B.CreateCall(Loop.call().getCalledFunction(), Operands);
  B.CreateRetVoid();

  // Each loop of the nest holds the next one, and no other.
  for (auto [Begin, End] : Box)
    for (ForCall Next : ForCall::allIn(Loops))
      Next.expand(Begin, End);
  for (auto Inner = ForCall::allIn(Loops); !Inner.empty();
       Inner = ForCall::allIn(Loops))
    for (ForCall Serial : Inner)
      Serial.serialize();
  showLinesToGcov(Loops);
}

void separateCallees(Function &Host) {
  SmallVector<Function *> Callers{&loopsOf(Host)};
  while (!Callers.empty()) {
    Function &Caller = *Callers.pop_back_val();
    for (Instruction &I : instructions(Caller)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || !hasOneOtherCaller(*Callee, Caller))
        continue;
      ValueToValueMapTy Map;
      Function *Copy = CloneFunction(Callee, Map);
      Copy->setComdat(nullptr);
      Call->setCalledFunction(Copy);
      Callers.push_back(Copy);
    }
  }
}

} // namespace gfx
