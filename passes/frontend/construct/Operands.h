// Generated code that finds out what kind of thing a clause names. Whether that
// is a pointer, an array or a scalar is for Sema to say, so the templates ask
// with constant expressions that are valid for every type.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

/// Opens a block, and declares in it the operand's @type and what kind that is.
/// The type of a section is that of one of its items.
CodeBuilder openOperand(const CodeBuilder &Outer, const Operand &Name);

/// Declares @element: \p Type without its array extents.
void declareElement(CodeBuilder &Code, llvm::StringRef Type);

} // namespace gfx
