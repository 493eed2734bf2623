// Keeps the parts of a file whose declarations a pragma marks for the device.
#pragma once

#include "passes/frontend/tokens/Tokens.h"

namespace gfx {

class MarkedRanges {
public:
  explicit MarkedRanges(clang::Preprocessor &PP) : PP(PP) {}

  /// \p Pragma starts with the word offload_attribute.
  void addPragma(TokenRange Pragma);

  /// The same for OpenMP's \p Directive, which starts or ends a marked range.
  void push(SourceLocation Loc, llvm::StringRef Directive);
  void pop(SourceLocation Loc, llvm::StringRef Directive);

  /// Whether target(gfx) is in force at \p Loc.
  bool contains(SourceLocation Loc) const;

  /// Reports each push that has had no pop.
  void checkBalance() const;

private:
  struct State {
    SourceLocation Loc;
    bool Marked;
    llvm::StringRef Directive = "";
  };

  clang::Preprocessor &PP;
  /// The state from each pragma on, in the order of the source.
  std::vector<State> Changes;
  /// The state before each open push.
  std::vector<State> Pushed;
};

} // namespace gfx
