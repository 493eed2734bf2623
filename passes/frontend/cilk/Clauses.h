// Parse the clauses of a pragma.
//
// Expressions stay tokens. The results point into the tokens that were parsed.
#pragma once

#include "gfx/abi.h"
#include "passes/frontend/tokens/Tokens.h"

#include <optional>

namespace gfx {

/// A variable, a member, or a section Base[First:Count] of one.
struct Operand {
  TokenRange Base;
  TokenRange First; ///< May be empty, for 0.
  TokenRange Count; ///< Empty unless this is a section.

  bool isSection() const { return !Count.empty(); }
  bool isThis() const { return Base.size() == 1 && Base[0].is(tok::kw_this); }
  SourceLocation location() const { return Base.front().getLocation(); }
};

struct DataClause {
  GfxClauseKind Kind = GFX_CLAUSE_NONE;
  std::vector<Operand> Operands;
  TokenRange Length, AllocIf, FreeIf, Align;
};

enum class OffloadKind { Loop, Transfer, Wait };

struct OffloadPragma {
  SourceLocation Loc;
  bool Mandatory = false;
  TokenRange Device, Condition, Signal;
  std::vector<TokenRange> Waits;
  std::vector<DataClause> Data;
};

/// An operand of private or reduction.
struct SimdVariable {
  GfxOp Op;
  Operand Name;
};

/// An operand of linear.
struct LinearVariable {
  Token Name;
  TokenRange Step; ///< May be empty, for 1.
};

struct SimdPragma {
  std::vector<SimdVariable> Variables;
  std::vector<LinearVariable> Linears;
  std::vector<TokenRange> VectorLengths;
};

std::optional<GfxOp> reductionOp(TokenRange Tokens);

/// These take a pragma from its name on, and report one error if it is wrong.
std::optional<OffloadPragma> parseOffload(clang::Preprocessor &PP,
                                          TokenRange Pragma, OffloadKind Kind);
bool parseSimd(clang::Preprocessor &PP, TokenRange Pragma, SimdPragma &Result);
bool parseGrainsize(clang::Preprocessor &PP, TokenRange Pragma,
                    TokenRange &Result);

} // namespace gfx
