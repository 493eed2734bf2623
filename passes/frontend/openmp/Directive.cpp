// A name is the longest run of words that LLVM knows. Runs may be joined, since
// we accept combinations that OpenMP has no name for.
#include "passes/frontend/openmp/Directive.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

static unsigned levelOf(Kind Leaf) {
  constexpr std::pair<Kind, Level> Table[] = {
      {OMPD_teams, StartsTeams},     {OMPD_parallel, StartsThreads},
      {OMPD_distribute, AmongTeams}, {OMPD_for, AmongThreads},
      {OMPD_loop, AmongAll},         {OMPD_simd, InVectors}};
  for (auto [Known, Own] : Table)
    if (Known == Leaf)
      return Own;
  return 0;
}

/// The directive that starts \p Tokens, and the number of its words.
static std::pair<Kind, size_t> findLongest(TokenRange Tokens) {
  constexpr size_t MostWords = 6;
  std::pair<Kind, size_t> Best = {OMPD_unknown, 1};
  std::string Name;
  for (size_t I = 0; I < std::min(Tokens.size(), MostWords); ++I) {
    Name += (I ? " " : "") + wordOf(Tokens[I]).str();
    if (Kind Found = omp::getOpenMPDirectiveKind(Name); Found != OMPD_unknown)
      Best = {Found, I + 1};
  }
  return Best;
}

TokenList takeDirective(TokenStream &In) {
  TokenList Tokens;
  do
    Tokens.push_back(In.take());
  while (!Tokens.back().isOneOf(tok::annot_pragma_openmp_end, tok::eof));
  return Tokens;
}

TokenList respell(TokenRange Like, TokenRange Words) {
  TokenList Tokens = {Like.front()};
  append_range(Tokens, Words);
  Tokens.push_back(Like.back());
  return Tokens;
}

Directive::Directive(Preprocessor &PP, TokenRange Pragma)
    : Loc(Pragma.front().getLocation()) {
  auto IsEnd = [](const Token &Tok) {
    return Tok.is(tok::annot_pragma_openmp_end);
  };
  Clauses =
      Pragma.drop_front().take_until(IsEnd).copy(PP.getPreprocessorAllocator());
  while (!Clauses.empty() &&
         (Leaves.empty() || isCompute() || Leaves.back() == OMPD_masked ||
          Leaves.back() == OMPD_master || Leaves.back() == OMPD_taskloop)) {
    auto [Next, Words] = findLongest(Clauses);
    SmallVector<Kind> More(omp::getLeafConstructs(Next));
    if (More.empty())
      More.push_back(Next);
    // Some clauses have the names of directives.
    bool Joins = levelOf(More.front()) ||
                 is_contained({OMPD_target, OMPD_sections, OMPD_masked,
                               OMPD_master, OMPD_taskloop},
                              More.front());
    if (!Leaves.empty() &&
        (!Joins || (Clauses.size() > 1 && Clauses[1].is(tok::l_paren))))
      break;
    append_range(Leaves, More);
    for (const Token &Word : Clauses.take_front(Words))
      Name += (Name.empty() ? "" : " ") + wordOf(Word).str();
    Clauses = Clauses.drop_front(Words);
  }
  if (Leaves.empty())
    Leaves.push_back(OMPD_unknown);
}

bool Directive::allows(omp::Clause Wanted) const {
  constexpr unsigned Version = 52;
  return any_of(Leaves, [&](Kind Leaf) {
    return omp::isAllowedClauseForDirective(Leaf, Wanted, Version);
  });
}

unsigned Directive::levels() const {
  unsigned All = 0;
  for (Kind Leaf : Leaves)
    All |= levelOf(Leaf);
  // One thread runs all the tasks of a loop, which is then a plain statement.
  return has(OMPD_taskloop) ? All & ~InVectors : All;
}

bool Directive::isCompute() const {
  return all_of(Leaves,
                [](Kind Leaf) { return Leaf == OMPD_target || levelOf(Leaf); });
}

bool Directive::isConstruct() const {
  return all_of(Leaves, [](Kind Leaf) {
    return levelOf(Leaf) ||
           is_contained({OMPD_target, OMPD_sections, OMPD_single, OMPD_masked,
                         OMPD_master, OMPD_critical, OMPD_scope, OMPD_task,
                         OMPD_taskloop, OMPD_taskgroup},
                        Leaf);
  });
}

bool Directive::isStandalone() const {
  return is(OMPD_barrier, OMPD_flush, OMPD_taskwait, OMPD_taskyield,
            OMPD_cancel, OMPD_cancellation_point, OMPD_depobj, OMPD_scan,
            OMPD_interop, OMPD_target_enter_data, OMPD_target_exit_data,
            OMPD_target_update) ||
         (is(OMPD_ordered) &&
          (findWord(Clauses, "depend") || findWord(Clauses, "doacross")));
}

bool Directive::governsLoop() const { return levels() & LoopLevels; }

bool Directive::isHostLoop() const {
  return isCompute() && Leaves.front() == OMPD_parallel && !has(OMPD_target) &&
         is_contained<unsigned>(
             {AmongThreads, AmongThreads | InVectors, AmongAll},
             levels() & ~StartsThreads);
}

bool Directive::isSharedLoop() const {
  return isCompute() && !has(OMPD_target) &&
         is_contained<unsigned>(
             {AmongThreads, AmongThreads | InVectors, AmongAll}, levels());
}

} // namespace gfx::openmp
