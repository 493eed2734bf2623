// The stages that reduce a kernel to the few shapes which both SPIR-V writers
// and the drivers all accept, in the order in which they run.
#pragma once

#include "jit/kernel/Target.h"

namespace gfx::spirv {

llvm::Error splitAggregates(Kernel &K);
llvm::Error expandIntrinsics(Kernel &K);
llvm::Error splitIntegers(Kernel &K);
llvm::Error widenIntegers(Kernel &K);
llvm::Error openWithFork(Kernel &K, const GpuTarget &Gpu);
llvm::Error separateJoins(Kernel &K, const GpuTarget &Gpu);
llvm::Error rebuildPointers(Kernel &K);
llvm::Error finish(Kernel &K);

/// Calls a built-in function of OpenCL or SPIR-V, under its mangled name.
llvm::CallInst *callBuiltin(llvm::IRBuilder<> &B, const llvm::Twine &Name,
                            llvm::Type *Result,
                            llvm::ArrayRef<llvm::Value *> Args);

constexpr llvm::StringLiteral ThreadIdName = "__spirv_BuiltInLocalInvocationId";
constexpr llvm::StringLiteral BarrierName = "__spirv_ControlBarrier";

/// Values of SPIR-V's Scope and Memory Semantics operands.
enum Scope : uint32_t { DeviceScope = 1, GroupScope = 2, SubGroupScope = 3 };
enum Semantics : uint32_t {
  Relaxed = 0,
  SequentiallyConsistent = 0x10,
  GroupMemory = 0x100,
  GlobalMemory = 0x200
};

} // namespace gfx::spirv
