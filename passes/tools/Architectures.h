// Looks up the GPUs that -mgpu-arch names, and the tools that compile for them.
#pragma once

#include "gfx/internal/intel_gpus.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/LLVMContext.h"

namespace gfx {

struct Architecture {
  /// As the runtime knows it: DeviceInfo::Architecture.
  std::string Name;
  bool IsIntel;
  Doubles Fp64;
  /// The path of ocloc or ptxas, which is known to support it.
  std::string Tool;
  /// What that tool calls it.
  std::string ToolName = Name;
};

/// The first call reports the names that cannot be served, and leaves them out.
llvm::ArrayRef<Architecture> namedArchitectures(llvm::LLVMContext &Context);

/// The libdevice.10.bc that goes with \p Ptxas. Empty if there is none.
std::string findLibdevice(llvm::StringRef Ptxas);

} // namespace gfx
