// Finds out whether a program could tell that one thread has run all of a host
// loop, after waiting for the others.
//
// The runtime compares what the threads of a region pass to the launch. It
// cannot see what they do before and after: wait for each other by means of
// their own, or count on what an iteration has left with its thread.
#pragma once

#include "passes/frontend/survey/Uses.h"

namespace gfx {

/// Adds the objections to \p Found, which has its Partials. \p Loop \p IsShared
/// if it starts no threads of its own. Without \p HasLibomp it is then
/// offloaded with no check at run time.
void surveySchedule(const Uses &Function, const clang::Stmt *Loop,
                    bool IsShared, bool HasLibomp, Findings &Found);

} // namespace gfx
