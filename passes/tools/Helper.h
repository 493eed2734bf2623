// Runs gfx-jit at compile time.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace gfx {

/// The path of \p Relative from the folder that holds the plugin.
std::string besidePlugin(llvm::StringRef Relative);

/// Returns a GfxPlan and the code that follows it, or gfx-jit's reason.
llvm::Expected<std::string>
generateCode(llvm::StringRef Bitcode, llvm::ArrayRef<llvm::StringRef> Options);

} // namespace gfx
