// What the dialects' parsers and the lowering share.
#pragma once

#include "passes/frontend/construct/Declared.h"
#include "passes/frontend/construct/Findings.h"
#include "passes/frontend/construct/MarkedRanges.h"
#include "passes/frontend/reader/Statements.h"
#include "passes/frontend/reader/Triggers.h"

namespace gfx {

struct RewriteOptions {
  /// Without this, offload pragmas are only checked.
  bool Offload = true;
  /// OpenMP's target constructs are lowered.
  bool OpenMP = false;
  /// OpenACC's directives are lowered.
  bool OpenACC = false;
  /// Every outermost cilk_for and 'omp parallel for' is offloaded.
  bool OffloadAll = false;
  /// The program's allocations come from the shared heap.
  bool SharedHeap = false;
  /// Without this, directives that would need libomp are dropped.
  bool HostOpenMP = true;
};

/// What a data region, or a declaration of one, says to the constructs in it.
struct DataScope {
  DataScope(const Construct &C, unsigned Depth)
      : Mapped(C.Mapped), OnDevice(C.OnDevice), Depth(Depth) {}

  std::vector<TokenRange> Mapped;
  std::vector<Translated> OnDevice;
  /// It lasts no longer than the braces that were open this deep.
  unsigned Depth;
};

/// One file that is being compiled.
struct Unit : RewriteOptions {
  clang::Preprocessor &PP;
  /// Called before any code that calls a marker is written.
  std::function<void()> OnMarker;
  Triggers Words{PP};
  MarkedRanges Ranges{PP};
  DeclaredSet Reductions = {}, Mappers = {};
  /// Whether the parser can see this name at file scope, or in its own.
  std::function<bool(llvm::StringRef)> IsVisible = {};
  bool HasDeclareTarget = false;
  /// Some 'declare variant' tells a device from the host.
  bool HasDeviceVariants = false;
  /// An 'omp atomic' without an ordering has one all the same.
  bool OrdersAtomics = false;
  /// The host and the devices see one memory.
  bool UnifiesMemory = false;
  /// What the survey says of a region, or null. In the compiler that makes the
  /// survey, this is not set.
  std::function<const Findings *(llvm::StringRef Key)> FindRegion = {};
  /// After that, whether the survey had an error on the line of some token.
  std::function<bool(TokenRange)> HadError = {};
  /// Called before a statement is written a second time.
  std::function<void()> OnRepeat = {};
  /// The symbols of other files' functions that host loops call.
  std::set<std::string> Imports = {};
  /// A target region that the survey lacks, as it may after an error.
  SourceLocation Unsurveyed = {};
  /// An 'omp allocate' outside any region that asks for a team's memory.
  SourceLocation StrayTeamMemory = {};
  bool HasTeams = false;
  /// Some parallel loop of OpenMP's host directives has been offloaded.
  bool HasHostLoops = false;
  /// Called with each name that 'declare target' lists.
  std::function<void(const Token &)> OnDeclareTarget = {};

  /// The braces that the parser has been given and that are still open, and
  /// its last token.
  unsigned Depth = 0;
  clang::tok::TokenKind Last = clang::tok::unknown;
  /// Whether the next token is outside all functions and classes.
  std::function<bool()> IsAtFileScope = {};
  std::vector<DataScope> DataScopes = {};
  /// Some function may share out a loop among its callers' gangs.
  bool HasGangRoutine = false;
  /// For the names of generated declarations.
  unsigned Declarations = 0;
};

/// One stretch of reading ahead in it. The copier moves tokens from In to Out,
/// and has any construct among them rewritten on the way.
struct Context {
  CodeBuilder codeAt(SourceLocation Loc) const { return {PP, Out, Loc}; }
  Trigger next() const { return File.Words.classify(In.peek()); }

  Unit &File;
  clang::Preprocessor &PP;
  TokenStream &In;
  TokenList &Out;
  StatementCopier &Copier;
};

} // namespace gfx
