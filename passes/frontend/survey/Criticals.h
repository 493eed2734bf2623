// Decides how a host loop can do without its critical sections.
//
// An update of an element becomes atomic. A statement that changes only fixed
// scalars stays as it is: the pass makes reductions of those, or else finds a
// dependence and keeps the loop on the host.
#pragma once

#include "passes/frontend/survey/Uses.h"

namespace gfx {

/// Fills in Findings::Criticals for \p Loop, or refuses a section.
std::optional<Refusal>
findCriticals(const Uses &Function, const clang::Stmt *Loop,
              std::map<std::string, std::vector<bool>> &Found);

} // namespace gfx
