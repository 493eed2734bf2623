// Write the code for OpenMP's clauses.
//
// Each function writes whole statements, into a block that the caller opens.
#pragma once

#include "passes/frontend/construct/Order.h"
#include "passes/frontend/tokens/CodeBuilder.h"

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

/// The clause for 'if' and 'device', if there is one.
void writeCondition(CodeBuilder Code, const Construct &C);
/// The clause by which a launch runs on one of the host's threads, if it may.
void writeSerial(CodeBuilder Code, const Order &How);

/// What \p Write writes is for the host to run, and reads the device's data.
void writeFetching(const CodeBuilder &Code, llvm::function_ref<void()> Write);
/// Starts a statement that lets the host see and change all resident data
/// before the next one.
void writeFetchAll(CodeBuilder Code);

/// Hides \p Name with a variable of its type, and leaves a block open.
void openPrivate(const CodeBuilder &Code, const Token &Name, bool Initialized);
/// Likewise with a copy, if \p Name is a scalar.
void openScalarCopy(const CodeBuilder &Code, const Token &Name);

/// For the start of a target loop's body: makes unmapped scalars firstprivate.
void writeScalarRule(const CodeBuilder &Code, const Construct &C);

} // namespace gfx::openmp
