// Rewrite the dialect as plain C or C++.
//
// The one token watcher. It reads a statement or a construct of the dialect
// ahead of the parser, and gives the parser its lowered form. In a system
// header it lets tokens pass until one starts such a construct.
#pragma once

#include "passes/frontend/ast/Survey.h"
#include "passes/frontend/construct/MarkedRanges.h"
#include "passes/frontend/tokens/Tokens.h"

#include <functional>

namespace gfx {

struct RewriteOptions {
  /// Without this, offload pragmas are only checked.
  bool Offload = true;
  /// OpenMP's target constructs are lowered.
  bool OpenMP = false;
  /// Every outermost cilk_for and 'omp parallel for' is offloaded.
  bool OffloadAll = false;
  /// Without this, directives that would need libomp are dropped.
  bool HostOpenMP = true;
};

class Rewriter : public RewriteOptions {
public:
  /// The tokens that the rewriter acts on.
  enum class Trigger {
    None,
    Pragma,
    LoopHint,
    CilkFor,
    Simd,
    Spawn,
    Sync,
    Attribute,
    Directive,
    DeviceCall,
    NotYet
  };

  /// \p OnMarker is called before any code that calls a marker is written.
  Rewriter(clang::Preprocessor &PP, RewriteOptions Options,
           std::function<void()> OnMarker);

  Trigger classify(const Token &Tok) const;

  clang::Preprocessor &PP;
  const std::function<void()> OnMarker;
  mutable MarkedRanges Ranges{PP};
  /// What the survey says of a region, or null. In the compiler that makes the
  /// survey, this is not set.
  std::function<const openmp::Findings *(llvm::StringRef Key)> FindRegion;
  /// A target region that the survey lacks, as it may after an error.
  mutable SourceLocation Unsurveyed;
  /// Some parallel loop of OpenMP's host directives has been offloaded.
  mutable bool HasHostLoops = false;
  /// Called with each name that 'declare target' lists.
  std::function<void(const Token &)> OnDeclareTarget;

private:
  void watch(const Token &Tok);

  llvm::SmallDenseMap<const clang::IdentifierInfo *, Trigger, 32> Words;
  bool ReadingAhead = false;
  /// Tokens come from a file that may use array notation.
  bool InUserFile = true;
};

} // namespace gfx
