// The survey says which variables from outside a construct uses.
#include "passes/frontend/openmp/Defaults.h"

using namespace llvm;

namespace gfx::openmp {

/// Calls \p Add with a lasting token for each variable that no clause lists.
static void
forEachUnlisted(const Region &R, const Findings &Found, TokenRange Body,
                function_ref<void(const Token &, const OuterVariable &)> Add) {
  for (const auto &[Name, Variable] : Found.Outer)
    if (const Token *Use = findWord(Body, Name);
        Use && !R.lists(Name) && !Variable.IsConstant)
      Add(*Use, Variable);
}

void applyDefaultMaps(const Unit &File, Region &R, const Findings &Found,
                      TokenRange Body) {
  const bool HasMappers = !File.Mappers.find("default", File.IsVisible).empty();
  forEachUnlisted(
      R, Found, Body, [&](const Token &Name, const OuterVariable &Variable) {
        const StringRef Behaviour = R.DefaultMaps[Variable.Kind];
        if (Variable.Kind != Category::Aggregate) {
          if (is_contained({"from", "tofrom", "present"}, Behaviour))
            R.Mapped.emplace_back(Name);
          return;
        }
        DataClause Map = {
            GFX_CLAUSE_INOUT, GFX_CLAUSE_MAPPED, {{Name, {}, {}}}};
        if (Behaviour == "firstprivate" &&
            !Found.OnDevice.contains(wordOf(Name).str())) {
          R.Privates.push_back(
              {Name, /*Initialized=*/true, /*Single=*/true, /*OfTeam=*/false});
        } else if (Behaviour == "present" &&
                   !Found.OnDevice.contains(wordOf(Name).str())) {
          Map.Flags |= GFX_CLAUSE_PRESENT;
          R.Data.push_back(Map);
        } else if ((Behaviour == "to" || Behaviour == "alloc") &&
                   !Found.OnDevice.contains(wordOf(Name).str())) {
          Map.Kind = GFX_CLAUSE_IN;
          R.Data.push_back(Map);
        } else if (HasMappers && Variable.HasMembers) {
          R.Data.push_back(Map);
        }
      });
}

void applyDefault(
    Region &R, const Findings &Found, TokenRange Body,
    function_ref<bool(const std::string &, const OuterVariable &)> IsOfThread) {
  forEachUnlisted(
      R, Found, Body, [&](const Token &Name, const OuterVariable &Variable) {
        if (R.Default.ends_with("private") ||
            (R.Default.empty() && IsOfThread &&
             IsOfThread(wordOf(Name).str(), Variable)))
          R.Privates.push_back({Name, R.Default != "private", /*Single=*/false,
                                /*OfTeam=*/false});
      });
}

} // namespace gfx::openmp
