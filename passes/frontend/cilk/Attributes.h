// Rewrites the attribute target(gfx) as an annotation that clang accepts.
//
//   __declspec(target(gfx))   =>   __attribute__((annotate("gfx.target")))
#pragma once

#include "passes/common/Frontend.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

constexpr llvm::StringLiteral KernelAnnotation = "gfx.kernel";

/// Takes a __declspec or __attribute__ with its parentheses, and writes it
/// without target(gfx) or target(gfx_kernel), then the annotations for those.
void writeAttribute(CodeBuilder Code, TokenRange Tokens, TokenList &Out);

} // namespace gfx
