// Write the markers for clauses.
//
// Each function writes whole statements, which docs/ir.md describes.
#pragma once

#include "passes/frontend/cilk/Clauses.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

/// Opens a block, and declares in it the operand's @type and what kind that is.
/// The type of a section is that of one of its items.
CodeBuilder openOperand(const CodeBuilder &Outer, const Operand &Name);

/// __gfx_clause calls, with the target first.
void writeClauses(const CodeBuilder &Code, const OffloadPragma &Pragma);
void writeGrainsize(const CodeBuilder &Code, TokenRange Grainsize);
/// __gfx_variable calls, for the start of a loop's body.
void writeVariables(const CodeBuilder &Code, const SimdPragma &Pragma);

/// Before a loop: notes the start and the step of each linear variable, other
/// than the loop's \p Control.
void startLinears(const CodeBuilder &Code, const SimdPragma &Pragma,
                  llvm::StringRef Control);
/// At the start of its body: gives them their values for the iteration @k.
void stepLinears(const CodeBuilder &Code, const SimdPragma &Pragma,
                 llvm::StringRef Control);
/// A target clause for a loop that was written for the host.
void writeHostLoopTarget(CodeBuilder Code, unsigned Flags = 0);

} // namespace gfx
