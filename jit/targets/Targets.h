// The machines that gfx-jit compiles for. Each puts its stages in order.
#pragma once

#include "jit/kernel/Target.h"

namespace gfx {

using TargetOrError = llvm::Expected<std::unique_ptr<Target>>;
TargetOrError createHostTarget();
/// With no \p SubGroupSizes, the code suits any device.
TargetOrError createSpirvTarget(llvm::ArrayRef<unsigned> SubGroupSizes);
/// Names what writes the code of createSpirvTarget().
std::string describeSpirvWriter();
TargetOrError createPtxTarget(unsigned Architecture, llvm::StringRef Libdevice);

/// A code generator that fuses only the operations which allow it.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(llvm::StringRef Triple, llvm::StringRef Cpu,
              llvm::StringRef Features, llvm::CodeGenOptLevel Level);

/// The stages that every GPU begins with, up to the optimiser.
std::vector<Stage> gpuStages(const GpuTarget &Gpu);

} // namespace gfx
