// Builds the loops of one array statement or reduction.
//
// Collects what is evaluated once, and the length of each dimension, and then
// writes the loops around the code for one element.
#pragma once

#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

/// The pragmas that stand before an array statement.
struct Governing {
  TokenList Pragmas;
  bool Offload = false;
};

class Nest {
public:
  Nest(clang::Preprocessor &PP, SourceLocation Loc) : PP(PP), Loc(Loc) {}

  CodeBuilder code(TokenList &Out) const { return {PP, Out, Loc}; }
  /// Writes statements that run once, before the loops.
  CodeBuilder setup(SourceLocation At) { return {PP, Setup, At}; }
  /// Messages will call the variable by the text of \p Value.
  std::string newName(TokenRange Value = {});
  static std::string indexName(unsigned Dimension);

  /// \p Name holds a section's length. \p Written is that length as an
  /// expression that may be constant, or empty.
  void addLength(unsigned Dimension, const std::string &Name,
                 TokenRange Written, SourceLocation At);
  void addImplicitIndex(unsigned Dimension, SourceLocation At);
  /// Has Sema report \p Message if \p Condition is constant and false.
  void refuseIfFalse(CodeBuilder Code, llvm::StringRef Condition,
                     llvm::StringRef Message, SourceLocation At);
  unsigned rank() const { return Lengths.size(); }

  /// Reports only the first error.
  void fail(SourceLocation At, const llvm::Twine &Message);
  /// Makes the last checks, and returns whether there has been no error.
  bool finish();

  /// Declares the indices, as 0, and all that is evaluated once. The loops need
  /// a block of their own, since C89 gives their variables no other scope.
  void writeSetup(TokenList &Out) const;
  /// Writes the loops' headers. \p Clauses are those of '#pragma simd'.
  void writeLoops(TokenList &Out, const Governing &Above,
                  llvm::StringRef Clauses = "") const;

  clang::Preprocessor &PP;
  const SourceLocation Loc;
  /// The order of the elements could show, as with a call or a scatter.
  bool Ordered = false;

private:
  struct Length {
    std::string Name;
    std::vector<TokenList> Written;
  };

  TokenList Setup;
  std::vector<Length> Lengths;
  std::vector<std::pair<unsigned, SourceLocation>> ImplicitIndices;
  unsigned Names = 0;
  bool Failed = false;
};

} // namespace gfx
