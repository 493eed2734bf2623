// What a pragma or a directive says, in terms that belong to no dialect: the
// levels of parallelism, the device, the data, and the private and reduced
// variables. Each dialect's parser fills one in, and Lowering.h writes its
// code.
//
// Expressions stay tokens.
#pragma once

#include "gfx/abi.h"
#include "passes/frontend/tokens/Tokens.h"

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

/// With GFX_CLAUSE_MAPPED among its flags, it counts references and has none of
/// the expressions.
struct DataClause {
  GfxClauseKind Kind = GFX_CLAUSE_NONE;
  unsigned Flags = 0;
  std::vector<Operand> Operands = {};
  TokenRange Length = {}, AllocIf = {}, FreeIf = {}, Align = {};
};

/// A reduction, or with GFX_OP_PRIVATE memory of which each iteration needs its
/// own. The pass makes the copies.
struct LoopVariable {
  GfxOp Op;
  Operand Name;
};

struct LinearVariable {
  Token Name;
  TokenRange Step; ///< May be empty, for 1.
};

/// A variable that the generated code declares again, as for OpenMP's private
/// and firstprivate.
struct Private {
  Token Name;
  bool Initialized;
  /// There is one for the whole region, and not one for each thread.
  bool Single;
  /// It is shared by the threads of a team.
  bool OfTeam;
};

struct Condition {
  TokenRange Value;
  /// Its being false asks for one thread.
  bool Serializes;
};

/// Why something cannot be lowered.
struct Refusal {
  SourceLocation Loc;
  std::string Reason;
};

/// What a construct starts, and among whom it shares out its loop.
enum Level : unsigned {
  StartsTeams = 1,
  StartsThreads = 2,
  AmongTeams = 4,
  AmongThreads = 8,
  AmongAll = 16, ///< Whoever is there: its iterations are independent.
  InVectors = 32,
  LoopLevels = AmongTeams | AmongThreads | AmongAll | InVectors
};

enum class Role {
  Free,     ///< It takes no part in teams, as with a cilk_for.
  Target,   ///< It is written for a device, and its scalars are copied in.
  HostLoop, ///< It is written for the host's threads.
  Inner     ///< It is inside a target or a host loop.
};

/// Reads an operator of a reduction clause.
std::optional<GfxOp> reductionOp(TokenRange Tokens);

struct Construct {
  bool has(unsigned Any) const { return Levels & Any; }
  bool hasNumberedHost() const { return Flags & GFX_CLAUSE_MAPPED; }
  /// Whether a clause can leave it to the host's threads.
  bool mayBeDisabled() const {
    return (hasNumberedHost() && !Device.empty()) || !Conditions.empty();
  }

  Role Is = Role::Free;
  SourceLocation Loc;
  unsigned Levels = 0;
  /// Its body holds constructs that share out loops.
  bool HoldsLoops = false;

  /// It asks for a device, with these GfxClauseFlags.
  bool Offloads = false;
  unsigned Flags = 0;
  TokenRange Device, OffloadIf, Signal;
  std::vector<TokenRange> Waits;
  std::vector<DataClause> Data;

  std::vector<LoopVariable> Variables;
  std::vector<LinearVariable> Linears;
  std::vector<Private> Privates;
  /// The scalars that a target uses themselves, and not copies of them.
  std::vector<TokenRange> Mapped;
  bool MapsScalars = false;

  std::vector<Condition> Conditions;
  std::vector<TokenRange> TeamCounts, ThreadCounts, ThreadLimits;
  /// How many neighbouring iterations one team, or one thread, must take.
  TokenRange TeamChunk, ThreadChunk;
  /// How many are worth a task on the CPU.
  TokenRange Grainsize;
  bool HasSafelen = false;
  unsigned Collapse = 1;
  /// Expressions that are only checked, and only evaluated.
  std::vector<TokenRange> VectorLengths, Hints;
};

} // namespace gfx
