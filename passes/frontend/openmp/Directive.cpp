// Parse an OpenMP directive.
//
// Nothing is reported here, since what is an error in a target construct only
// keeps a host loop on the host.
#include "passes/frontend/openmp/Directive.h"
#include "passes/frontend/sections/Syntax.h"
#include "passes/frontend/tokens/CodeBuilder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {
namespace {

bool isOneOf(StringRef Word, StringRef Words) {
  return is_contained(llvm::split(Words, ' '), Word);
}

constexpr StringLiteral ComputeWords =
    "target teams distribute parallel for simd loop";

TokenRange keep(Preprocessor &PP, TokenRange Tokens) {
  return Tokens.copy(PP.getPreprocessorAllocator());
}

class ClauseReader {
public:
  ClauseReader(Preprocessor &PP, const Directive &D, Construct &Result)
      : PP(PP), D(D), Result(Result) {}

  bool readAll();
  Refusal Why;

private:
  bool refuse(const Twine &Reason) {
    Why.Reason = Reason.str();
    return false;
  }
  bool unsupported(const Twine &What) {
    return refuse(What + " is not supported on 'omp " + D.Name + "'");
  }
  bool readOperand(TokenRange Tokens, Operand &Name);
  bool readMaps(TokenRange List, GfxClauseKind Kind, unsigned Flags);
  bool readMap(TokenRange Arguments);
  bool readReduction(TokenRange Arguments);
  bool readPrivates(TokenRange List, bool Initialized);
  bool readLinear(TokenRange Arguments);
  bool readIf(TokenRange Arguments);
  bool readComputeClause(TokenRange Arguments);
  bool readClause(TokenRange Arguments);

  Preprocessor &PP;
  const Directive &D;
  Construct &Result;
  StringRef Clause;
};

/// A section is contiguous, so its first dimension says which items it covers.
bool ClauseReader::readOperand(TokenRange Tokens, Operand &Name) {
  if (Tokens.empty())
    return refuse("expected a variable in '" + Clause + "'");
  Name.Base = Tokens;
  for (size_t I = 0, Length = 0; I < Tokens.size(); I += Length) {
    Length = unitLength(Tokens.drop_front(I));
    bool Subscript = I && Tokens[I].is(tok::l_square);
    if (!Subscript && Name.isSection())
      return unsupported("a member of a section");
    if (!Subscript)
      continue;
    SmallVector<TokenRange> Bounds =
        split(Tokens.slice(I + 1, Length - 2), tok::colon);
    if (Bounds.size() > 2)
      return unsupported("a section with a stride");
    if (Name.isSection() || (Bounds.size() == 1 && I + Length < Tokens.size()))
      continue;
    Name = {Tokens.take_front(I), Bounds[0], Bounds.back()};
    if (Bounds.size() == 2 && Name.isSection())
      continue;
    TokenList Count;
    CodeBuilder(PP, Count, Name.location())
        .bind("base", Name.Base)
        .bind("first", Name.First, "0")
        .bindText("pointer", PP.getLangOpts().CPlusPlus
                                 ? "__is_pointer(__typeof__($base))"
                                 : "__builtin_types_compatible_p(__typeof__("
                                   "$base), __typeof__(&($base)[0]))")
        .write(Bounds.size() == 1 ? "1" : R"(__extension__({
          _Static_assert(!$pointer, "a section of a pointer needs a length");
          (long)(sizeof($base) / sizeof(($base)[0])) - (long)($first); }))");
    Name.Count = keep(PP, Count);
  }
  return true;
}

bool ClauseReader::readMaps(TokenRange List, GfxClauseKind Kind,
                            unsigned Flags) {
  for (TokenRange Part : split(List, tok::comma)) {
    Operand Name;
    if (!readOperand(Part, Name))
      return false;
    Result.Maps.push_back({Name, Kind, Flags});
    if (!Name.isSection() && !Name.isThis())
      Result.Mapped.push_back(Name.Base);
  }
  return true;
}

bool ClauseReader::readMap(TokenRange Arguments) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  StringRef Types = D.has("enter")  ? "to alloc"
                    : D.has("exit") ? "from release delete"
                                    : "to from tofrom alloc";
  StringRef Type = D.has("enter") ? "to" : D.has("exit") ? "from" : "tofrom";
  unsigned Flags = 0;
  if (Parts.size() > 2)
    return refuse("expected 'map(type : variables)'");
  for (const Token &Tok : Parts.size() == 2 ? Parts[0] : TokenRange()) {
    if (wordOf(Tok) == "always")
      Flags |= GFX_CLAUSE_ALWAYS;
    else if (isOneOf(wordOf(Tok), Types))
      Type = wordOf(Tok);
    else if (Tok.isNot(tok::comma) && wordOf(Tok) != "close")
      return unsupported("'" + spell(PP, Tok) + "' in 'map'");
  }
  return readMaps(Parts.back(),
                  StringSwitch<GfxClauseKind>(Type)
                      .Case("to", GFX_CLAUSE_IN)
                      .Case("from", GFX_CLAUSE_OUT)
                      .Case("tofrom", GFX_CLAUSE_INOUT)
                      .Default(GFX_CLAUSE_NOCOPY),
                  Flags | (Type == "delete" ? GFX_CLAUSE_DELETE : 0));
}

bool ClauseReader::readReduction(TokenRange Arguments) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  if (Parts.size() != 2)
    return refuse("expected 'reduction(operator : variables)'");
  std::optional<GfxOp> Op = reductionOp(Parts[0]);
  if (!Op)
    return unsupported("the reduction '" + spell(PP, Parts[0]) + "'");
  for (TokenRange Part : split(Parts[1], tok::comma)) {
    Operand Name;
    if (!readOperand(Part, Name))
      return false;
    if (D.has("target") && !Name.isSection())
      Result.Mapped.push_back(Name.Base);
    // Nested directives each name the same reduction.
    if (none_of(Result.Reductions.Variables, [&](const SimdVariable &Other) {
          return !Name.isSection() &&
                 spell(PP, Other.Name.Base) == spell(PP, Name.Base);
        }))
      Result.Reductions.Variables.push_back({*Op, Name});
  }
  return true;
}

bool ClauseReader::readPrivates(TokenRange List, bool Initialized) {
  bool Single = D.Name == "target";
  bool OfTeam = D.has("teams") && !D.governsLoop();
  for (TokenRange Part : split(List, tok::comma)) {
    if (Part.size() != 1 || Part[0].isNot(tok::identifier))
      return refuse("'" + Clause + "' takes names of variables");
    Result.Privates.push_back({Part[0], Initialized, Single, OfTeam});
  }
  return true;
}

bool ClauseReader::readLinear(TokenRange Arguments) {
  auto Unwrap = [](TokenRange Tokens, StringRef Modifier) {
    return Tokens.size() > 3 && wordOf(Tokens[0]) == Modifier &&
                   unitLength(Tokens.drop_front()) == Tokens.size() - 1
               ? stripParentheses(Tokens.drop_front())
               : Tokens;
  };
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  TokenRange Step = Parts.size() == 2 ? Unwrap(Parts[1], "step") : TokenRange();
  for (TokenRange Part : split(Unwrap(Parts[0], "val"), tok::comma)) {
    if (Parts.size() > 2 || Parts.back().empty() || Part.size() != 1 ||
        Part[0].isNot(tok::identifier) || split(Step, tok::comma).size() > 1)
      return refuse("expected 'linear(variables [: step])'");
    Result.Reductions.Linears.push_back({Part[0], Step});
    if (D.has("target"))
      Result.Mapped.push_back(Part);
  }
  return true;
}

bool ClauseReader::readIf(TokenRange Arguments) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  StringRef For =
      Parts.size() == 2 && !Parts[0].empty() ? wordOf(Parts[0][0]) : "";
  if (Parts.size() > 2 || Parts.back().empty() ||
      (Parts.size() == 2 && !D.has(For)))
    return refuse("expected 'if([directive :] condition)'");
  if (For == "simd" || (For.empty() && D.Name == "simd"))
    return unsupported("'if' for 'simd'");
  Result.Conditions.push_back(
      {Parts.back(), For != "target" && D.has("parallel")});
  return true;
}

bool ClauseReader::readComputeClause(TokenRange Arguments) {
  if (Clause == "private" || Clause == "firstprivate")
    return readPrivates(Arguments, Clause == "firstprivate");
  if (Clause == "reduction" && D.Name != "target")
    return readReduction(Arguments);
  if (Clause == "collapse" && D.governsLoop()) {
    // Collapsing fewer loops than were asked for changes only the speed.
    if (StringRef(spell(PP, stripParentheses(Arguments)))
            .getAsInteger(0, Result.Collapse))
      Result.Collapse = 1;
    return Result.Collapse > 0 || refuse("'collapse' must be positive");
  }
  if (Clause == "linear" && (D.has("simd") || D.has("for")))
    return readLinear(Arguments);
  if (isOneOf(Clause, "num_teams thread_limit num_threads")) {
    // A lower bound or a modifier may come first, and nested counts after.
    SmallVector<TokenRange> Bounds = split(Arguments, tok::colon);
    if (Clause == "num_teams" && Bounds.size() > 1)
      Result.Hints.push_back(Bounds[0]);
    (Clause == "num_teams"     ? Result.TeamCounts
     : Clause == "num_threads" ? Result.ThreadCounts
                               : Result.ThreadLimits)
        .push_back(splitAtOperator(Bounds.back(), tok::comma).front());
    return !Bounds.back().empty() || refuse("'" + Clause + "' needs a number");
  }
  if (Clause == "simdlen" || (Clause == "safelen" && D.has("simd"))) {
    Result.HasSafelen |= Clause == "safelen";
    Result.Hints.push_back(Arguments);
    return true;
  }
  if (isOneOf(Clause, "schedule dist_schedule")) {
    // Modifiers come before a colon.
    SmallVector<TokenRange> Parts =
        splitAtOperator(split(Arguments, tok::colon).back(), tok::comma);
    if (Parts.size() > 1)
      (Clause == "schedule" ? Result.ThreadChunk : Result.TeamChunk) = Parts[1];
    return true;
  }
  std::string Text = spell(PP, Arguments);
  if (Clause == "default")
    return isOneOf(Text, "shared none") ||
           unsupported("'default(" + Text + ")'");
  if (Clause == "defaultmap" && D.has("target")) {
    Result.MapsScalars |= isOneOf(Text, "tofrom tofrom:scalar");
    return isOneOf(Text, "tofrom tofrom:scalar firstprivate:scalar none") ||
           unsupported("'defaultmap(" + Text + ")'");
  }
  return isOneOf(Clause, "shared proc_bind order bind aligned nontemporal") ||
         unsupported("the clause '" + Clause + "'");
}

bool ClauseReader::readClause(TokenRange Arguments) {
  if (Clause == "nowait")
    return Arguments.empty() || unsupported("'nowait' with an argument");
  if (Arguments.empty())
    return unsupported("'" + Clause + "' without arguments");
  if (Clause == "if")
    return readIf(Arguments);
  if (Clause == "map" && D.has("target") && !D.has("update"))
    return readMap(Arguments);
  if (isOneOf(Clause, "to from device") && D.has("target") &&
      split(Arguments, tok::colon).size() > 1)
    return unsupported("'" + spell(PP, Arguments[0]) + "' in '" + Clause + "'");
  if (isOneOf(Clause, "to from") && D.has("update"))
    return readMaps(Arguments, Clause == "to" ? GFX_CLAUSE_IN : GFX_CLAUSE_OUT,
                    GFX_CLAUSE_ALWAYS);
  if (Clause == "device" && D.has("target"))
    return std::exchange(Result.Device, Arguments).empty() ||
           refuse("'device' is given twice");
  return D.isCompute() ? readComputeClause(Arguments)
                       : unsupported("the clause '" + Clause + "'");
}

bool ClauseReader::readAll() {
  for (TokenRange Rest = D.Clauses; !Rest.empty();) {
    const Token &Name = Rest.front();
    Rest = Rest.drop_front();
    if (Name.is(tok::comma))
      continue;
    Why.Loc = Name.getLocation();
    Clause = wordOf(Name);
    if (Clause.empty())
      return refuse("expected a clause, not '" + spell(PP, Name) + "'");
    TokenRange Arguments;
    if (!Rest.empty() && Rest.front().is(tok::l_paren)) {
      size_t Length = unitLength(Rest);
      if (Length == 0 || Rest[Length - 1].isNot(tok::r_paren))
        return refuse("the brackets of '" + Clause + "' do not match");
      Arguments = Rest.slice(1, Length - 2);
      Rest = Rest.drop_front(Length);
    }
    if (!readClause(Arguments))
      return false;
  }
  return Result.Collapse == 1 || Result.Reductions.Linears.empty() ||
         unsupported("'linear' with 'collapse'");
}

} // namespace

Directive::Directive(Preprocessor &PP, TokenRange Pragma)
    : Loc(Pragma.front().getLocation()) {
  Clauses = keep(PP, Pragma.drop_front().take_until([](const Token &Tok) {
    return Tok.is(tok::annot_pragma_openmp_end);
  }));
  auto Continues = [&](StringRef Word) {
    if (Name.empty() || isOneOf(Name, "declare begin end") ||
        Name == "begin declare" || Name == "end declare")
      return !Word.empty();
    if (Clauses.size() > 1 && Clauses[1].is(tok::l_paren))
      return false;
    return (isCompute() || Name == "target enter" || Name == "target exit") &&
           (isOneOf(Word, ComputeWords) ||
            isOneOf(Word, "data enter exit update sections masked master"));
  };
  for (; !Clauses.empty() && Continues(wordOf(Clauses[0]));
       Clauses = Clauses.drop_front())
    Name += (Name.empty() ? "" : " ") + wordOf(Clauses[0]).str();
}

bool Directive::has(StringRef Word) const { return isOneOf(Word, Name); }

bool Directive::startsWith(StringRef Word) const {
  return StringRef(Name).split(' ').first == Word;
}

bool Directive::isCompute() const {
  return all_of(llvm::split(Name, ' '),
                [](StringRef Word) { return isOneOf(Word, ComputeWords); });
}

bool Directive::governsLoop() const {
  return has("distribute") || has("for") || has("simd") || has("loop");
}

bool Directive::isHostLoop() const {
  return is_contained({"parallel for", "parallel for simd", "parallel loop"},
                      Name);
}

bool Construct::has(StringRef Word) const { return isOneOf(Word, Words); }

std::optional<Refusal> Construct::add(Preprocessor &PP, const Directive &D) {
  Words += D.Name + " ";
  ClauseReader Reader(PP, D, *this);
  if (Reader.readAll())
    return std::nullopt;
  return Reader.Why;
}

} // namespace gfx::openmp
