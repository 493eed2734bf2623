// Rewrite OpenMP's offloading as markers.
//
// Decides what becomes of each directive: it is lowered, left to clang,
// dropped, or refused.
#pragma once

#include "passes/frontend/Rewriter.h"
#include "passes/frontend/construct/Loops.h"

namespace gfx::openmp {

/// The first variable of the block that 'target data' governs.
constexpr llvm::StringLiteral DataRegion = "__gfx_data_region";

class Lowering {
public:
  Lowering(const Rewriter &Owner, TokenStream &In, TokenList &Out,
           StatementCopier &Copier)
      : Owner(Owner), PP(Owner.PP), In(In), Out(Out), Copier(Copier),
        Loops(PP, In, Out, Copier) {}

  /// Rewrites the directive that starts the input.
  Rewritten rewrite();
  /// Whether the input starts with a host loop that could be offloaded.
  bool atHostLoop();
  /// Rewrites that loop. \p Pragma stands above it, unless it is null.
  Rewritten rewriteHostLoop(const OffloadPragma *Pragma);

  /// The rewriter is in the body of a parallel loop.
  bool InLoop = false;

private:
  CodeBuilder codeAt(SourceLocation Loc) { return {PP, Out, Loc}; }
  Directive peekDirective();
  TokenList takeDirective();
  Rewritten refuse(const Refusal &Why);
  std::optional<Refusal> checkBody(TokenRange Body);
  const Findings *findRegion(const Directive &D, Place Where, TokenRange Body);
  void openRegion(const Directive &D, Place Where, TokenRange Body);
  std::string openSingles(const CodeBuilder &Code, const Construct &C,
                          const Findings &Found, TokenRange Body);
  void writeVersions(const CodeBuilder &Code, const Construct &C,
                     const Order &How, TokenRange Body,
                     llvm::function_ref<void(const Order &)> Write);
  void warnOfLoneThread(const Directive &D);
  std::optional<LoopHeader> expectLoop(const Directive &D);

  Rewritten rewriteTarget(Directive D);
  Rewritten rewriteData(const Directive &D);
  Rewritten rewriteInner(const Directive &D);
  Rewritten rewriteDeclareTarget(const Directive &D);
  Rewritten leaveToHost(const Directive &D, bool SharesData);

  const Rewriter &Owner;
  clang::Preprocessor &PP;
  TokenStream &In;
  TokenList &Out;
  StatementCopier &Copier;
  LoopWriter Loops;
  /// The constructs that have been lowered around what the rewriter is at.
  unsigned Depth = 0;
  Levels Around;
};

} // namespace gfx::openmp
