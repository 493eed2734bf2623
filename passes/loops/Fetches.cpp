#include "passes/loops/Fetches.h"
#include "passes/common/Frontend.h"
#include "passes/loops/Marks.h"
#include "passes/support/Imports.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {
namespace {

bool hasOperator(const CallBase &Marker, int Op) {
  auto *Known = dyn_cast<ConstantInt>(Marker.getArgOperand(marker::VariableOp));
  return Known && Known->getSExtValue() == Op;
}

/// What may run before \p End, since the marker that it pairs with.
SmallVector<Instruction *> bracketedBy(CallBase &End) {
  SetVector<Instruction *> Found;
  Found.insert(&End);
  for (unsigned Index = 0; Index < Found.size(); ++Index) {
    Instruction *I = Found[Index];
    if (CallBase *Marker = asCallTo(I, marker::Variable);
        Marker && hasOperator(*Marker, BeginFetchingOp))
      continue;
    if (I->getPrevNode())
      Found.insert(I->getPrevNode());
    else
      for (BasicBlock *Before : predecessors(I->getParent()))
        Found.insert(Before->getTerminator());
  }
  return to_vector(Found);
}

/// Whether it has, or has had, a marked loop or a transfer.
bool launches(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
    return Name.starts_with("gfx.") || is_contained(marker::All, Name);
  });
}

class Fetcher {
public:
  explicit Fetcher(Function &Outermost) : Outermost(Outermost) {}

  void run(SmallVector<Instruction *> Code) {
    Work = std::move(Code);
    while (!Work.empty())
      visit(*Work.pop_back_val());
  }

private:
  /// A scalar variable has one copy, and a callee's own variables are new.
  bool mayBeMapped(Value *Address) const {
    Value *Object = getUnderlyingObject(Address);
    if (auto *Global = dyn_cast<GlobalVariable>(Object))
      return !Global->isConstant() && Global->getValueType()->isAggregateType();
    auto *Local = dyn_cast<AllocaInst>(Object);
    return !Local || (Local->getFunction() == &Outermost &&
                      (Local->isArrayAllocation() ||
                       Local->getAllocatedType()->isAggregateType()));
  }

  static void writeFetch(Instruction &Before, Value *Address, Value *Size) {
    Module &M = *Before.getModule();
    IRBuilder<> B(&Before);
    Value *Null = ConstantPointerNull::get(B.getPtrTy());
    auto Call = [&](StringRef Name, ArrayRef<Value *> Arguments) {
      SmallVector<Type *> Types;
      for (Value *Argument : Arguments)
        Types.push_back(Argument->getType());
      B.CreateCall(M.getOrInsertFunction(
                       Name, FunctionType::get(B.getVoidTy(), Types, false)),
                   Arguments)
          ->setDoesNotThrow();
    };
    Call(marker::Clause,
         {ConstantInt::getSigned(B.getInt32Ty(), FetchClause), B.getInt32(0),
          Null, Address ? Address : Null, B.getInt64(0), B.getInt64(1),
          B.CreateZExt(Size, B.getInt64Ty())});
    Call(marker::Transfer, {Null, B.getInt32(0), B.getInt32(0)});
  }

  void fetch(Instruction &Before, Value *Address, Value *Size) const {
    if (Address->getType()->getPointerAddressSpace() == 0 &&
        mayBeMapped(Address))
      writeFetch(Before, Address, Size);
  }

  void fetch(Instruction &Before, Value *Address, Type *Read) const {
    fetch(Before, Address,
          IRBuilder<>(&Before).getInt64(
              Before.getDataLayout().getTypeStoreSize(Read)));
  }

  Function &fetchingCopy(Function &Callee) {
    std::string Name = (Callee.getName() + ".fetching").str();
    if (Function *Known = Callee.getParent()->getFunction(Name))
      return *Known;
    ValueToValueMapTy Map;
    Function *Copy = CloneFunction(&Callee, Map);
    Copy->setName(Name);
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copy->setComdat(nullptr);
    Copy->removeFnAttr(Attribute::Memory);
    append_range(Work, make_pointer_range(instructions(*Copy)));
    return *Copy;
  }

  /// Without a mark, another file's function reaches device data only through
  /// its arguments.
  bool mayReadDeviceData(CallBase &Call) const {
    Function *Callee = Call.getCalledFunction();
    if (Call.doesNotAccessMemory() || Call.doesNotReturn())
      return false;
    return !Callee || !Callee->isDeclaration() || isImportCall(Call) ||
           any_of(Call.args(), [&](Value *Argument) {
             return Argument->getType()->isPointerTy() && mayBeMapped(Argument);
           });
  }

  void visitCall(CallBase &Call) {
    Function *Callee = Call.getCalledFunction();
    if (Callee &&
        (Callee->isIntrinsic() || is_contained(marker::All, Callee->getName())))
      return;
    for (Use &Argument : Call.args())
      if (Type *Copied = Call.getParamByValType(Argument.getOperandNo()))
        fetch(Call, Argument, Copied);
    if (Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
        !launches(*Callee)) {
      Call.setCalledFunction(&fetchingCopy(*Callee));
      Call.removeFnAttr(Attribute::Memory);
    } else if (mayReadDeviceData(Call)) {
      writeFetch(Call, nullptr, IRBuilder<>(&Call).getInt64(UINT64_MAX));
    }
  }

  void visit(Instruction &I) {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      fetch(I, Load->getPointerOperand(), Load->getType());
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      fetch(I, I.getOperand(0), I.getOperand(1)->getType());
    else if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      fetch(I, Copy->getRawSource(), Copy->getLength());
    else if (auto *Call = dyn_cast<CallBase>(&I))
      visitCall(*Call);
  }

  Function &Outermost;
  SmallVector<Instruction *> Work;
};

} // namespace

void insertFetches(Function &F) {
  SmallVector<CallBase *> Markers = callsTo(F, marker::Variable);
  for (CallBase *Marker : Markers)
    if (hasOperator(*Marker, EndFetchingOp))
      Fetcher(F).run(bracketedBy(*Marker));
  for (CallBase *Marker : Markers)
    if (hasOperator(*Marker, BeginFetchingOp) ||
        hasOperator(*Marker, EndFetchingOp))
      eraseCall(*Marker);
}

} // namespace gfx
