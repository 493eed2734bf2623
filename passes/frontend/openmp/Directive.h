// Parse an OpenMP directive.
//
// Expressions stay tokens, which live as long as the preprocessor.
#pragma once

#include "passes/frontend/cilk/Clauses.h"

namespace gfx::openmp {

struct Directive {
  /// \p Pragma includes the annotations at its two ends.
  Directive(clang::Preprocessor &PP, TokenRange Pragma);

  bool has(llvm::StringRef Word) const;
  bool startsWith(llvm::StringRef Word) const;
  /// Whether it is made of target, teams, parallel and the loop constructs.
  bool isCompute() const;
  bool governsLoop() const;
  /// Whether it is a parallel loop of the host that could be offloaded.
  bool isHostLoop() const;

  SourceLocation Loc;
  /// Such as "target enter data".
  std::string Name;
  TokenRange Clauses;
};

/// Why something cannot be lowered.
struct Refusal {
  SourceLocation Loc;
  std::string Reason;
};

/// An operand of map, to or from.
struct Map {
  Operand Name;
  GfxClauseKind Kind;
  unsigned Flags;
};

/// An operand of private or firstprivate.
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

/// The clauses of a directive, or of several that nest directly.
struct Construct {
  /// Adds the clauses of \p D, up to the first that is wrong or unsupported.
  std::optional<Refusal> add(clang::Preprocessor &PP, const Directive &D);

  /// Whether one of its directives has this word.
  bool has(llvm::StringRef Word) const;
  /// Whether a clause can keep it from the device.
  bool mayBeDisabled() const { return !Device.empty() || !Conditions.empty(); }

  std::string Words;
  std::vector<Map> Maps;
  std::vector<Private> Privates;
  SimdPragma Reductions;
  /// Variables that are not firstprivate, should they be scalars.
  std::vector<TokenRange> Mapped;
  bool MapsScalars = false;
  std::vector<Condition> Conditions;
  std::vector<TokenRange> TeamCounts, ThreadCounts, ThreadLimits;
  /// Of dist_schedule and of schedule.
  TokenRange TeamChunk, ThreadChunk;
  bool HasSafelen = false;
  std::vector<TokenRange> Hints;
  TokenRange Device;
  unsigned Collapse = 1;
};

} // namespace gfx::openmp
