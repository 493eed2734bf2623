// Finds where a statement ends, before clang has parsed it.
//
// Copies one statement or bracketed group, knowing only enough grammar to find
// its end. A hook rewrites whatever it wants to on the way.
#pragma once

#include "passes/frontend/reader/TokenStream.h"

#include <functional>

namespace gfx {

/// What a hook has consumed and replaced.
enum class Rewritten { Nothing, Fragment, Statement };

class StatementCopier {
public:
  StatementCopier(clang::Preprocessor &PP, TokenStream &In, TokenList &Out,
                  std::function<Rewritten()> Hook)
      : PP(PP), In(In), Out(Out), Hook(std::move(Hook)) {}

  /// Copies a token, or lets the hook replace what starts there.
  void copyNext();
  /// Copies from an opening bracket to its partner. Without one, does nothing.
  void copyGroup();
  void copyStatement();

  /// Runs \p Copy and returns its tokens instead of leaving them in the output.
  TokenList capture(llvm::function_ref<void()> Copy);

private:
  void copyToken() { Out.push_back(In.take()); }
  bool copyIf(tok::TokenKind Kind);
  void copyThrough(tok::TokenKind Last);
  void copyCaseLabel();
  void copyKeywordAndCondition();
  bool copyStatementPart();
  void refuseNesting();

  clang::Preprocessor &PP;
  TokenStream &In;
  TokenList &Out;
  std::function<Rewritten()> Hook;
  unsigned Nesting = 0;
};

} // namespace gfx
