// The last step before the back end. Atomics become SPIR-V's own instructions,
// and every hint that would need an extension goes.
//
//   atomicrmw add ptr addrspace(1) %p, i32 1   =>   call @__spirv_AtomicIAdd
//   %y = freeze %x                             =>   %x
#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"
#include "jit/spirv/Legalize.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gfx::spirv {

static std::string mangle(Type *Ty, Type *Pointee) {
  if (Ty->isPointerTy()) {
    unsigned Space = Ty->getPointerAddressSpace();
    return (Space ? "PU3AS" + utostr(Space) : "P") + mangle(Pointee, nullptr);
  }
  if (Ty->isFloatingPointTy())
    return Ty->isFloatTy() ? "f" : "d";
  return Ty->isIntegerTy(64) ? "l" : "i";
}

CallInst *callBuiltin(IRBuilder<> &B, const Twine &Name, Type *Result,
                      ArrayRef<Value *> Args) {
  std::string Plain = Name.str();
  std::string Mangled = "_Z" + utostr(Plain.size()) + Plain;
  if (Args.empty())
    Mangled += 'v';
  for (Value *Arg : Args) {
    // A pointer is to a local for a further result, or to an atomic's word.
    auto *Local = dyn_cast<AllocaInst>(Arg);
    Mangled +=
        mangle(Arg->getType(), Local ? Local->getAllocatedType() : Result);
  }
  CallInst *Call = emitCall(B, Mangled, Result, Args);
  Call->setCallingConv(CallingConv::SPIR_FUNC);
  Call->getCalledFunction()->setCallingConv(CallingConv::SPIR_FUNC);
  Call->setDoesNotThrow();
  return Call;
}

static StringRef instructionFor(AtomicRMWInst::BinOp Op) {
  switch (Op) {
  case AtomicRMWInst::Xchg:
    return "Exchange";
  case AtomicRMWInst::Add:
    return "IAdd";
  case AtomicRMWInst::Sub:
    return "ISub";
  case AtomicRMWInst::And:
    return "And";
  case AtomicRMWInst::Or:
    return "Or";
  case AtomicRMWInst::Xor:
    return "Xor";
  case AtomicRMWInst::Min:
    return "SMin";
  case AtomicRMWInst::Max:
    return "SMax";
  case AtomicRMWInst::UMin:
    return "UMin";
  case AtomicRMWInst::UMax:
    return "UMax";
  default:
    llvm_unreachable("lowerAtomics leaves no other operation");
  }
}

static Value *emitAtomic(Instruction &I) {
  IRBuilder<> B(&I);
  Value *Scope = B.getInt32(DeviceScope);
  Value *Order = B.getInt32(Relaxed);
  if (isa<FenceInst>(I))
    return callBuiltin(
        B, "__spirv_MemoryBarrier", B.getVoidTy(),
        {Scope, B.getInt32(SequentiallyConsistent | GlobalMemory)});

  Value *First = I.getOperand(0);
  if (isa<LoadInst>(I))
    return callBuiltin(B, "__spirv_AtomicLoad", I.getType(),
                       {First, Scope, Order});
  Value *Second = I.getOperand(1);
  if (isa<StoreInst>(I))
    return callBuiltin(B, "__spirv_AtomicExchange", First->getType(),
                       {Second, Scope, Order, First});
  if (auto *Modify = dyn_cast<AtomicRMWInst>(&I))
    return callBuiltin(
        B, "__spirv_Atomic" + instructionFor(Modify->getOperation()),
        I.getType(), {First, Scope, Order, Second});

  Value *Old =
      callBuiltin(B, "__spirv_AtomicCompareExchange", Second->getType(),
                  {First, Scope, Order, Order, I.getOperand(2), Second});
  Value *Pair = B.CreateInsertValue(PoisonValue::get(I.getType()), Old, 0);
  return B.CreateInsertValue(Pair, B.CreateICmpEQ(Old, Second), 1);
}

static void dropHints(Instruction &I) {
  I.dropUnknownNonDebugMetadata();
  I.dropPoisonGeneratingFlags();
  if (isa<FPMathOperator>(I))
    I.copyFastMathFlags(FastMathFlags());
  // Zero is one of the values that these may have, and is the same each time.
  for (Use &Operand : I.operands())
    if (isa<UndefValue>(Operand))
      Operand = Constant::getNullValue(Operand->getType());
  if (isa<FreezeInst>(I))
    replace(&I, I.getOperand(0));
}

Error finish(Kernel &K) {
  for (Instruction *I : collect(*K.Entry))
    if (I->isAtomic())
      replace(I, emitAtomic(*I));
  if (Error Failure = runPasses(K, "function(early-cse,adce),globaldce"))
    return Failure;
  for (Instruction *I : collect(*K.Entry))
    dropHints(*I);

  // With no named metadata, the back end sets the mode ContractionOff.
  for (NamedMDNode &Node : make_early_inc_range(K.M->named_metadata()))
    K.M->eraseNamedMetadata(&Node);
  return Error::success();
}

} // namespace gfx::spirv
