// A name is the longest run of words that LLVM knows. Runs may be joined, since
// we accept combinations that OpenMP has no name for.
#include "passes/frontend/openmp/Directive.h"
#include "passes/frontend/construct/Construct.h"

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

Directive::Directive(Preprocessor &PP, TokenRange Pragma)
    : Loc(Pragma.front().getLocation()) {
  auto IsEnd = [](const Token &Tok) {
    return Tok.is(tok::annot_pragma_openmp_end);
  };
  Clauses =
      Pragma.drop_front().take_until(IsEnd).copy(PP.getPreprocessorAllocator());
  while (!Clauses.empty() && (Leaves.empty() || isCompute())) {
    auto [Next, Words] = findLongest(Clauses);
    SmallVector<Kind> More(omp::getLeafConstructs(Next));
    if (More.empty())
      More.push_back(Next);
    // Some clauses have the names of directives.
    bool Joins =
        levelOf(More.front()) ||
        is_contained({OMPD_target, OMPD_sections, OMPD_masked, OMPD_master},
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
  return All;
}

bool Directive::isCompute() const {
  return all_of(Leaves,
                [](Kind Leaf) { return Leaf == OMPD_target || levelOf(Leaf); });
}

bool Directive::governsLoop() const { return levels() & LoopLevels; }

bool Directive::isHostLoop() const {
  return isCompute() && Leaves.front() == OMPD_parallel && !has(OMPD_target) &&
         is_contained<unsigned>(
             {AmongThreads, AmongThreads | InVectors, AmongAll},
             levels() & ~StartsThreads);
}

} // namespace gfx::openmp
