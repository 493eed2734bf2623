// The steps of `gfx-jit --link`, which makes one self-contained kernel out of a
// kernel and the functions that it imports.
#pragma once

#include "gfx/internal/link_format.h"
#include "jit/kernel/Kernel.h"

namespace gfx {

/// Answers a request, as link_format.h describes.
llvm::Error linkKernel(llvm::StringRef Request, llvm::LLVMContext &Context,
                       llvm::raw_ostream &Out);

/// Turns the globals of a body whose imports are inlined into parameters, keeps
/// device addresses out of its results, and describes every parameter. Returns
/// the GfxNeeds of the body.
uint32_t completeInterface(Kernel &K, std::vector<LinkedParam> &Params);

} // namespace gfx
