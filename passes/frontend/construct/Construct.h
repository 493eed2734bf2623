// What a pragma or a directive says, in terms that belong to no dialect: the
// levels of parallelism, the device, the data, and the private and reduced
// variables. Each dialect's parser fills one in, and Lowering.h writes its
// code.
//
// Expressions stay tokens.
#pragma once

#include "gfx/abi.h"
#include "passes/frontend/tokens/Tokens.h"
#include <set>

namespace gfx {

/// A variable, a member, or a section Base[First:Count] of one.
struct Operand {
  TokenRange Base;
  TokenRange First; ///< May be empty, for 0.
  TokenRange Count; ///< Empty unless this is a section.
  /// The base as it was written, if a mapper has rewritten it.
  TokenRange Written = {};

  TokenRange name() const { return Written.empty() ? Base : Written; }
  bool isSection() const { return !Count.empty(); }
  bool isThis() const { return Base.size() == 1 && Base[0].is(tok::kw_this); }
  SourceLocation location() const { return Base.front().getLocation(); }
};

/// A variable that takes the values from Begin to just before End.
struct Iterator {
  TokenRange Declaration; ///< Its type and its name.
  TokenRange Begin, End, Step;
};

/// With GFX_CLAUSE_MAPPED among its flags, it counts references and has none of
/// the expressions.
struct DataClause {
  bool copiesBack() const {
    return Kind == GFX_CLAUSE_OUT || Kind == GFX_CLAUSE_INOUT;
  }

  GfxClauseKind Kind = GFX_CLAUSE_NONE;
  unsigned Flags = 0;
  std::vector<Operand> Operands = {};
  TokenRange Length = {}, AllocIf = {}, FreeIf = {}, Align = {};
  /// Where each operand is on the other side, if not in the same place.
  std::vector<Operand> Into = {};
  /// A map applies once for each combination of their values.
  std::vector<Iterator> Over = {};
  llvm::StringRef Mapper = "default";
};

/// A reduction, or with GFX_OP_PRIVATE memory of which each iteration needs its
/// own. The pass makes the copies.
struct LoopVariable {
  GfxOp Op;
  Operand Name;
  /// The operator or the name that a declared reduction would have. Op is
  /// GFX_OP_PRIVATE if there must be one.
  std::string Identifier = {};
};

/// A name that stands, in a construct, for the same memory on the other side.
struct Translated {
  Token Name;
  bool IsPointer; ///< What it points to is meant, and not the variable.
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
  /// The original gets the value that the last iteration leaves in it.
  bool IsLast = false;
  /// With a count, the copy is of this section of what it points to.
  TokenRange First = {}, Count = {};
};

struct Condition {
  TokenRange Value;
  /// Its being false asks for one thread.
  bool Serializes;
  /// It asks for the host.
  bool Disables = true;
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

/// Whether the program has a host loop again, as it was written. If so, the
/// launch says in the int @original whether that is to run.
enum class Original {
  None,
  OfThread, ///< One thread makes the launch.
  OfTeam    ///< Every thread of a host team does.
};

/// What becomes of the statement of a construct that shares out no loop.
enum class Form {
  Plain,    ///< Every thread runs it.
  Scope,    ///< The same, and then they wait for one another.
  Sections, ///< Each of its sections has one thread.
  Single,   ///< One thread runs it, and the others wait.
  Masked,   ///< One thread runs it.
  Critical  ///< One thread at a time runs it.
};

/// How the iterations of a loop are dealt out to teams, or to threads.
struct Schedule {
  /// How many neighbouring iterations one must take.
  TokenRange Chunk;
  /// Without a chunk, each takes one run of them.
  bool InBlocks = false;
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
  /// Its name in the survey; empty for a free construct.
  std::string Key;
  unsigned Levels = 0;
  Form Does = Form::Plain;
  /// The name of a critical section, or the thread for Form::Masked.
  TokenRange Argument;
  bool NoWait = false;
  /// Each iteration is one of Intel's thread groups.
  bool IsGroup = false;
  /// Its body holds constructs that share out loops.
  bool HoldsLoops = false;

  /// It asks for a device, with these GfxClauseFlags.
  bool Offloads = false;
  unsigned Flags = 0;
  Original Second = Original::None;
  TokenRange Device, OffloadIf, Signal, Status;
  std::vector<TokenRange> Waits;
  std::vector<DataClause> Data;
  /// Maps that need transfers of their own.
  std::vector<DataClause> Separate;
  /// They hold the device's addresses: before a launch, or in a data region.
  std::vector<Translated> OnDevice;

  /// The calls of <omp.h> that the host answers for the body, in @answer_NAME.
  std::set<llvm::StringRef> Queries;

  std::vector<LoopVariable> Variables;
  std::vector<LinearVariable> Linears;
  std::vector<Private> Privates;
  /// After Form::Single, every thread gets the values that it has left here.
  std::vector<Token> Broadcasts;
  /// The scalars that a target uses themselves, and not copies of them.
  std::vector<TokenRange> Mapped;
  bool MapsScalars = false;
  /// Each iteration has its own copy of the others, and not the whole loop one.
  bool OwnsScalars = false;
  /// Each has its own of any that carries nothing into it or out of it.
  bool FindsTemporaries = false;
  /// Those among them whose changes last only if they are present.
  std::vector<Token> Lent;

  std::vector<Condition> Conditions;
  std::vector<TokenRange> TeamCounts, ThreadCounts, ThreadLimits;
  Schedule ForTeams, ForThreads;
  /// How many are worth a task on the CPU.
  TokenRange Grainsize;
  /// Some of its iterations depend on others.
  bool IsOrdered = false;
  /// They may, so the launch says in the int @in_order whether it has left the
  /// loop to the program.
  bool IsUnproved = false;
  unsigned Collapse = 1;
  /// Expressions that are only checked, and only evaluated.
  std::vector<TokenRange> VectorLengths, Hints;
};

} // namespace gfx
