// Makes one launch of those that the threads of an OpenMP team each make for an
// 'omp for'. Thread 0 runs the whole loop, or else all run their own shares.
#pragma once

#include "runtime/launch/Shortcut.h"
#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// Whether the program has libomp, and this thread is in a team of several.
bool hasTeam();
bool leadsTeam();
/// How many of libomp's threads would run a loop, or 0 if there is no libomp.
unsigned countOpenMPThreads(bool OfTeam);

/// These two bracket the body of a region, with its ticket for shortcuts. The
/// second takes what the first has returned.
uint64_t joinTeam(Ticket Given);
void leaveTeam(uint64_t Outer);
/// This thread's copy, if the innermost region has one.
Ticket *teamTicket();

/// For thread 0: waits for the others. Their frames must say what this one
/// does, so that the loop uses nothing of which each thread has its own.
/// Returns why not. Captures is what the program has passed.
std::optional<std::string> consultTeam(const Frame &Launch,
                                       const void *Captures);
/// For thread 0: lets the others go on.
void dismissTeam(bool HasRun, Ticket Fresh);

/// For the others.
/// Returns whether the leader has run the loop.
bool followLeader(const void *Captures, uint64_t Count, const Clauses &Pragma,
                  Scratch &Memory);

} // namespace gfx
