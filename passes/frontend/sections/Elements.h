// Writes the expression for one element of an array statement.
//
//   a[i:n] = b[0:n:2] * f(x)
//
// becomes `a[first + index] = b[0 + index * stride] * once`, and adds first,
// stride, once and the lengths to the nest, to be evaluated before its loops.
//
// A scalar is evaluated once if it has an effect, or reads an element that the
// statement might overwrite. Any other is read in place. So is an element under
// ?:, &&, || or 'if', which may not exist unless it is chosen, and in C++ an
// argument that may be a bit-field. The statement must not change those.
#pragma once

#include "passes/frontend/sections/Nest.h"

namespace gfx {

/// Where an expression stands.
struct Context {
  /// The dimension that its first section runs along.
  unsigned Dimension = 0;
  /// Some elements do not evaluate it.
  bool Conditional = false;
  /// The scalar conditions under which it is evaluated at all.
  std::string Guard;
  /// It is an argument, so a function may want a reference to it.
  bool Argument = false;
};

class ElementWriter {
public:
  ElementWriter(Nest &Loops, TokenList &Out) : Loops(Loops), Out(Out) {}

  /// Returns the rank. Reductions must have been lowered already.
  unsigned write(TokenRange Tokens, const Context &Where = {});
  /// Writes a condition, and sets the contexts of what it chooses between.
  unsigned writeCondition(TokenRange Tokens, const Context &Where,
                          Context &IfTrue, Context &IfFalse);
  /// The rank of two things that combine element by element.
  unsigned commonRank(unsigned Left, unsigned Right, SourceLocation At);

private:
  bool varies(TokenRange Tokens) const;
  bool isCXX() const { return Loops.PP.getLangOpts().CPlusPlus; }

  unsigned writeAssignmentOrChoice(TokenRange Tokens, const Context &Where);
  unsigned writeAssignment(TokenRange Tokens, size_t At, const Context &Where);
  unsigned writeChoice(TokenRange Tokens, size_t At, const Context &Where);
  unsigned writeLogical(TokenRange Tokens, tok::TokenKind Kind, Context Where);
  unsigned writeArithmetic(TokenRange Tokens, const Context &Where);

  unsigned writeOperand(TokenRange Tokens, const Context &Where);
  unsigned writeGroup(TokenRange Group, const Context &Where);
  void writeImplicitIndex(TokenRange Tokens);
  void writeSection(TokenRange Group, size_t Base, const Context &Where);
  std::string evaluateBound(TokenRange Bound, const Context &Where);

  void writeScalar(TokenRange Tokens, const Context &Where);
  void evaluateOnce(TokenRange Tokens, const Context &Where, bool Reference);
  void evaluateBaseOnce(size_t Base, const Token &Next, const Context &Where);

  Nest &Loops;
  TokenList &Out;
  unsigned Nesting = 0;
};

} // namespace gfx
