// Nothing is reported here, since what is an error in a target construct only
// keeps a host loop on the host.
#include "passes/frontend/openmp/Clauses.h"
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
  bool readCount(TokenRange Arguments, std::vector<TokenRange> &Counts);
  bool readClause(omp::Clause Which, TokenRange Arguments);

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
    Name.Count = TokenRange(Count).copy(PP.getPreprocessorAllocator());
  }
  return true;
}

bool ClauseReader::readMaps(TokenRange List, GfxClauseKind Kind,
                            unsigned Flags) {
  for (TokenRange Part : split(List, tok::comma)) {
    Operand Name;
    if (!readOperand(Part, Name))
      return false;
    Result.Data.push_back({Kind, Flags | GFX_CLAUSE_MAPPED, {Name}});
    if (!Name.isSection() && !Name.isThis())
      Result.Mapped.push_back(Name.Base);
  }
  return true;
}

bool ClauseReader::readMap(TokenRange Arguments) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  const bool Enters = D.is(OMPD_target_enter_data);
  const bool Exits = D.is(OMPD_target_exit_data);
  StringRef Types = Enters  ? "to alloc"
                    : Exits ? "from release delete"
                            : "to from tofrom alloc";
  StringRef Type = Enters ? "to" : Exits ? "from" : "tofrom";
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
    if (D.has(OMPD_target) && !Name.isSection())
      Result.Mapped.push_back(Name.Base);
    // Nested directives each name the same reduction.
    if (none_of(Result.Variables, [&](const LoopVariable &Other) {
          return !Name.isSection() &&
                 spell(PP, Other.Name.Base) == spell(PP, Name.Base);
        }))
      Result.Variables.push_back({*Op, Name});
  }
  return true;
}

bool ClauseReader::readPrivates(TokenRange List, bool Initialized) {
  bool Single = D.is(OMPD_target);
  bool OfTeam = D.has(OMPD_teams) && !D.governsLoop();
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
    Result.Linears.push_back({Part[0], Step});
    if (D.has(OMPD_target))
      Result.Mapped.push_back(Part);
  }
  return true;
}

bool ClauseReader::readIf(TokenRange Arguments) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  Kind For = Parts.size() == 2 && !Parts[0].empty()
                 ? omp::getOpenMPDirectiveKind(wordOf(Parts[0][0]))
                 : OMPD_unknown;
  if (Parts.size() > 2 || Parts.back().empty() ||
      (Parts.size() == 2 && !D.has(For) && !(For == OMPD_target && D.isData())))
    return refuse("expected 'if([directive :] condition)'");
  if (For == OMPD_simd || (Parts.size() == 1 && D.is(OMPD_simd)))
    return unsupported("'if' for 'simd'");
  Result.Conditions.push_back(
      {Parts.back(), For != OMPD_target && D.has(OMPD_parallel)});
  return true;
}

bool ClauseReader::readCount(TokenRange Arguments,
                             std::vector<TokenRange> &Counts) {
  // A lower bound or a modifier may come first, and nested counts after.
  SmallVector<TokenRange> Bounds = split(Arguments, tok::colon);
  if (&Counts == &Result.TeamCounts && Bounds.size() > 1)
    Result.Hints.push_back(Bounds[0]);
  Counts.push_back(splitAtOperator(Bounds.back(), tok::comma).front());
  return !Bounds.back().empty() || refuse("'" + Clause + "' needs a number");
}

bool ClauseReader::readClause(omp::Clause Which, TokenRange Arguments) {
  using enum omp::Clause;
  if (Which == OMPC_nowait)
    return Arguments.empty() || unsupported("'nowait' with an argument");
  if (Arguments.empty())
    return unsupported("'" + Clause + "' without arguments");
  // The others do no harm on any compute directive, and programs have them so.
  bool IsStrict =
      is_contained({OMPC_map, OMPC_to, OMPC_from, OMPC_device, OMPC_defaultmap,
                    OMPC_collapse, OMPC_linear, OMPC_safelen},
                   Which);
  if ((IsStrict ? !D.allows(Which) : !D.isCompute() && Which != OMPC_if) ||
      (Which == OMPC_reduction && D.is(OMPD_target)))
    Which = OMPC_unknown;
  if (is_contained({OMPC_to, OMPC_from, OMPC_device}, Which) &&
      split(Arguments, tok::colon).size() > 1)
    return unsupported("'" + spell(PP, Arguments[0]) + "' in '" + Clause + "'");

  const std::string Text = spell(PP, stripParentheses(Arguments));
  switch (Which) {
  case OMPC_if:
    return readIf(Arguments);
  case OMPC_map:
    return readMap(Arguments);
  case OMPC_to:
  case OMPC_from:
    return readMaps(Arguments,
                    Which == OMPC_to ? GFX_CLAUSE_IN : GFX_CLAUSE_OUT,
                    GFX_CLAUSE_ALWAYS);
  case OMPC_device:
    return std::exchange(Result.Device, Arguments).empty() ||
           refuse("'device' is given twice");
  case OMPC_private:
  case OMPC_firstprivate:
    return readPrivates(Arguments, Which == OMPC_firstprivate);
  case OMPC_reduction:
    return readReduction(Arguments);
  case OMPC_linear:
    return readLinear(Arguments);
  case OMPC_collapse:
    // Collapsing fewer loops than were asked for changes only the speed.
    if (StringRef(Text).getAsInteger(0, Result.Collapse))
      Result.Collapse = 1;
    return Result.Collapse > 0 || refuse("'collapse' must be positive");
  case OMPC_num_teams:
    return readCount(Arguments, Result.TeamCounts);
  case OMPC_num_threads:
    return readCount(Arguments, Result.ThreadCounts);
  case OMPC_thread_limit:
    return readCount(Arguments, Result.ThreadLimits);
  case OMPC_simdlen:
  case OMPC_safelen:
    Result.HasSafelen |= Which == OMPC_safelen;
    Result.Hints.push_back(Arguments);
    return true;
  case OMPC_schedule:
  case OMPC_dist_schedule:
    // Modifiers come before a colon.
    if (auto Parts =
            splitAtOperator(split(Arguments, tok::colon).back(), tok::comma);
        Parts.size() > 1)
      (Which == OMPC_schedule ? Result.ThreadChunk : Result.TeamChunk) =
          Parts[1];
    return true;
  case OMPC_default:
    return isOneOf(Text, "shared none") ||
           unsupported("'default(" + Text + ")'");
  case OMPC_defaultmap:
    Result.MapsScalars |= isOneOf(Text, "tofrom tofrom:scalar");
    return isOneOf(Text, "tofrom tofrom:scalar firstprivate:scalar none") ||
           unsupported("'defaultmap(" + Text + ")'");
  default:
    return is_contained({OMPC_shared, OMPC_proc_bind, OMPC_order, OMPC_bind,
                         OMPC_aligned, OMPC_nontemporal},
                        Which) ||
           unsupported("the clause '" + Clause + "'");
  }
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
    if (!readClause(omp::getOpenMPClauseKind(Clause), Arguments))
      return false;
  }
  return Result.Collapse == 1 || Result.Linears.empty() ||
         unsupported("'linear' with 'collapse'");
}

} // namespace

std::optional<Refusal> addDirective(Preprocessor &PP, const Directive &D,
                                    Construct &Result) {
  Result.Levels |= D.levels();
  ClauseReader Reader(PP, D, Result);
  if (Reader.readAll())
    return std::nullopt;
  return Reader.Why;
}

} // namespace gfx::openmp
