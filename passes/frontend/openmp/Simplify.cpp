// A variant that only the run can choose gets a copy of the statement.
#include "passes/frontend/openmp/Simplify.h"
#include "passes/frontend/openmp/Selectors.h"
#include "passes/frontend/reader/Lookahead.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {
namespace {

/// Tasks run at once, and a loop that has 'ordered' or a scan runs in order.
bool hasNoEffect(const Directive &D) {
  return D.is(OMPD_taskwait, OMPD_taskyield, OMPD_ordered, OMPD_scan,
              OMPD_unroll) ||
         D.Name == "nothing" || D.Name == "assume";
}

class Simplifier {
public:
  Simplifier(const Context &Shared, ArrayRef<Kind> Around)
      : Shared(Shared), PP(Shared.PP), In(Shared.In), Around(Around) {}

  void run() {
    Copier.copyStatement();
    In.putBack(Out);
  }

private:
  Rewritten copyNext() {
    if (In.peek().isNot(tok::annot_pragma_openmp))
      return copyPrefix(In, Copier, Out);
    const TokenList Tokens = takeDirective(In);
    const Directive D(PP, Tokens);
    if (D.is(OMPD_metadirective))
      return expand(D, Tokens);
    if (!Around.empty() && hasNoEffect(D))
      return Rewritten::Fragment;
    append_range(Out, Tokens);
    if (D.isStandalone())
      return Rewritten::Statement;
    if (!D.isConstruct() || (Around.empty() && !D.has(OMPD_target)))
      return Rewritten::Fragment;
    append_range(Around, D.Leaves);
    Copier.copyStatement();
    Around.pop_back_n(D.Leaves.size());
    return Rewritten::Statement;
  }

  Rewritten expand(const Directive &Meta, TokenRange Pragma) {
    constexpr size_t MostCopiedTokens = 1 << 20;
    const std::vector<Variant> Variants = chooseVariants(Shared, Meta, Around);
    auto Spell = [&](const Variant &Each) {
      return Each.Words.empty() || wordOf(Each.Words[0]) == "nothing"
                 ? TokenList()
                 : respell(Pragma, Each.Words);
    };
    if (Variants.size() == 1) {
      In.putBack(Spell(Variants[0]));
      return Rewritten::Fragment;
    }
    const TokenList Body =
        hasStandaloneVariant(PP, Meta) ? TokenList() : takeStatement(PP, In);
    Copied += Variants.size() * Body.size();
    if (!canRepeat(Body) || Copied > MostCopiedTokens) {
      fail(PP, Meta.Loc,
           "this metadirective needs a copy of its statement for each variant, "
           "but "
           "that has a label or a static variable, or the copies are too many");
      In.putBack(Body);
      return Rewritten::Fragment;
    }
    TokenList Choice;
    CodeBuilder Code(PP, Choice, Meta.Loc);
    Code.bind("body", Body).write("{");
    for (const Variant &Each : Variants)
      Code.bind("condition", Each.Condition)
          .bind("directive", Spell(Each))
          .write(Each.Condition.empty()
                     ? "{ $directive $body } }"
                     : "if ($condition) { $directive $body } else");
    In.putBack(Choice);
    return Rewritten::Fragment;
  }

  const Context &Shared;
  Preprocessor &PP;
  TokenStream &In;
  SmallVector<Kind> Around;
  TokenList Out;
  StatementCopier Copier{PP, In, Out, [this] { return copyNext(); }};
  size_t Copied = 0;
};

} // namespace

void simplifyStatement(const Context &Shared, ArrayRef<Kind> Around) {
  Simplifier(Shared, Around).run();
}

bool hasStandaloneVariant(Preprocessor &PP, const Directive &Meta) {
  SmallVector<Clause> Clauses;
  splitClauses(PP, Meta.Clauses, Clauses);
  return any_of(Clauses, [&](const Clause &Each) {
    // A directive's first token is passed over, as is this ':' or '('.
    const size_t Skipped =
        Each.name() == "when"
            ? split(Each.arguments(), tok::colon)[0].size() + 2
            : 1;
    return Skipped + 1 < Each.Tokens.size() &&
           Directive(PP, Each.Tokens.drop_front(Skipped).drop_back())
               .isStandalone();
  });
}

} // namespace gfx::openmp
