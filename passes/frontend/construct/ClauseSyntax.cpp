#include "passes/frontend/construct/ClauseSyntax.h"

using namespace clang;
using namespace llvm;

namespace gfx {

std::optional<Refusal> splitClauses(const Preprocessor &PP, TokenRange Tokens,
                                    SmallVectorImpl<Clause> &Found) {
  for (size_t Length = 1; !Tokens.empty(); Tokens = Tokens.drop_front(Length)) {
    const Token &Name = Tokens.front();
    Length = 1;
    if (Name.is(tok::comma))
      continue;
    if (wordOf(Name).empty())
      return Refusal{Name.getLocation(),
                     "expected a clause, not '" + spell(PP, Name) + "'"};
    if (Tokens.size() > 1 && Tokens[1].is(tok::l_paren)) {
      Length += unitLength(Tokens.drop_front());
      if (Tokens[Length - 1].isNot(tok::r_paren))
        return Refusal{Name.getLocation(), "the brackets of '" +
                                               wordOf(Name).str() +
                                               "' do not match"};
    }
    Found.push_back({Tokens.take_front(Length)});
  }
  return std::nullopt;
}

TokenRange takeArguments(TokenRange &Tokens) {
  const size_t Length =
      !Tokens.empty() && Tokens[0].is(tok::l_paren) ? unitLength(Tokens) : 0;
  const TokenRange Arguments =
      Length ? Tokens.slice(1, Length - 2) : TokenRange();
  Tokens = Tokens.drop_front(Length);
  return Arguments;
}

/// The number of items in \p Array from \p First to its end.
static TokenRange countRest(CodeBuilder Code, TokenRange Array,
                            TokenRange First) {
  return Code.bind("base", Array)
      .bind("first", First, "0")
      .bindText("pointer", Code.isCXX()
                               ? "__is_pointer(__typeof__($base))"
                               : "__builtin_types_compatible_p(__typeof__($"
                                 "base), __typeof__(&($base)[0]))")
      .tokens(R"(__extension__({
        _Static_assert(!$pointer, "a section of a pointer needs a length");
        (long)(sizeof($base) / sizeof(($base)[0])) - (long)($first); }))");
}

std::optional<TokenRange> findDimensions(CodeBuilder Code, TokenRange Item,
                                         SmallVectorImpl<Dimension> &Found) {
  TokenRange Base = Item, Array;

  for (size_t I = 0, Length = 0; I < Item.size(); I += Length) {
    Length = unitLength(Item.drop_front(I));
    // In c ? a : b[i], the subscript belongs to one side.
    if (Item[I].is(tok::question))
      return Item;
    if (!I || Item[I].isNot(tok::l_square)) {
      if (!Found.empty())
        return std::nullopt;
      continue;
    }
    SmallVector<TokenRange> Bounds =
        split(Item.slice(I + 1, Length - 2), tok::colon);
    if (Found.empty() && Bounds.size() == 1 && I + Length < Item.size())
      continue;
    if (Found.empty())
      Array = Base = Item.take_front(I);
    Found.push_back({Bounds[0],
                     Bounds.size() == 1  ? Code.tokens("1")
                     : Bounds[1].empty() ? countRest(Code, Array, Bounds[0])
                                         : Bounds[1],
                     Bounds.size() > 2 ? Bounds[2] : TokenRange()});
    Array = Code.bind("array", Array).tokens("($array)[0]");
  }
  return Base;
}

/// A section is contiguous, so its first dimension says which items it covers.
const char *readOperand(const CodeBuilder &Code, TokenRange Item,
                        Operand &Name) {
  SmallVector<Dimension> Bounds;
  std::optional<TokenRange> Base =
      findDimensions(Code.at(Item[0].getLocation()), Item, Bounds);
  if (!Base)
    return "a member of a section";
  if (any_of(Bounds,
             [](const Dimension &Each) { return !Each.Stride.empty(); }))
    return "a section with a stride";
  Name = {*Base, {}, {}};
  if (!Bounds.empty())
    Name = {*Base, Bounds[0].First, Bounds[0].Count};
  return nullptr;
}

void addVariables(TokenRange Item, std::vector<TokenRange> &Found) {
  Item = stripParentheses(Item);
  for (size_t I = 0; I < Item.size(); I += unitLength(Item.drop_front(I)))
    if (Item[I].is(tok::question)) {
      for (TokenRange Side : split(Item.drop_front(I + 1), tok::colon))
        addVariables(Side, Found);
      return;
    }
  if (!Item.empty() && Item.back().isNot(tok::r_paren))
    Found.push_back(Item);
}

/// Rows that turn out to be whole are one run.
bool addRuns(CodeBuilder Code, TokenRange Item, DataClause Map,
             Construct &Result) {
  SmallVector<Dimension> Bounds;
  std::optional<TokenRange> Base = findDimensions(Code, Item, Bounds);
  if (!Base || Bounds.empty() ||
      (Bounds.size() == 1 && Bounds[0].Stride.empty()))
    return false;

  TokenRange IsWhole = Code.tokens("1"), Row = *Base;
  for (auto [Depth, Each] : enumerate(Bounds)) {
    Code.bind("whole", IsWhole)
        .bind("row", Row)
        .bind("first", Each.First, "0")
        .bind("count", Each.Count)
        .bind("stride", Each.Stride, "1");
    IsWhole = Code.tokens(Depth == 0 ? "($stride) == 1 && ($count) > 0" : R"(
      $whole && ($stride) == 1 && (const void *)&$row == (const void *)&$row[0] &&
      sizeof($row) / sizeof($row[0]) == (unsigned long)($count))");
    Row = Code.tokens("($row)[$first]");
  }
  Code.bind("whole", IsWhole);
  DataClause AtOnce = Map;
  AtOnce.Operands = {
      {*Base, Bounds[0].First,
       Code.bind("count", Bounds[0].Count).tokens("$whole ? ($count) : 0")}};
  (AtOnce.Over.empty() ? Result.Data : Result.Separate).push_back(AtOnce);

  Operand Run = {*Base, {}, {}};
  for (auto [Depth, Each] : enumerate(Bounds)) {
    Code.bind("first", Each.First, "0")
        .bind("count", Each.Count)
        .bind("stride", Each.Stride, "1")
        .bindText("index", "@index" + Twine(Depth));
    if (Depth != 0)
      Run.Base =
          Code.bind("row", Run.Base).bind("at", Run.First).tokens("$row[$at]");
    if (Depth + 1 == Bounds.size() && Each.Stride.empty()) {
      Run = {Run.Base, Each.First, Each.Count};
      break;
    }
    Map.Over.push_back({Code.tokens("long $index"),
                        {},
                        Code.tokens(Depth == 0 ? "$whole ? 0 : (long)($count)"
                                               : "(long)($count)"),
                        {}});
    Run = {Run.Base, Code.tokens("($first) + $index * ($stride)"),
           Code.tokens("1")};
  }
  Map.Operands = {Run};
  Result.Separate.push_back(Map);
  return true;
}

} // namespace gfx
