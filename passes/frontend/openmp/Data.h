//===- Data.h - Write the code for OpenMP's clauses -----------------------===//
//
// Each function writes whole statements, into a block that the caller opens.
//
//===----------------------------------------------------------------------===//

#ifndef GFX_PASSES_FRONTEND_OPENMP_DATA_H
#define GFX_PASSES_FRONTEND_OPENMP_DATA_H

#include "passes/frontend/CodeBuilder.h"
#include "passes/frontend/openmp/Directive.h"

namespace gfx::openmp {

/// Evaluates the device, the conditions and the hints, for the markers to use.
void evaluateClauses(const CodeBuilder &Code, const Construct &C);
/// Evaluates the maps' bounds, for any number of transfers to use.
void evaluateMaps(const CodeBuilder &Code, const Construct &C);
/// The clause markers of a loop.
void writeLoopClauses(const CodeBuilder &Code, const Construct &C);
/// A transfer that adds references with GFX_CLAUSE_ALLOC, removes them with
/// GFX_CLAUSE_FREE, or only copies.
void writeTransfer(const CodeBuilder &Code, const Construct &C, unsigned Step);

/// Brings back the mapped data that \p Expression reads, for the host to use.
void fetchOperands(const CodeBuilder &Code, TokenRange Expression);

/// Hides \p Name with a variable of its type, and leaves a block open.
void openPrivate(const CodeBuilder &Code, const Token &Name, bool Initialized);
/// Whether \p Body may change the variable \p Name.
bool mayChange(TokenRange Body, const Token &Name);

/// For the start of a target loop's body: makes unmapped scalars firstprivate.
void writeScalarRule(const CodeBuilder &Code, const Construct &C);

/// Whether the word at \p Index is a member or has a qualifier.
bool isQualified(TokenRange Tokens, size_t Index);

} // namespace gfx::openmp

#endif
