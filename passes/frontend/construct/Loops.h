// Lower the loops that OpenMP directives govern.
//
// They become what a cilk_for becomes, and their bodies are copied through the
// rewriter, which hands any directive in there back to Lowering.
#pragma once

#include "passes/frontend/construct/Order.h"
#include "passes/frontend/reader/LoopHeader.h"
#include "passes/frontend/reader/Statements.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx::openmp {

class LoopWriter {
public:
  LoopWriter(clang::Preprocessor &PP, TokenStream &In, TokenList &Out,
             StatementCopier &Copier)
      : PP(PP), In(In), Out(Out), Copier(Copier) {}

  /// The next statement as it is written, which stays in the input.
  TokenList peekStatement();
  /// Removes braces that hold just one statement, if that starts with \p First.
  /// Returns whether the input now starts with such a statement.
  bool unwrap(tok::TokenKind First);
  /// The header of the next statement, if that is a loop that can be counted.
  std::optional<LoopHeader> peekHeader(bool Quiet);

  struct Options {
    bool Offload = false;
    /// Scalars are firstprivate, unless they are mapped.
    bool IsTarget = false;
    /// It is inside no other construct.
    bool Launches = false;
    std::string InOrder = Never;
    TokenRange Chunk = {};
  };
  /// Lowers the loop that peekHeader has accepted.
  void writeNest(const Construct &C, const LoopHeader &Header,
                 const Options &How);
  /// Lowers any statement, as a loop of one iteration.
  void writeOnce(const Construct &C, SourceLocation Loc, const Options &How);
  /// Lowers an inner loop that has only 'simd'.
  void writeSimd(const Construct &C, const LoopHeader &Header);
  /// Copies the next statement, giving it the private variables.
  void writeBody(const Construct &C, llvm::ArrayRef<llvm::StringRef> Controls);

private:
  void writeLevel(const Construct &C, const LoopHeader &Header,
                  const Options &How,
                  llvm::SmallVector<llvm::StringRef> Controls);
  void openOnce(CodeBuilder Code, const Construct &C, const Options &How);
  std::string openThread(const CodeBuilder &Code, Construct &C,
                         llvm::StringRef Control);
  TokenList takeStatement();

  clang::Preprocessor &PP;
  TokenStream &In;
  TokenList &Out;
  StatementCopier &Copier;
};

} // namespace gfx::openmp
