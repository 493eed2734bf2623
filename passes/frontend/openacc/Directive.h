// Finds out which OpenACC directive a pragma is, and which clauses it may have.
#pragma once

#include "passes/frontend/construct/ClauseSyntax.h"
#include "passes/frontend/reader/TokenStream.h"

namespace gfx::openacc {

enum class Kind {
  Unknown,
  Parallel,
  Serial,
  Kernels,
  Loop,
  Atomic,
  Cache,
  Data,
  EnterData,
  ExitData,
  HostData,
  Update,
  Wait,
  Init,
  Shutdown,
  Set,
  Routine,
  Declare
};

bool startsWithDirective(TokenRange Tokens);
bool atDirective(TokenStream &In);
/// Takes the directive that starts the input, with the words at both its ends.
TokenList takeDirective(TokenStream &In);

struct Directive {
  /// \p Pragma starts with the directive, and may go on after it.
  Directive(clang::Preprocessor &PP, TokenRange Pragma);

  template <typename... Kinds> bool is(Kinds... Any) const {
    return ((What == Any) || ...);
  }
  bool isCompute() const {
    return is(Kind::Parallel, Kind::Serial, Kind::Kernels);
  }
  /// It does something where it stands, and has no statement of its own.
  bool isStandalone() const {
    return is(Kind::EnterData, Kind::ExitData, Kind::Update, Kind::Wait,
              Kind::Init, Kind::Shutdown, Kind::Set);
  }
  bool allows(llvm::StringRef Clause) const;
  /// "'acc parallel loop'", for messages.
  std::string quoted() const { return "'acc " + Name + "'"; }

  SourceLocation Loc;
  Kind What = Kind::Unknown;
  /// A compute construct is combined with 'loop'.
  bool HasLoop = false;
  std::string Name;
  /// These live as long as the preprocessor. Whole has the words at both ends,
  /// and Arguments is what parentheses after the name hold.
  TokenRange Whole, Arguments;
  llvm::SmallVector<Clause> Clauses;
  std::optional<Refusal> Fault;
};

/// Whether a combined construct's clause of this name is its loop's.
bool isLoopClause(llvm::StringRef Name);

} // namespace gfx::openacc
