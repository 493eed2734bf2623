// Follows the operators down to their operands. Operators keep their order and
// place, so only those that evaluate conditionally need their precedence known.
#include "passes/frontend/sections/Elements.h"
#include "passes/frontend/sections/Syntax.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gfx {

constexpr unsigned MaxNesting = 256;

bool ElementWriter::varies(TokenRange Tokens) const {
  return findVarying(Loops.PP.getLangOpts(), Tokens) != nullptr;
}

unsigned ElementWriter::commonRank(unsigned Left, unsigned Right,
                                   SourceLocation At) {
  if (Left && Right && Left != Right)
    Loops.fail(At, "array sections of rank " + Twine(Left) + " and rank " +
                       Twine(Right) + " cannot be combined");
  return std::max(Left, Right);
}

unsigned ElementWriter::write(TokenRange Tokens, const Context &Where) {
  SaveAndRestore Nested(Nesting, Nesting + 1);
  if (Nesting > MaxNesting) {
    Loops.fail(Loops.Loc, "this array expression is nested more than " +
                              Twine(MaxNesting) + " deep");
    return 0;
  }
  unsigned Rank = 0;
  for (TokenRange Part : splitAtOperator(Tokens, tok::comma)) {
    if (Part.begin() != Tokens.begin())
      Out.push_back(Part.begin()[-1]);
    if (!Part.empty())
      Rank = commonRank(Rank, writeAssignmentOrChoice(Part, Where),
                        Part.front().getLocation());
  }
  return Rank;
}

unsigned ElementWriter::writeAssignmentOrChoice(TokenRange Tokens,
                                                const Context &Where) {
  if (!varies(Tokens)) {
    writeScalar(Tokens, Where);
    return 0;
  }
  Context Inner = Where;
  Inner.Argument = false;
  for (size_t At : findOperators(Tokens)) {
    if (isAssignment(Tokens[At]))
      return writeAssignment(Tokens, At, Inner);
    if (Tokens[At].is(tok::question))
      return writeChoice(Tokens, At, Inner);
  }
  return writeLogical(Tokens, tok::pipepipe, Inner);
}

unsigned ElementWriter::writeAssignment(TokenRange Tokens, size_t At,
                                        const Context &Where) {
  TokenRange Target = Tokens.take_front(At);
  SourceLocation Loc = Tokens[At].getLocation();
  bool Designates = Target.front().isOneOf(tok::period, tok::l_square);
  unsigned Rank = 0;
  if (Designates)
    append_range(Out, Target);
  else if (varies(Target))
    Rank = write(Target, Where);
  else
    Loops.fail(Loc, "an array section cannot be assigned to a scalar; reduce "
                    "it with a '__sec_reduce_' function");

  // A subscript in a subscript may name one element twice.
  int Squares = 0;
  for (const Token &Tok : Target) {
    Squares += Tok.is(tok::l_square) - Tok.is(tok::r_square);
    Loops.Ordered |= Squares > 1 || Tok.is(tok::arrow) ||
                     (Squares == 0 && Tok.is(tok::star)) ||
                     wordOf(Tok) == ImplicitIndex;
  }
  Out.push_back(Tokens[At]);
  return commonRank(Rank, write(Tokens.drop_front(At + 1), Where), Loc);
}

unsigned ElementWriter::writeCondition(TokenRange Tokens, const Context &Where,
                                       Context &IfTrue, Context &IfFalse) {
  Context Inner = Where;
  Inner.Conditional = true;
  unsigned Rank = 0;
  std::string Name;
  if (varies(Tokens) || Tokens.empty()) {
    Rank = write(Tokens, Where);
  } else if (Where.Conditional && Where.Guard.empty() && !hasEffects(Tokens)) {
    append_range(Out, Tokens);
  } else {
    Name = Loops.newName();
    Loops.setup(Tokens.front().getLocation())
        .bindText("name", Name)
        .bindText("guard", Where.Guard)
        .bind("value", Tokens)
        .write("const int $name = $guard ($value) ? 1 : 0;");
    Loops.code(Out).write(Name);
  }
  IfTrue = IfFalse = Inner;
  if (!Name.empty()) {
    IfTrue.Guard += Name + " && ";
    IfFalse.Guard += "!" + Name + " && ";
  }
  return Rank;
}

unsigned ElementWriter::writeChoice(TokenRange Tokens, size_t At,
                                    const Context &Where) {
  SourceLocation Loc = Tokens[At].getLocation();
  TokenRange Rest = Tokens.drop_front(At + 1);
  TokenRange Chosen = splitAtOperator(Rest, tok::colon).front();
  if (Chosen.size() == Rest.size()) {
    Loops.fail(Loc, "this '?' has no ':'");
    return 0;
  }
  Context IfTrue = Where, IfFalse = Where;
  IfFalse.Conditional = true;
  // In GNU's x ?: y, the condition is also the value.
  unsigned Rank = Chosen.empty() ? write(Tokens.take_front(At), Where)
                                 : writeCondition(Tokens.take_front(At), Where,
                                                  IfTrue, IfFalse);
  Out.push_back(Tokens[At]);
  Rank = commonRank(Rank, write(Chosen, IfTrue), Loc);
  Out.push_back(Rest[Chosen.size()]);
  return commonRank(Rank, write(Rest.drop_front(Chosen.size() + 1), IfFalse),
                    Loc);
}

unsigned ElementWriter::writeLogical(TokenRange Tokens, tok::TokenKind Kind,
                                     Context Where) {
  SmallVector<TokenRange> Parts = splitAtOperator(Tokens, Kind);
  if (Parts.size() == 1)
    return Kind == tok::pipepipe ? writeLogical(Tokens, tok::ampamp, Where)
                                 : writeArithmetic(Tokens, Where);
  unsigned Rank = 0;
  for (TokenRange Part : drop_end(Parts)) {
    Context IfTrue, IfFalse;
    const Token &Operator = *Part.end();
    Rank = commonRank(Rank, writeCondition(Part, Where, IfTrue, IfFalse),
                      Operator.getLocation());
    Out.push_back(Operator);
    Where = Kind == tok::ampamp ? IfTrue : IfFalse;
  }
  return commonRank(Rank, write(Parts.back(), Where),
                    Tokens.back().getLocation());
}

unsigned ElementWriter::writeArithmetic(TokenRange Tokens,
                                        const Context &Where) {
  SmallVector<size_t> Ends = findOperators(Tokens);
  Ends.push_back(Tokens.size());
  unsigned Rank = 0;
  size_t Start = 0;
  bool MayBeAddress = false;
  for (size_t End : Ends) {
    TokenRange Operand = Tokens.slice(Start, End - Start);
    bool MayBeCast = !Operand.empty() && Operand[0].is(tok::l_paren) &&
                     unitLength(Operand) == Operand.size() &&
                     mayBeType(inside(Operand));
    if (varies(Operand))
      Rank = commonRank(Rank, writeOperand(Operand, Where),
                        Operand.front().getLocation());
    else if (MayBeCast || (MayBeAddress && !hasEffects(Operand)))
      append_range(Out, Operand);
    else
      writeScalar(Operand, Where);
    if (End < Tokens.size()) {
      MayBeAddress = MayBeCast && Tokens[End].is(tok::amp);
      Out.push_back(Tokens[End]);
    }
    Start = End + 1;
  }
  return Rank;
}

/// Whether a scalar reads an element, which the statement might overwrite.
static bool readsElement(TokenRange Tokens) {
  for (auto [I, Tok] : enumerate(Tokens))
    if (Tok.is(tok::l_square) ||
        (Tok.is(tok::star) && (I == 0 || Tokens[I - 1].is(tok::l_paren))))
      return true;
  return false;
}

void ElementWriter::writeScalar(TokenRange Tokens, const Context &Where) {
  bool IsValue = !Tokens.empty() &&
                 !Tokens[0].isOneOf(tok::l_brace, tok::period, tok::kw_throw) &&
                 !Tokens.back().isOneOf(tok::star, tok::amp);
  if (IsValue && hasEffects(Tokens))
    return evaluateOnce(Tokens, Where, Where.Argument);
  // A reference cannot be bound to a member that is a bit-field.
  bool MayBeBitField =
      Where.Argument && isCXX() && IsValue && Tokens.back().is(tok::identifier);
  if (IsValue && readsElement(Tokens) && !Where.Conditional && !MayBeBitField)
    return evaluateOnce(Tokens, Where, Where.Argument);
  append_range(Out, Tokens);
}

void ElementWriter::evaluateOnce(TokenRange Tokens, const Context &Where,
                                 bool Reference) {
  std::string Name = Loops.newName(Tokens);
  CodeBuilder Code = Loops.setup(Tokens.front().getLocation());
  StringRef Auto = Reference ? "auto &&" : "auto";
  Code.bindText("name", Name)
      .bindText("guard", Where.Guard)
      .bindText("auto", isCXX() ? Auto : "__auto_type")
      .bind("value", Tokens);
  if (!Where.Guard.empty())
    Code.bindText("type", Name + "type")
        .write(isCXX() ? R"(typedef __decay(decltype($value)) $type;
                            $type $name = $guard true ? ($value) : $type();)"
                       : R"(typedef __typeof__(1 ? ($value) : ($value)) $type;
                            $type $name = $guard 1 ? ($value) : ($type){0};)");
  else if (!isCXX() && stripParentheses(Tokens).back().is(tok::identifier))
    // This promotes a bit-field, which __auto_type would refuse.
    Code.write("$auto $name = 1 ? ($value) : ($value);");
  else
    Code.write("$auto $name = ($value);");
  Loops.code(Out).write(Name);
}

} // namespace gfx
