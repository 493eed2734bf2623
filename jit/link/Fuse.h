// Makes one kernel of several that are launched in turn.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx {

/// The kernels to be joined. Each iteration runs them in turn, and their
/// parameters follow one another.
struct Members {
  /// By member: the bytes of its bitcode.
  std::map<unsigned, uint64_t> Sizes;
  /// By 6 * member + dimension: the member has only this many iterations there.
  std::map<unsigned, uint64_t> Limits;
  /// By parameter: the earlier pointer that it equals.
  std::map<unsigned, uint64_t> Same;
};

/// Like readKernel, for an input that has the members' bitcode end to end.
llvm::Expected<Kernel> fuseKernels(llvm::StringRef Input, const Members &Parts,
                                   const Facts &Known,
                                   llvm::LLVMContext &Context);

} // namespace gfx
