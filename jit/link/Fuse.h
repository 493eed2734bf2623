// Makes one kernel of several that are launched in turn.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx {

/// docs/ir.md defines each of these.
struct Members {
  std::map<unsigned, uint64_t> Sizes;  ///< By member.
  std::map<unsigned, uint64_t> Limits; ///< By member and dimension.
  std::map<unsigned, uint64_t> Same;   ///< By parameter.
};

/// Like readKernel, for an input that has the members' bitcode end to end.
llvm::Expected<Kernel> fuseKernels(llvm::StringRef Input, const Members &Parts,
                                   const Facts &Known,
                                   llvm::LLVMContext &Context);

} // namespace gfx
