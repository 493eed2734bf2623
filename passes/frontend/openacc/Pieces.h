// Divides the statement of a compute construct into what becomes a launch, and
// the control flow around that, which the host runs.
//
//   while (error > limit) {       Control
//     error = 0;                    Serial: one thread of the device
//     for (i ...) ...               Loop: a launch
//   }
//
// What the host cannot be shown to run without writing the device's data stays
// one serial piece, with all that it holds.
#pragma once

#include "passes/frontend/construct/Context.h"
#include "passes/frontend/openacc/Clauses.h"
#include "passes/frontend/reader/LoopHeader.h"

namespace gfx::openacc {

struct Piece {
  enum Form {
    Serial,
    Declaration,
    Jump,   ///< 'break;' or 'continue;'
    Block,  ///< Its parts are its statements.
    Control ///< An 'if' or a loop. Its parts are the statements that it
            ///< governs.
  };

  /// Whether it is a 'for' that is to be launched in parallel, or tried so.
  bool isLaunched() const { return Are != Iterations::InOrder; }
  bool hasLaunch() const { return isLaunched() || HoldsLaunch; }

  Form Is = Serial;
  /// All of it, and the part after its directive.
  TokenRange Tokens, Statement;
  /// What the parentheses of a control statement hold.
  TokenRange Head = {};
  std::vector<Piece> Parts = {};
  /// The clauses of its 'loop', if it has one.
  Region Clauses = {};
  bool IsMarked = false;
  Iterations Are = Iterations::InOrder;
  std::optional<LoopHeader> Header = {};

  /// Its form holds, since the host has to get to a launch among its parts.
  bool HoldsLaunch = false;
  /// It has a jump whose target lies outside, or may.
  bool Breaks = false, Continues = false, Leaps = false;
};

/// For a statement whose directives have no faults. In 'kernels', any loop may
/// be launched.
Piece dividePieces(const Context &Shared, TokenRange Statement, bool InKernels);

/// Calls \p Visit with each variable that a declaration declares.
void forEachDeclared(TokenRange Declaration,
                     llvm::function_ref<void(const Token &)> Visit);

/// Whether each use of \p Name is an element that arithmetic takes.
bool onlyReadsElements(TokenRange Body, const Token &Name);

} // namespace gfx::openacc
