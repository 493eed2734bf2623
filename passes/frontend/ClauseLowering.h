//===- ClauseLowering.h - Write the markers for clauses -------------------===//
//
// Each function writes whole statements, which docs/ir.md describes.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_FRONTEND_CLAUSELOWERING_H
#define GFX_PASSES_FRONTEND_CLAUSELOWERING_H

#include "passes/frontend/Clauses.h"
#include "passes/frontend/CodeBuilder.h"

namespace gfx {

/// Opens a block, and declares in it the operand's @type and what kind that is.
/// The type of a section is that of one of its items.
CodeBuilder openOperand(const CodeBuilder &Outer, const Operand &Name);

/// __gfx_clause calls, with the target first.
void writeClauses(const CodeBuilder &Code, const OffloadPragma &Pragma);
void writeGrainsize(const CodeBuilder &Code, TokenRange Grainsize);
/// __gfx_variable calls, for the start of a loop's body.
void writeVariables(const CodeBuilder &Code, const SimdPragma &Pragma);

} // namespace gfx

#endif
