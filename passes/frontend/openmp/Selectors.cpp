// A selector is a list of sets, 'device = {kind(gpu), arch(nvptx)}', each of
// which is a list of traits in the form of clauses.
#include "passes/frontend/openmp/Selectors.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace gfx::openmp {
namespace {

struct TraitSet {
  StringRef Name;
  SmallVector<Clause> Traits;
  TokenRange Tokens;
};

SmallVector<TraitSet> readSets(Preprocessor &PP, TokenRange Selector,
                               SourceLocation Loc) {
  SmallVector<TraitSet> Sets;
  for (TokenRange Set : split(Selector, tok::comma)) {
    TraitSet &New =
        Sets.emplace_back(TraitSet{Set.empty() ? "" : wordOf(Set[0]), {}, Set});
    if (Set.size() < 5 || Set[1].isNot(tok::equal) ||
        Set[2].isNot(tok::l_brace) ||
        splitClauses(PP, Set.drop_front(3).drop_back(), New.Traits))
      fail(PP, Loc, "expected a selector of the form 'set = {traits}'");
  }
  return Sets;
}

/// Whether each property of \p Trait, quoted or not, is one of \p True.
bool hasOnly(Preprocessor &PP, const Clause &Trait, ArrayRef<StringRef> True) {
  return all_of(split(split(Trait.arguments(), tok::colon).back(), tok::comma),
                [&](TokenRange Property) {
                  return is_contained(True,
                                      StringRef(spell(PP, Property)).trim('"'));
                });
}

bool deviceHas(Preprocessor &PP, const Clause &Trait, bool OnDevice) {
  if (OnDevice)
    return Trait.name() == "kind" &&
           hasOnly(PP, Trait, {"any", "nohost", "gpu"});
  return Trait.name() == "kind"
             ? hasOnly(PP, Trait, {"any", "host", "cpu"})
             : Trait.name() == "arch" && hasOnly(PP, Trait, {"x86_64"});
}

/// Works out whether one selector holds, and how well.
class Match {
public:
  Match(const Context &Shared, SourceLocation Loc, ArrayRef<Kind> Around)
      : PP(Shared.PP), Code(Shared.codeAt(Loc)), Around(Around) {}

  bool holds(const TraitSet &Set) {
    return all_of(Set.Traits,
                  [&](const Clause &Trait) { return holds(Set, Trait); });
  }

  uint64_t Score = 0;
  TokenRange Condition;

private:
  bool require(TokenRange Test) {
    Condition = Code.bind("old", Condition, "1")
                    .bind("new", Test)
                    .tokens("$old && ($new)");
    return true;
  }

  bool holds(const TraitSet &Set, const Clause &Trait) {
    SmallVector<TokenRange> Parts = split(Trait.arguments(), tok::colon);
    uint64_t Given = 0;
    if (Parts.size() > 1 && !Parts[0].empty())
      to_integer(spell(PP, stripParentheses(Parts[0].drop_front())), Given);
    Score += Given;
    if (Set.Name == "user" && Trait.name() == "condition")
      return require(Parts.back());
    if (Set.Name == "implementation" && Trait.name() == "vendor")
      return hasOnly(PP, Trait, {"llvm"});
    if (Set.Name == "construct" && !Around.empty()) {
      const Kind *Found = std::find(Around.begin() + Passed, Around.end(),
                                    omp::getOpenMPDirectiveKind(Trait.name()));
      Passed = Found - Around.begin();
      Score += weight(Passed);
      return Found != Around.end();
    }
    if (Set.Name != "device" && Set.Name != "target_device")
      return fail(PP, Trait.location(),
                  "the selector '" + Trait.name() +
                      "' is not supported in this metadirective");
    if (Trait.name() != "device_num")
      Score += weight(Around.size() + (Trait.name() != "kind"));
    if (Set.Name == "device" || !Around.empty())
      return deviceHas(PP, Trait, !Around.empty());
    return holdsForTarget(Set, Trait);
  }

  bool holdsForTarget(const TraitSet &Set, const Clause &Trait) {
    if (Trait.name() == "device_num")
      return true;
    Code.bindText("number", "@omp_get_default_device()");
    for (const Clause &Other : Set.Traits)
      if (Other.name() == "device_num")
        Code.bind("number", Other.arguments());
    return require(Code.bindNumber("device", deviceHas(PP, Trait, true))
                       .bindNumber("host", deviceHas(PP, Trait, false))
                       .tokens("@omp_is_device($number) ? $device : $host"));
  }

  static uint64_t weight(size_t Place) {
    return uint64_t(1) << std::min<size_t>(Place, 32);
  }

  Preprocessor &PP;
  CodeBuilder Code;
  ArrayRef<Kind> Around;
  /// Constructs must be named in the order in which they nest.
  size_t Passed = 0;
};

} // namespace

std::vector<Variant> chooseVariants(const Context &Shared,
                                    const Directive &Meta,
                                    ArrayRef<Kind> Around) {
  Preprocessor &PP = Shared.PP;
  SmallVector<Clause> Clauses;
  if (std::optional<Refusal> Why = splitClauses(PP, Meta.Clauses, Clauses))
    fail(PP, Why->Loc, Why->Reason);
  std::multimap<uint64_t, Variant, std::greater<>> ByScore;
  Variant Otherwise;
  for (const Clause &Each : Clauses) {
    TokenRange Selector = split(Each.arguments(), tok::colon).front();
    if (Each.name() == "default" || Each.name() == "otherwise") {
      Otherwise.Words = Each.arguments();
    } else if (Each.name() != "when" ||
               Selector.size() == Each.arguments().size()) {
      fail(PP, Each.location(),
           "expected 'when(selector : directive)' or 'otherwise(directive)'");
    } else if (Match Test(Shared, Each.location(), Around);
               all_of(readSets(PP, Selector, Each.location()),
                      [&](const TraitSet &Set) { return Test.holds(Set); })) {
      ByScore.insert(
          {Test.Score,
           {Test.Condition, Each.arguments().drop_front(Selector.size() + 1)}});
    }
  }
  std::vector<Variant> Chosen;
  for (const Variant &Each : make_second_range(ByScore))
    if (Chosen.emplace_back(Each).Condition.empty())
      return Chosen;
  Chosen.push_back(Otherwise);
  return Chosen;
}

bool selectsDevice(const Directive &D) {
  return findWord(D.Clauses, "device") || findWord(D.Clauses, "target");
}

TokenList variantForDevice(const Context &Shared, TokenRange Pragma) {
  Preprocessor &PP = Shared.PP;
  const Token *Word = findWord(Pragma, "match");
  TokenRange Rest = Word ? TokenRange(Word + 1, Pragma.end()) : TokenRange();
  const size_t Length = unitLength(Rest);
  if (Length < 3)
    return Pragma.vec();

  CodeBuilder Code = Shared.codeAt(Word->getLocation());
  bool Holds = true;
  TokenRange Kept;
  for (const TraitSet &Set :
       readSets(PP, Rest.slice(1, Length - 2), Word->getLocation()))
    if (Set.Name == "device")
      Holds &= all_of(Set.Traits, [&](const Clause &Trait) {
        return deviceHas(PP, Trait, true);
      });
    else if (spell(PP, Set.Tokens) != "construct={target}")
      Kept =
          Code.bind("old", Kept).bind("set", Set.Tokens).tokens("$old, $set");
  TokenList Tokens(Pragma.begin(), Rest.begin());
  append_range(Tokens, Code.bindText("kind", Holds ? "host" : "nohost")
                           .bind("kept", Kept)
                           .tokens("(device = {kind($kind)} $kept)"));
  append_range(Tokens, Rest.drop_front(Length));
  return Tokens;
}

} // namespace gfx::openmp
