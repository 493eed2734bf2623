add_executable(gfx-jit
  ApplyFacts.cpp
  BuildGrid.cpp
  BuildHostLoops.cpp
  Builder.cpp
  CheckGpuSupport.cpp
  ExpandWide.cpp
  FixLayout.cpp
  GroupReduction.cpp
  Kernel.cpp
  LowerAtomics.cpp
  LowerMath.cpp
  Main.cpp
  MathFunctions.cpp
  Optimize.cpp
  Policy.cpp
  Reduction.cpp
  Strides.cpp
  Target.cpp
  link/Interface.cpp
  link/Link.cpp
  spirv/ExpandIntrinsics.cpp
  spirv/Finish.cpp
  spirv/RebuildPointers.cpp
  spirv/SplitAggregates.cpp
  spirv/SplitIntegers.cpp
  spirv/WidenIntegers.cpp
  targets/Host.cpp
  targets/Ptx.cpp
  targets/Spirv.cpp)
target_link_libraries(gfx-jit PRIVATE gfx_llvm_headers LLVM)
target_precompile_headers(gfx-jit PRIVATE
  <llvm/Analysis/ValueTracking.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/Target/TargetMachine.h>)

add_library(gfxorc SHARED orc/HostLoader.cpp)
target_link_libraries(gfxorc PRIVATE gfx_llvm_headers LLVM)
