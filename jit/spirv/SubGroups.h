// Shuffles between the threads of a sub-group, and what a kernel needs for
// them.
//
// Specialised code and binaries from -mgpu-arch use them. The embedded SPIR-V
// never does, and combines through group memory. A cluster then has at least
// one whole sub-group. A register tile requires the size too, since a wider
// sub-group has fewer registers for each thread.
//
// With ocloc 22.43, none of the benchmark's specialised kernels spills or falls
// below SIMD16 on tgllp, dg2-g10 or pvc. Those with double were compiled for
// pvc alone. To check a kernel, run the script that GFX_DUMP leaves, and give
// its SPIR-V to ocloc under IGC_ShaderDumpEnable=1.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx::spirv {

/// The one size that every Intel GPU has, and that leaves a thread enough
/// registers on all of them.
constexpr unsigned SubGroupSize = 16;
/// SPIR-V's own shuffles would need version 1.3.
constexpr llvm::StringLiteral SubGroupExtension = "SPV_INTEL_subgroups";

/// The \p Word of the thread whose number differs by the bit \p Distance. The
/// whole sub-group must get here.
llvm::Value *emitShuffle(llvm::IRBuilder<> &B, llvm::Value *Word,
                         unsigned Distance);

/// If the kernel shuffles or waits within sub-groups, fixes their size and
/// makes each of them a run of adjacent threads. A register tile gets only the
/// size.
llvm::Error requireSubGroups(Kernel &K);
/// Whether requireSubGroups() has done so.
bool usesSubGroups(const llvm::Module &M);

} // namespace gfx::spirv
