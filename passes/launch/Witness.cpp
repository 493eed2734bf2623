#include "passes/launch/Witness.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Messages.h"
#include "passes/kernel/Prepare.h"
#include "passes/loops/Marks.h"
#include "passes/loops/Outline.h"
#include "passes/variables/Nest.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

/// The clone has no use for its trip count, so that brings the GfxStores.
constexpr unsigned StoresArgument = GFX_MAX_RANK;

void announce(IRBuilderBase &B, Value *Address, Value *Size, bool IsPrivate) {
  Value *Stores = B.CreateIntToPtr(
      B.GetInsertBlock()->getParent()->getArg(StoresArgument), B.getPtrTy());
  auto *Type = FunctionType::get(
      B.getVoidTy(),
      {B.getPtrTy(), B.getPtrTy(), B.getInt64Ty(), B.getInt32Ty()}, false);
  B.CreateCall(Type, B.CreateLoad(B.getPtrTy(), Stores),
               {Stores, Address, B.CreateZExt(Size, B.getInt64Ty()),
                B.getInt32(IsPrivate)});
}

void announcePrivates(Function &F) {
  for (CallBase *Marker : callsTo(F, marker::Variable)) {
    IRBuilder<> B(Marker);
    Value *Base = Marker->getArgOperand(marker::VariableBase);
    auto Bytes = [&](unsigned Operand) {
      return B.CreateMul(Marker->getArgOperand(Operand),
                         Marker->getArgOperand(marker::VariableSize));
    };
    if (match(Marker->getArgOperand(marker::VariableOp),
              m_SpecificInt(GFX_OP_PRIVATE)) &&
        !isLocal(stripSteps(Base))) {
      Value *Address = B.CreatePtrAdd(Base, Bytes(marker::VariableFirst));
      announce(B, Address, Bytes(marker::VariableCount), /*IsPrivate=*/true);
    }
    eraseCall(*Marker);
  }
}

/// A failure only ends the iteration. The next run of the loop reports it.
void dropMessages(Function &F) {
  for (BasicBlock &Block : F)
    for (Instruction &I : make_early_inc_range(Block)) {
      if (!isMessage(I))
        continue;
      if (!cast<CallBase>(I).doesNotReturn()) {
        I.eraseFromParent();
        continue;
      }
      changeToUnreachable(&I);
      Block.getTerminator()->eraseFromParent();
      ReturnInst::Create(F.getContext(), &Block);
      break;
    }
}

} // namespace

Function *buildWitness(const ForCall &Loop) {
  Clone C(Loop);
  Function &Body = C.function();
  C.flatten();
  expandInnerLoops(C);
  stripDebugInfo(Body);
  announcePrivates(Body);
  dropMessages(Body);
  C.simplify();
  if (any_of(instructions(Body), [](Instruction &I) {
        auto *Call = dyn_cast<CallBase>(&I);
        return Call && (Call->isInlineAsm() || ForCall::from(Call) ||
                        asCallTo(Call, "__gfx_allocate") ||
                        (isa<IntrinsicInst>(Call) &&
                         Call->getCalledFunction()->isTargetIntrinsic()));
      }))
    return nullptr;
  IRBuilder<> B(Body.getContext());
  for (const Access &A : findAccesses(Body, Invariants(Body)))
    if (A.Writes && !all_of(A.Roots, isLocal)) {
      B.SetInsertPoint(A.I);
      announce(B, A.Pointer, A.Size, /*IsPrivate=*/false);
    }

  Function &Iteration = Loop.iteration();
  Function &Witness = createFunctionLike(
      Iteration, {B.getPtrTy(), B.getInt64Ty(), B.getPtrTy()},
      Iteration.getName() + ".witness");
  for (auto Dropped : {Attribute::MinSize, Attribute::OptimizeForSize,
                       Attribute::SanitizeAddress, Attribute::SanitizeThread})
    Witness.removeFnAttr(Dropped);
  // It is seldom run, so it is not worth the compiler's time. But it must not
  // need libm for a call that the host version has made an instruction of.
  if (none_of(instructions(Body), [](Instruction &I) {
        return isa<CallBase>(I) && isa<FPMathOperator>(I);
      })) {
    Witness.addFnAttr(Attribute::NoInline);
    Witness.addFnAttr(Attribute::OptimizeNone);
  }
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", &Witness));
  SmallVector<Value *> Arguments(Clone::FirstCapture, Witness.getArg(1));
  Arguments[StoresArgument] =
      B.CreatePtrToInt(Witness.getArg(2), B.getInt64Ty());
  append_range(Arguments, loadCaptures(B, Loop, Witness.getArg(0)));
  CallInst *Call = B.CreateCall(&Body, Arguments);
  B.CreateRetVoid();
  InlineFunctionInfo Info;
  if (InlineFunction(*Call, Info).isSuccess())
    return &Witness;
  Witness.eraseFromParent();
  return nullptr;
}

} // namespace gfx
