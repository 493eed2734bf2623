// Parse the clauses of a pragma.
//
// Clauses and modifiers have one shape, name or name(arguments), so both are
// first split into such items and then interpreted.
#include "passes/frontend/cilk/Clauses.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gfx::cilk {
namespace {

struct Item {
  StringRef Name;
  SourceLocation Loc;
  TokenRange Arguments;
  bool HasParentheses = false;
};

GfxClauseKind dataKind(StringRef Name) {
  return StringSwitch<GfxClauseKind>(Name)
      .Case("in", GFX_CLAUSE_IN)
      .Case("out", GFX_CLAUSE_OUT)
      .Case("inout", GFX_CLAUSE_INOUT)
      .Case("pin", GFX_CLAUSE_PIN)
      .Case("nocopy", GFX_CLAUSE_NOCOPY)
      .Default(GFX_CLAUSE_NONE);
}

class ClauseParser {
public:
  explicit ClauseParser(Preprocessor &PP) : PP(PP) {}

  bool parseOffload(TokenRange Pragma, OffloadKind Kind, Construct &Result);
  bool parseSimdClause(const Item &Clause, Construct &Result);
  bool forEachItem(TokenRange Tokens, function_ref<bool(const Item &)> Parse);
  bool checkBrackets(TokenRange Pragma);

private:
  bool error(const Item &At, const Twine &Message) {
    return fail(PP, At.Loc, Message);
  }
  bool unknown(const Item &At, StringRef What);
  bool parseExpression(const Item &Clause, TokenRange &Result);
  bool parseList(const Item &Clause, std::vector<TokenRange> &Result);
  bool parseOperand(const Item &Clause, TokenRange Tokens, Operand &Result);
  bool parseOperands(const Item &Clause, TokenRange Tokens,
                     std::vector<Operand> &Result);
  bool parseLinear(const Item &Clause, Construct &Result);
  bool parseTarget(const Item &Clause, Construct &Result);
  bool parseInto(const Item &Modifier, DataClause &Result);
  bool parseModifier(const Item &Modifier, DataClause &Result);
  bool parseData(const Item &Clause, DataClause &Result);
  bool parseOffloadClause(const Item &Clause, OffloadKind Kind,
                          Construct &Result);

  Preprocessor &PP;
  bool SawTarget = false;
  bool SawOptional = false;
};

/// A stray bracket or semicolon would derail the parse of the generated code.
bool ClauseParser::checkBrackets(TokenRange Pragma) {
  SmallVector<const Token *> Open;
  for (const Token &Tok : Pragma) {
    if (isOpening(Tok)) {
      Open.push_back(&Tok);
      continue;
    }
    bool InBraces = !Open.empty() && Open.back()->is(tok::l_brace);
    tok::TokenKind Partner = Tok.is(tok::r_paren)    ? tok::l_paren
                             : Tok.is(tok::r_square) ? tok::l_square
                                                     : tok::l_brace;
    if (isClosing(Tok) ? Open.empty() || Open.pop_back_val()->isNot(Partner)
                       : Tok.is(tok::semi) && !InBraces)
      return fail(PP, Tok.getLocation(),
                  "unexpected '" + spell(PP, Tok) + "' in this pragma");
  }
  return Open.empty() ||
         fail(PP, Open.back()->getLocation(),
              "this '" + spell(PP, *Open.back()) + "' is not closed");
}

bool ClauseParser::forEachItem(TokenRange Tokens,
                               function_ref<bool(const Item &)> Parse) {
  while (!Tokens.empty()) {
    const Token &Name = Tokens.front();
    Tokens = Tokens.drop_front();
    if (Name.is(tok::comma))
      continue;
    Item Next{wordOf(Name), Name.getLocation(), {}};
    if (Next.Name.empty())
      return error(Next, "expected a clause, not '" + spell(PP, Name) + "'");
    if (!Tokens.empty() && Tokens.front().is(tok::l_paren)) {
      size_t Length = unitLength(Tokens);
      Next.HasParentheses = true;
      Next.Arguments = Tokens.slice(1, Length - 2);
      Tokens = Tokens.drop_front(Length);
    }
    if (!Parse(Next))
      return false;
  }
  return true;
}

bool ClauseParser::unknown(const Item &At, StringRef What) {

  return error(At, "'" + At.Name + "' is not " + What);
}

bool ClauseParser::parseExpression(const Item &Clause, TokenRange &Result) {
  if (!Result.empty())
    return error(Clause, "'" + Clause.Name + "' is given twice");
  Result = Clause.Arguments;
  return !Result.empty() || error(Clause, "'" + Clause.Name +
                                              "' needs an expression in "
                                              "parentheses");
}

bool ClauseParser::parseList(const Item &Clause,
                             std::vector<TokenRange> &Result) {
  for (TokenRange Part : split(Clause.Arguments, tok::comma)) {
    if (Part.empty())
      return error(Clause, "expected an expression in '" + Clause.Name + "'");
    Result.push_back(Part);
  }
  return true;
}

bool ClauseParser::parseOperand(const Item &Clause, TokenRange Tokens,
                                Operand &Result) {
  if (Tokens.empty() ||
      !Tokens.front().isOneOf(tok::identifier, tok::kw_this, tok::coloncolon,
                              tok::l_paren, tok::star))
    return error(Clause, "expected a variable in '" + Clause.Name + "'");

  Result.Base = Tokens;
  for (size_t I = 0; I < Tokens.size();) {
    if (I && Tokens[I].is(tok::identifier) && Tokens[I - 1].is(tok::identifier))
      return fail(PP, Tokens[I].getLocation(),
                  "expected ',' or ':' before '" + wordOf(Tokens[I]) + "'");
    size_t Length = unitLength(Tokens.drop_front(I));
    SmallVector<TokenRange> Bounds;
    if (Tokens[I].is(tok::l_square))
      Bounds = split(Tokens.slice(I + 1, Length - 2), tok::colon);
    bool InSection = Result.Base.size() != Tokens.size();
    bool IsWhole = Bounds.size() == 2 && Length == 3;
    if (!InSection && Bounds.size() == 2 && (IsWhole || !Bounds[1].empty()))
      Result = {Tokens.take_front(I), Bounds[0], Bounds[1]};
    else if (InSection ? !IsWhole : Bounds.size() > 1)
      return fail(PP, Tokens[I].getLocation(),
                  "a section in a clause must have the form a[first:count]");
    I += Length;
  }
  return true;
}

bool ClauseParser::parseOperands(const Item &Clause, TokenRange Tokens,
                                 std::vector<Operand> &Result) {
  return all_of(split(Tokens, tok::comma), [&](TokenRange Part) {
    return parseOperand(Clause, Part, Result.emplace_back());
  });
}

bool ClauseParser::parseTarget(const Item &Clause, Construct &Result) {
  if (std::exchange(SawTarget, true))
    return error(Clause, "'target' is given twice");
  SmallVector<TokenRange> Parts = split(Clause.Arguments, tok::colon);
  if (Parts.size() > 2 || spell(PP, Parts[0]) != "gfx" || Parts.back().empty())
    return error(Clause, "the target must be 'gfx' or 'gfx:number'");
  if (Parts.size() == 2)
    Result.Device = Parts[1];
  return true;
}

bool ClauseParser::parseInto(const Item &Modifier, DataClause &Result) {
  if (Result.Kind != GFX_CLAUSE_IN && Result.Kind != GFX_CLAUSE_OUT)
    return error(Modifier, "'into' goes with 'in' or 'out'");
  return parseOperands(Modifier, Modifier.Arguments, Result.Into) &&
         (Result.Into.size() == Result.Operands.size() ||
          error(Modifier,
                "'into' needs one variable for each of its clause's"));
}

bool ClauseParser::parseModifier(const Item &Modifier, DataClause &Result) {
  if (Modifier.Name == "into")
    return parseInto(Modifier, Result);
  TokenRange *Value = StringSwitch<TokenRange *>(Modifier.Name)
                          .Case("length", &Result.Length)
                          .Case("alloc_if", &Result.AllocIf)
                          .Case("free_if", &Result.FreeIf)
                          .Case("align", &Result.Align)
                          .Default(nullptr);
  if (!Value)
    return unknown(Modifier,
                   "a modifier; use length, alloc_if, free_if, align or into");
  return parseExpression(Modifier, *Value);
}

bool ClauseParser::parseData(const Item &Clause, DataClause &Result) {
  Result.Kind = dataKind(Clause.Name);
  SmallVector<TokenRange> Parts = split(Clause.Arguments, tok::colon);
  if (!parseOperands(Clause, Parts[0], Result.Operands))
    return false;
  for (TokenRange Modifiers : drop_begin(Parts)) {
    if (Modifiers.empty())
      return error(Clause, "expected a modifier after ':'");
    if (!forEachItem(Modifiers, [&](const Item &Modifier) {
          return parseModifier(Modifier, Result);
        }))
      return false;
  }
  for (const Operand &Name : Result.Operands)
    if (Name.isSection() && !Result.Length.empty())
      return fail(PP, Name.location(), "a section cannot also have a 'length'");
  return true;
}

bool ClauseParser::parseOffloadClause(const Item &Clause, OffloadKind Kind,
                                      Construct &Result) {
  if (Clause.Name == "target")
    return parseTarget(Clause, Result);
  if (Clause.Name == "if")
    return parseExpression(Clause, Result.OffloadIf);
  if (Clause.Name == "status")
    return parseExpression(Clause, Result.Status);
  if (Clause.Name == "wait")
    return parseList(Clause, Result.Waits);
  if (Clause.Name == "mandatory" || Clause.Name == "optional") {
    if (Clause.Name == "mandatory")
      Result.Flags |= GFX_CLAUSE_MANDATORY;
    else
      SawOptional = true;
    if (Clause.HasParentheses)
      return error(Clause, "'" + Clause.Name + "' takes no argument");
    return !((Result.Flags & GFX_CLAUSE_MANDATORY) && SawOptional) ||
           error(Clause, "'mandatory' and 'optional' exclude each other");
  }
  if (Kind == OffloadKind::Wait)
    return unknown(Clause, "a clause of '#pragma offload_wait'");
  if (Clause.Name == "signal")
    return parseExpression(Clause, Result.Signal);
  if (dataKind(Clause.Name) != GFX_CLAUSE_NONE)
    return parseData(Clause, Result.Data.emplace_back());
  return unknown(Clause, "an offload clause");
}

bool ClauseParser::parseOffload(TokenRange Pragma, OffloadKind Kind,
                                Construct &Result) {
  Result.Loc = Pragma.front().getLocation();
  Result.Offloads = true;
  if (!checkBrackets(Pragma) ||
      !forEachItem(Pragma.drop_front(), [&](const Item &Clause) {
        return parseOffloadClause(Clause, Kind, Result);
      }))
    return false;
  if (!SawTarget)
    return fail(PP, Result.Loc, "this pragma needs 'target(gfx)'");
  if (Kind == OffloadKind::Wait && Result.Waits.empty())
    return fail(PP, Result.Loc, "'#pragma offload_wait' needs 'wait(tag)'");
  return true;
}

/// Unlike OpenMP's, each variable has its own step.
bool ClauseParser::parseLinear(const Item &Clause, Construct &Result) {
  for (TokenRange Part : split(Clause.Arguments, tok::comma)) {
    SmallVector<TokenRange> Sides = split(Part, tok::colon);
    if (Sides.size() > 2 || Sides[0].size() != 1 || Sides.back().empty() ||
        Part[0].isNot(tok::identifier))
      return error(Clause, "expected 'linear(variable [: step], ...)'");
    Result.Linears.push_back(
        {Part[0], Sides.size() == 2 ? Sides[1] : TokenRange()});
  }
  return true;
}

bool ClauseParser::parseSimdClause(const Item &Clause, Construct &Result) {
  if (Clause.Name == "vectorlength")
    return parseList(Clause, Result.VectorLengths);
  if (Clause.Name == "linear")
    return parseLinear(Clause, Result);
  if (is_contained({"vectorlengthfor", "assert", "noassert", "vecremainder",
                    "novecremainder"},
                   Clause.Name))
    return true;

  std::optional<GfxOp> Op = GFX_OP_PRIVATE;
  TokenRange List = Clause.Arguments;
  if (Clause.Name == "reduction") {
    SmallVector<TokenRange> Parts = split(List, tok::colon);
    Op = reductionOp(Parts[0]);
    List = Parts.back();
    if (!Op || Parts.size() != 2)
      return error(Clause, "expected 'reduction(operator : variables)', with "
                           "one of + - * & | ^ && || min max");
  } else if (Clause.Name != "private") {
    return unknown(Clause, "a clause of '#pragma simd'");
  }

  std::vector<Operand> Names;
  if (!parseOperands(Clause, List, Names))
    return false;
  for (const Operand &Name : Names)
    Result.Variables.push_back({*Op, Name});
  return true;
}

} // namespace

bool parseOffload(Preprocessor &PP, TokenRange Pragma, OffloadKind Kind,
                  Construct &Result) {
  return ClauseParser(PP).parseOffload(Pragma, Kind, Result);
}

bool parseSimd(Preprocessor &PP, TokenRange Pragma, Construct &Result) {
  ClauseParser Parser(PP);
  return Parser.checkBrackets(Pragma) &&
         Parser.forEachItem(Pragma.drop_front(), [&](const Item &Clause) {
           return Parser.parseSimdClause(Clause, Result);
         });
}

bool parseGrainsize(Preprocessor &PP, TokenRange Pragma, TokenRange &Result) {
  if (!ClauseParser(PP).checkBrackets(Pragma))
    return false;
  if (Pragma.size() < 4 || wordOf(Pragma[1]) != "grainsize" ||
      Pragma[2].isNot(tok::equal))
    return fail(PP, Pragma.front().getLocation(),
                "expected '#pragma cilk grainsize = expression'");
  Result = Pragma.drop_front(3);
  return true;
}

} // namespace gfx::cilk
