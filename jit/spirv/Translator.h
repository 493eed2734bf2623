// Writes SPIR-V with Khronos's SPIRV-LLVM-Translator, in a process of its own.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx::spirv {

/// The path of the Translator for this LLVM, or empty if there is none.
std::string findTranslator();

/// Gives \p M the triple and data layout that the Translator takes.
void adoptTranslatorLayout(llvm::Module &M);

/// Returns SPIR-V 1.2 or older, with contraction off and with no extension but
/// that for sub-groups.
llvm::Expected<std::string> translate(const llvm::Module &M,
                                      llvm::StringRef Translator);

} // namespace gfx::spirv
