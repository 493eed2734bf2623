// The clauses about threads and their variables. Maps.cpp has those about data.
#include "passes/frontend/openmp/ClauseReader.h"
#include "passes/frontend/sections/Syntax.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

bool ClauseReader::onlyInTarget() {
  if (!Result.OnlyInTarget)
    Result.OnlyInTarget = {Why.Loc,
                           ("the clause '" + Current +
                            "' is not supported on 'omp " + D.Name + "'")
                               .str()};
  return true;
}

/// Has the construct change the variable itself, which a target would copy.
void ClauseReader::keepOriginal(TokenRange Name) {
  Result.Listed.insert(spell(PP, Name));
  if (D.has(OMPD_target))
    Result.Mapped.push_back(Name);
}

bool ClauseReader::readNames(TokenRange List,
                             function_ref<void(const Token &)> Add) {
  for (TokenRange Part : split(List, tok::comma)) {
    if (Part.size() != 1 || Part[0].isNot(tok::identifier))
      return refuse("'" + Current + "' takes names of variables");
    Result.Listed.insert(wordOf(Part[0]).str());
    Add(Part[0]);
  }
  return true;
}

bool ClauseReader::readReduction(TokenRange Arguments) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  SmallVector<TokenRange> Words = split(Parts[0], tok::comma);
  if (Parts.size() != 2 || Words.size() > 2 || Words.back().empty())
    return refuse("expected 'reduction(operator : variables)'");
  const std::string Modifier =
      Words.size() == 2 ? spell(PP, Words[0]) : "default";
  if (!isOneOf(Modifier, "default task inscan"))
    return unsupported("'" + Modifier + "' in 'reduction'");
  if (Modifier != "default")
    onlyInTarget();
  std::optional<GfxOp> Op = reductionOp(Words.back());
  const std::string Identifier = spell(PP, Words.back().back());
  if (!Op && !Result.OnlyInTarget)
    Result.OnlyInTarget = {
        Why.Loc, "a declared reduction is offloaded only in a target region"};
  if (!Op && (!needsTeam() ||
              File.Reductions.find(Identifier, File.IsVisible).empty()))
    return refuse("the reduction '" + Identifier + "' is not declared");

  // A scan runs in order, and so do the tasks of one thread.
  Result.IsOrdered |= Modifier == "inscan";
  const bool InPlace = Modifier == "inscan" || Current != "reduction" ||
                       (D.has(OMPD_taskloop) && !D.has(OMPD_parallel));
  for (TokenRange Part : split(Parts[1], tok::comma)) {
    Operand Name;
    if (!readOperand(Part, Name))
      return false;
    Result.Listed.insert(spell(PP, Name.Base));
    if (!Name.isSection())
      keepOriginal(Name.Base);
    // Nested directives each name the same reduction.
    if (!InPlace && none_of(Result.Variables, [&](const LoopVariable &Other) {
          return !Name.isSection() &&
                 spell(PP, Other.Name.Base) == spell(PP, Name.Base);
        }))
      Result.Variables.push_back(
          {Op.value_or(GFX_OP_PRIVATE), Name, Identifier});
  }
  return true;
}

bool ClauseReader::readPrivates(TokenRange List, bool Initialized,
                                bool IsLast) {
  return readNames(List, [&](const Token &Name) {
    Result.Privates.push_back({Name, Initialized, D.is(OMPD_target),
                               D.has(OMPD_teams) && !D.governsLoop(), IsLast});
  });
}

/// A loop that runs in order leaves the last value in the variable itself.
bool ClauseReader::readLastPrivates(TokenRange Arguments) {
  SmallVector<TokenRange> Parts = split(Arguments, tok::colon);
  const bool IsConditional = Parts.size() > 1;
  if (IsConditional && spell(PP, Parts[0]) != "conditional")
    return refuse("expected 'lastprivate([conditional :] variables)'");
  if (IsConditional && D.has(OMPD_sections))
    return unsupported("'conditional' in 'lastprivate'");
  Result.IsOrdered |= IsConditional;
  for (TokenRange Name : split(Parts.back(), tok::comma))
    keepOriginal(Name);
  if (IsConditional || D.has(OMPD_taskloop))
    return onlyInTarget() && readNames(Parts.back(), [](const Token &) {});
  return (Result.Is == Role::HostLoop || needsTeam()) &&
         readPrivates(Parts.back(), /*Initialized=*/false, /*IsLast=*/true);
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
    keepOriginal(Part);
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
  auto Applies = [&](Kind Leaf) {
    return For == Leaf || (For == OMPD_unknown && D.has(Leaf));
  };
  const bool Disables = D.isData() || Applies(OMPD_target);
  if (Disables || Applies(OMPD_parallel))
    Result.Conditions.push_back(
        {Parts.back(), Applies(OMPD_parallel), Disables});
  else
    Result.Hints.push_back(Parts.back());
  return !Applies(OMPD_teams) || Disables || Applies(OMPD_parallel) ||
         unsupported("'if' for 'teams'");
}

bool ClauseReader::readCount(TokenRange Arguments,
                             std::vector<TokenRange> &Counts) {
  // A lower bound or a modifier may come first, and nested counts after.
  SmallVector<TokenRange> Bounds = split(Arguments, tok::colon);
  if (&Counts == &Result.TeamCounts && Bounds.size() > 1)
    Result.Hints.push_back(Bounds[0]);
  Counts.push_back(splitAtOperator(Bounds.back(), tok::comma).front());
  return !Bounds.back().empty() || refuse("'" + Current + "' needs a number");
}

bool ClauseReader::readSharing(omp::Clause Which, TokenRange Arguments) {
  switch (Which) {
  case OMPC_private:
  case OMPC_firstprivate:
    return readPrivates(Arguments, Which == OMPC_firstprivate,
                        /*IsLast=*/false);
  case OMPC_lastprivate:
    return readLastPrivates(Arguments);
  case OMPC_copyprivate:
    return readNames(Arguments, [&](const Token &Name) {
      Result.Broadcasts.push_back(Name);
    });
  case OMPC_shared:
    for (TokenRange Name : split(Arguments, tok::comma))
      Result.Listed.insert(spell(PP, Name));
    return true;
  case OMPC_reduction:
  case OMPC_in_reduction:
  case OMPC_task_reduction:
    return readReduction(Arguments);
  case OMPC_linear:
    return readLinear(Arguments);
  case OMPC_default:
    Result.Default = wordOf(Arguments[0]);
    if (Arguments.size() > 1 ||
        !isOneOf(Result.Default, "shared none private firstprivate"))
      return unsupported("'default(" + spell(PP, Arguments) + ")'");
    return !Result.Default.ends_with("private") || needsTeam();
  case OMPC_allocate:
    // A device has one kind of memory for a thread's variables.
    return findWord(split(Arguments, tok::colon)[0], "align")
               ? unsupported("'align' in 'allocate'")
               : onlyInTarget();
  default:
    return readOrder(Which, Arguments);
  }
}

bool ClauseReader::readOrder(omp::Clause Which, TokenRange Arguments) {
  switch (Which) {
  case OMPC_if:
    return readIf(Arguments);
  case OMPC_collapse:
    // Collapsing fewer loops than were asked for changes only the speed.
    if (StringRef(spell(PP, stripParentheses(Arguments)))
            .getAsInteger(0, Result.Collapse))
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
    Result.IsOrdered |= Which == OMPC_safelen;
    Result.Hints.push_back(Arguments);
    return true;
  case OMPC_schedule:
  case OMPC_dist_schedule: {
    // Modifiers come before a colon.
    auto Parts =
        splitAtOperator(split(Arguments, tok::colon).back(), tok::comma);
    (Which == OMPC_schedule ? Result.ForThreads : Result.ForTeams) = {
        Parts.size() > 1 ? Parts[1] : TokenRange(),
        spell(PP, Parts[0]) == "static"};
    return true;
  }
  case OMPC_filter:
    Result.Argument = Arguments;
    return true;
  case OMPC_bind:
    Result.Bind = wordOf(Arguments[0]);
    return isOneOf(Result.Bind, "teams parallel thread") ||
           refuse("'bind' takes teams, parallel or thread");
  default:
    return is_contained({OMPC_proc_bind, OMPC_order, OMPC_aligned,
                         OMPC_nontemporal, OMPC_hint, OMPC_uses_allocators,
                         OMPC_affinity, OMPC_final, OMPC_priority,
                         OMPC_grainsize, OMPC_num_tasks},
                        Which) ||
           unsupported("the clause '" + Current + "'");
  }
}

bool ClauseReader::readClause(const Clause &Whole) {
  Why.Loc = Whole.location();
  Current = Whole.name();
  const omp::Clause Which = omp::getOpenMPClauseKind(Current);
  const TokenRange Arguments = Whole.arguments();
  // These do no harm on any construct, and programs have them so.
  const bool IsLoose = is_contained(
      {OMPC_private, OMPC_firstprivate, OMPC_shared, OMPC_default,
       OMPC_reduction, OMPC_num_teams, OMPC_num_threads, OMPC_thread_limit,
       OMPC_schedule, OMPC_dist_schedule, OMPC_simdlen, OMPC_proc_bind,
       OMPC_order, OMPC_bind, OMPC_aligned, OMPC_nontemporal},
      Which);
  if (!(IsLoose
            ? D.isConstruct()
            : Which == OMPC_if || Which == OMPC_nowait || D.allows(Which)) ||
      (Which == OMPC_reduction && D.is(OMPD_target)) ||
      (Which == OMPC_in_reduction && D.has(OMPD_target)))
    return unsupported("the clause '" + Current + "'");

  switch (Which) {
  case OMPC_nowait:
    // To wait is always right.
    Result.NoWait = Arguments.empty();
    if (!Arguments.empty())
      Result.Hints.push_back(Arguments);
    return true;
  case OMPC_ordered:
    return Result.IsOrdered = onlyInTarget();
  case OMPC_untied:
  case OMPC_mergeable:
  case OMPC_nogroup:
    return true;
  case OMPC_depend:
    Result.Depends.push_back(Whole.Tokens);
    return true;
  default:
    return Arguments.empty()
               ? unsupported("'" + Current + "' without arguments")
               : readData(Which, Arguments);
  }
}

bool ClauseReader::readAll() {
  TokenRange Tokens = D.Clauses;
  if (D.is(OMPD_critical) && !Tokens.empty() && Tokens[0].is(tok::l_paren)) {
    Result.Argument = stripParentheses(Tokens.take_front(unitLength(Tokens)));
    Tokens = Tokens.drop_front(unitLength(Tokens));
  }
  SmallVector<Clause> Clauses;
  const std::optional<Refusal> Malformed = splitClauses(PP, Tokens, Clauses);
  if (!all_of(Clauses, [&](const Clause &Each) { return readClause(Each); }))
    return false;
  Why = Malformed.value_or(Why);
  return !Malformed && (Result.Collapse == 1 || Result.Linears.empty() ||
                        unsupported("'linear' with 'collapse'"));
}

static Form formOf(const Directive &D) {
  constexpr std::pair<Kind, Form> Table[] = {
      {OMPD_scope, Form::Scope},   {OMPD_sections, Form::Sections},
      {OMPD_single, Form::Single}, {OMPD_masked, Form::Masked},
      {OMPD_master, Form::Masked}, {OMPD_critical, Form::Critical}};
  for (auto [Leaf, Does] : Table)
    if (D.has(Leaf))
      return Does;
  return Form::Plain;
}

std::optional<Refusal> addDirective(const Unit &File, const Directive &D,
                                    Region &Result) {
  Result.Levels |= D.levels();
  Result.Does = formOf(D);
  Result.NeedsTeam |= D.isConstruct() && !D.isCompute();
  ClauseReader Reader(File, D, Result);
  if (Reader.readAll())
    return std::nullopt;
  return Reader.Why;
}

} // namespace gfx::openmp
