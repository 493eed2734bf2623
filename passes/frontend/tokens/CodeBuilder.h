// Writes the front end's generated code, as tokens, from templates.
//
// A template is source text, in which @name is a reserved identifier of ours
// and $name stands for tokens or text bound to that name.
#pragma once

#include "passes/frontend/tokens/Tokens.h"

#include "llvm/ADT/StringMap.h"

namespace gfx {

/// The name of each buffer that holds generated text.
constexpr llvm::StringLiteral GeneratedBuffer = "<gfx-offload>";

/// A copy starts with the bindings of the original, and appends to the same
/// output. All that it writes is attributed to the line of \p Loc.
class CodeBuilder {
public:
  CodeBuilder(clang::Preprocessor &PP, TokenList &Out, SourceLocation Loc)
      : PP(PP), Out(Out), Loc(Loc) {}

  CodeBuilder at(SourceLocation NewLoc) const;
  bool isCXX() const { return PP.getLangOpts().CPlusPlus; }
  clang::Preprocessor &preprocessor() const { return PP; }

  /// The tokens keep their locations, and must outlive their last use.
  CodeBuilder &bind(llvm::StringRef Name, TokenRange Tokens);
  /// Binds \p Default, as text, if there are no tokens.
  CodeBuilder &bind(llvm::StringRef Name, TokenRange Tokens,
                    llvm::StringRef Default);
  /// The text may use @names, and $names that are bound to tokens.
  CodeBuilder &bindText(llvm::StringRef Name, const llvm::Twine &Text);
  CodeBuilder &bindNumber(llvm::StringRef Name, long Value);
  /// Binds $position to a marker's file, line and column arguments.
  CodeBuilder &bindPosition();

  void write(llvm::StringRef Template);
  /// The tokens that write would append. They last as long as the preprocessor.
  TokenRange tokens(llvm::StringRef Template);

  /// Code for infinity, or for \p Type's greatest number if the options rule
  /// infinities out.
  std::string greatestReal(llvm::StringRef Type) const;

  /// Has Sema report \p Message unless the constant \p Condition holds.
  void require(llvm::StringRef Condition, const llvm::Twine &Message);

private:
  std::string substituteText(llvm::StringRef Template) const;
  clang::FileID createBuffer(llvm::StringRef Text) const;
  void append(Token Raw);

  clang::Preprocessor &PP;
  TokenList &Out;
  SourceLocation Loc;
  llvm::StringMap<TokenRange> BoundTokens;
  llvm::StringMap<std::string> BoundText;
};

} // namespace gfx
