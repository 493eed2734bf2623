// Write one element of an operand.
//
// An operand is a name or parentheses, with prefixes and with subscripts, calls
// and members after it. The ranks of its subscripts add up.
#include "passes/frontend/sections/Elements.h"
#include "passes/frontend/sections/Syntax.h"

using namespace clang;
using namespace llvm;

namespace gfx {

/// Whether \p Tok continues a name or a member access.
static bool joins(const Token &Tok) {
  return Tok.isOneOf(tok::period, tok::arrow, tok::coloncolon,
                     tok::kw_template);
}

unsigned ElementWriter::writeGroup(TokenRange Group, const Context &Where) {
  Out.push_back(Group.front());
  unsigned Rank = write(inside(Group), Where);
  Out.push_back(Group.back());
  return Rank;
}

unsigned ElementWriter::writeOperand(TokenRange Tokens, const Context &Where) {
  unsigned Rank = 0;
  size_t Base = Out.size(); // Where the postfix expression starts.
  bool InBase = false, BaseVaries = false, MayBeCast = false;
  for (size_t I = 0; I < Tokens.size();) {
    const Token &Tok = Tokens[I];
    size_t Arguments = templateArgumentsAt(Tokens, I);
    TokenRange Unit =
        Arguments ? Tokens.slice(I, Arguments) : unitAt(Tokens, I);
    bool IsWord = !wordOf(Tok).empty();
    bool Starts = !InBase || (IsWord && !joins(Tokens[I - 1])) ||
                  (MayBeCast && Tok.is(tok::l_paren));
    if (Starts)
      Base = Out.size();
    bool IsCall = !Starts && Tok.is(tok::l_paren);
    bool IsSection = isSectionAt(Loops.PP.getLangOpts(), Tokens, I);
    bool Varies = IsSection || varies(Unit);
    Context Inner = Where;
    Inner.Argument = IsCall;
    if (!IsCall)
      Inner.Dimension += Rank;

    if (Tok.isOneOf(tok::kw_sizeof, tok::kw_alignof, tok::kw__Alignof)) {
      Loops.fail(Tok.getLocation(),
                 "an array section has no size or alignment");
    } else if (wordOf(Tok) == ImplicitIndex) {
      Unit = Tokens.drop_front(I).take_front(4);
      writeImplicitIndex(Unit);
    } else if (IsSection) {
      writeSection(Unit, Base, Inner);
      ++Rank;
    } else if (IsCall && (Varies || BaseVaries)) {
      Loops.Ordered = true;
      Rank = commonRank(Rank, writeGroup(Unit, Inner), Tok.getLocation());
    } else if (Varies || (!Starts && Tok.is(tok::l_square))) {
      Rank += writeGroup(Unit, Inner);
      Loops.Ordered |= Varies && hasEffects(Tokens);
    } else {
      append_range(Out, Unit);
    }

    I += Unit.size();
    BaseVaries |= Varies;
    MayBeCast = Starts && Tok.is(tok::l_paren) && mayBeType(inside(Unit));
    InBase =
        IsWord || isOpening(Tok) || Tok.isLiteral() || joins(Tok) || Arguments;
    if (!BaseVaries && I < Tokens.size() && Tok.is(tok::l_paren))
      evaluateBaseOnce(Base, Tokens[I], Where);
  }
  return Rank;
}

/// For the f() of f()[0:n], which has just been written.
void ElementWriter::evaluateBaseOnce(size_t Base, const Token &Next,
                                     const Context &Where) {
  TokenList Tokens(Out.begin() + Base, Out.end());
  bool Parenthesised = unitLength(Tokens) == Tokens.size();
  if (!Next.isOneOf(tok::l_square, tok::arrow, tok::period) ||
      !hasEffects(Tokens))
    return;
  // What a guard protects has no value to stand in for it, if it is an object.
  if (!Where.Guard.empty() && (isCXX() || Next.is(tok::period)))
    return;
  Out.resize(Base);
  if (isCXX() || Next.isNot(tok::period) || !Parenthesised)
    return evaluateOnce(Tokens, Where, /*Reference=*/true);

  TokenList Address;
  Loops.code(Address).bind("object", Tokens).write("&$object");
  Loops.code(Out).write("(*");
  evaluateOnce(Address, Where, /*Reference=*/false);
  Loops.code(Out).write(")");
}

void ElementWriter::writeImplicitIndex(TokenRange Tokens) {
  SourceLocation Loc = Tokens.front().getLocation();
  TokenRange Argument = Tokens.drop_front();
  uint16_t Dimension = 0;
  if (Argument.size() != 3 || Argument[0].isNot(tok::l_paren) ||
      StringRef(spell(Loops.PP, inside(Argument))).getAsInteger(0, Dimension))
    return Loops.fail(Loc, "'__sec_implicit_index' takes the number of a "
                           "dimension, such as 0");
  Loops.addImplicitIndex(Dimension, Loc);
  Loops.code(Out).write("(+" + Nest::indexName(Dimension) + ")");
}

/// Returns the name of a variable that holds \p Bound.
std::string ElementWriter::evaluateBound(TokenRange Bound,
                                         const Context &Where) {
  SourceLocation Loc = Bound.front().getLocation();
  if (varies(Bound))
    Loops.fail(Loc, "the start, length and stride of an array section must be "
                    "scalars");
  std::string Name = Loops.newName();
  Loops.setup(Loc)
      .bindText("name", Name)
      .bindText("guard", Where.Guard)
      .bind("bound", Bound)
      .write(Where.Guard.empty()
                 ? "const long $name = (long)(($bound) | 0);"
                 : "const long $name = $guard 1 ? (long)(($bound) | 0) : 0;");
  return Name;
}

/// a[0:::n] is lexed as '::' and ':', but means ':' and '::'.
static TokenList separateColons(TokenRange Subscript) {
  TokenList Tokens = Subscript.vec();
  for (size_t I = 1; I < Tokens.size(); ++I)
    if (Tokens[I - 1].is(tok::coloncolon) && Tokens[I].is(tok::colon))
      std::swap(Tokens[I - 1], Tokens[I]);
  return Tokens;
}

void ElementWriter::writeSection(TokenRange Group, size_t Base,
                                 const Context &Where) {
  SourceLocation Loc = Group.front().getLocation();
  TokenList Subscript = separateColons(inside(Group));
  SmallVector<TokenRange> Parts = split(Subscript, tok::colon);
  bool Whole = Subscript.size() == 1 && Parts.size() == 2;
  if (!Whole && (Parts.size() < 2 || Parts.size() > 3 || Parts[1].empty() ||
                 Parts.back().empty()))
    return Loops.fail(Loc, "expected an array section: '[first:count]', "
                           "'[first:count:stride]' or '[:]'");

  TokenList Count = Parts[1].vec();
  if (Whole) {
    TokenRange Array = TokenRange(Out).drop_front(Base);
    Loops.refuseIfFalse(
        Loops.setup(Loc).bind("array", Array),
        isCXX() ? "__is_array(__typeof__($array))"
                : "!__builtin_types_compatible_p(__typeof__($array), "
                  "__typeof__(&($array)[0]))",
        "'[:]' needs an array of known length; write '[first:count]'", Loc);
    Loops.code(Count)
        .bind("array", Array)
        .write("sizeof($array) / sizeof(($array)[0])");
  }

  std::string Index = Nest::indexName(Where.Dimension);
  std::string First = Parts[0].empty() ? "0" : evaluateBound(Parts[0], Where);
  // The first section in each dimension sets its length, whatever the guard.
  Context ForCount = Where.Dimension < Loops.rank() ? Where : Context();
  std::string Length = evaluateBound(Count, ForCount);
  Loops.addLength(Where.Dimension, Length,
                  Whole || !hasEffects(Count) ? Count : TokenList(), Loc);
  if (Parts.size() == 3)
    Index += " * " + evaluateBound(Parts[2], Where);
  Out.push_back(Group.front());
  Loops.code(Out).write(First + " + " + Index);
  Out.push_back(Group.back());
}

} // namespace gfx
