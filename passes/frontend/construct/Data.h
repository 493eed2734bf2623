// Writes the code that tells a launch about its device and its data.
//
// Each function writes whole statements, into a block that the caller opens.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

/// Evaluates the maps' bounds, for any number of transfers to use.
void evaluateMaps(const CodeBuilder &Code, const Construct &C);

/// The markers for the device, the data and the signals, after evaluateClauses.
/// A transfer has a \p Step, and follows evaluateMaps: its maps add references
/// with GFX_CLAUSE_ALLOC, remove them with GFX_CLAUSE_FREE, or only copy.
void writeClauses(const CodeBuilder &Code, const Construct &C,
                  std::optional<unsigned> Step = {});

/// Declares again the names in Construct::OnDevice, for the device's memory or
/// else for the host's. Returns the braces that end them. C has no references,
/// so there an object's name becomes that of a pointer.
std::string openTranslated(const CodeBuilder &Code, const Construct &C,
                           bool ToDevice);

/// What \p Write writes is for the host to run, and reads the device's data.
void writeFetching(const CodeBuilder &Code, llvm::function_ref<void()> Write);
/// Starts a statement that lets the host see and change all resident data
/// before the next one.
void writeFetchAll(CodeBuilder Code);

} // namespace gfx
