// The parts of a target that are the same for all, or for all GPUs.
#include "jit/kernel/Target.h"
#include "jit/kernel/BackEnd.h"
#include "jit/kernel/Builder.h"
#include "passes/common/Compat.h"

using namespace llvm;

namespace gfx {

void Target::adoptLayout(Module &M) const {
  M.setTargetTriple(compat::triple(Machine->getTargetTriple().str()));
  M.setDataLayout(Machine->createDataLayout());
}

Expected<std::string> Target::write(Module &M) const {
  SmallString<0> Code;
  raw_svector_ostream Stream(Code);
  BackEndPasses Passes(M);
  if (Machine->addPassesToEmitFile(Passes, Stream, nullptr, fileType()))
    return refuse("this LLVM cannot write code for the target");
  Passes.run(M);
  return Code.str().str();
}

Constant *GpuTarget::groupMemory(Module &M, uint64_t Bytes) const {
  Type *Ty = ArrayType::get(Type::getInt8Ty(M.getContext()), Bytes);
  // PoCL gives each group its own copy only if the name starts like this.
  auto *Memory = new GlobalVariable(
      M, Ty, /*isConstant=*/false, GlobalValue::InternalLinkage,
      UndefValue::get(Ty), GFX_KERNEL_NAME ".memory", nullptr,
      GlobalValue::NotThreadLocal, GroupSpace);
  Memory->setAlignment(Align(16));
  return Memory;
}

Value *GpuTarget::exchange(IRBuilder<> &B, Value *V, unsigned Distance,
                           unsigned ClusterSize) const {
  Value *Bits = toBits(B, V, B.getInt64Ty());
  Value *Result = B.getInt64(0);
  for (unsigned At = 0; At < V->getType()->getScalarSizeInBits(); At += 32) {
    Value *Word = B.CreateTrunc(B.CreateLShr(Bits, At), B.getInt32Ty());
    Word = B.CreateZExt(exchangeWord(B, Word, Distance, ClusterSize),
                        B.getInt64Ty());
    Result = B.CreateOr(B.CreateShl(Word, At), Result);
  }
  return fromBits(B, Result, V->getType());
}

} // namespace gfx
