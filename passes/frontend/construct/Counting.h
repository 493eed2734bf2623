// Writes a loop that counts from zero in place of the user's, with its count
// worked out first.
//
// The caller writes the body before closeLoop.
#pragma once

#include "passes/common/Frontend.h"
#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/reader/LoopHeader.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

/// The counter of every lowered loop, by which the checks on its body find it.
constexpr llvm::StringLiteral LoopCounter = "__gfx_k";
/// Its type, if the loop is a directive's and not a cilk_for.
constexpr llvm::StringLiteral DirectedCounter = "__gfx_directed";
/// Starts a block, directly before an iteration's control variable.
constexpr llvm::StringLiteral ControlValue = "__gfx_value";

/// A call of the marker __gfx_team, as text.
std::string askTeam(TeamOp Op, llvm::StringRef Operands = "0, 0, 0, 0");

/// Evaluates the start, the limit and the step, and counts the iterations.
void countLoop(CodeBuilder Code, const LoopHeader &Header, const Construct &C);
/// Starts the loop. Unless the constant \p InOrder holds, it is a marked one.
void openLoop(CodeBuilder Code, const Construct &C, bool Offload,
              llvm::StringRef InOrder = "0", llvm::StringRef Count = "@count");
/// After any markers: gives the iteration its control variable.
void openBody(CodeBuilder Code, const LoopHeader &Header, const Construct &C);
/// \p Closers end what the caller has opened between countLoop and openLoop.
void closeLoop(CodeBuilder Code, const LoopHeader &Header,
               llvm::StringRef Closers = "");

} // namespace gfx
