// Sorts directives by where they stand: in a region, or outside any.
#include "passes/frontend/openmp/Parser.h"
#include "passes/frontend/openmp/Simplify.h"
#include "passes/frontend/reader/Lookahead.h"
#include "passes/frontend/teams/Threads.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {

Directive Parser::peekDirective() {
  TokenList Tokens = takeDirective(In);
  In.putBack(Tokens);
  return {PP, Tokens};
}

Rewritten Parser::refuse(const Refusal &Why) {
  fail(PP, Why.Loc, Why.Reason);
  return Rewritten::Fragment;
}

std::optional<LoopHeader> Parser::expectLoop(const Directive &D) {
  if (In.peek().isNot(tok::kw_for))
    fail(PP, D.Loc, "'omp " + D.Name + "' must be followed by a for loop");
  return peekHeader(PP, In, /*Quiet=*/false);
}

/// clang's code for an atomic needs no library unless that has an ordering, so
/// fences take the place of one.
Rewritten Parser::rewriteAtomic(const Directive &D) {
  auto IsOrdering = [](const Token &Tok) {
    return is_contained({"seq_cst", "acq_rel", "acquire", "release"},
                        wordOf(Tok));
  };
  const TokenList Tokens = takeDirective(In);
  if (none_of(D.Clauses, IsOrdering) &&
      (!File.OrdersAtomics || findWord(D.Clauses, "relaxed"))) {
    append_range(Out, Tokens);
    return Rewritten::Fragment;
  }
  CodeBuilder Code = codeAt(D.Loc);
  Code.write("{" + fence());
  for (size_t I = 0; I < Tokens.size(); ++I)
    if (wordOf(Tokens[I]) == "fail")
      I += unitLength(TokenRange(Tokens).drop_front(I + 1));
    else if (!IsOrdering(Tokens[I]) && (Tokens[I].isNot(tok::comma)))
      Out.push_back(Tokens[I]);
  Copier.copyStatement();
  Code.write(fence() + "}");
  return Rewritten::Statement;
}

Rewritten Parser::rewriteOutside(const Directive &D) {
  if (D.is(OMPD_metadirective) && findWord(D.Clauses, "target")) {
    File.OnMarker();
    simplifyStatement(*this, {});
    return Rewritten::Fragment;
  }
  if (D.isDeclareTarget() ||
      D.is(OMPD_requires, OMPD_declare_mapper, OMPD_declare_reduction,
           OMPD_declare_variant, OMPD_begin_declare_variant))
    return rewriteDeclaration(D);
  // LLVM 19 does not know the spelling target_data.
  if (!D.has(OMPD_target) && !D.isData() &&
      !is_contained({"target_data", "interop", "taskgraph", "groupprivate"},
                    D.Name))
    return rewriteOrphan(D);

  const TokenList Pragma = takeDirective(In);
  if (!checkSize(PP, Pragma, "this pragma"))
    return Rewritten::Fragment;
  if (D.isConstruct() && D.Leaves.front() == OMPD_target)
    return rewriteTarget(D, Pragma);
  if (D.isData())
    return rewriteData(D, Pragma);
  return refuse({D.Loc, "'omp " + D.Name + "' is not supported"});
}

Rewritten Parser::rewrite() {
  Directive D = peekDirective();
  const bool InRegion = Lower.isInTeam() || Teams.isActive();
  if (D.is(OMPD_atomic) && (File.OpenMP || InRegion))
    return rewriteAtomic(D);
  if (InRegion)
    return rewriteInner(D);
  if (impliesOffload(D) && D.isHostLoop())
    return rewriteHostLoop({});
  return File.OpenMP ? rewriteOutside(D) : rewriteForHost(D);
}

} // namespace gfx::openmp
