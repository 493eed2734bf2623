// The number of threads that a program is told of, and whether it has asked for
// one. Both come from libomp if the program has it. Its regions also report
// here.
#include "runtime/api/Process.h"
#include "runtime/launch/Original.h"
#include "runtime/launch/Team.h"
#include "runtime/support/Linked.h"
#include "runtime/support/Override.h"

#include <bit>
#include <sys/single_threaded.h>

using namespace gfx;

// NOLINTBEGIN(readability-identifier-naming)
GFX_IF_LINKED int omp_get_max_threads();
GFX_IF_LINKED int omp_get_thread_limit();
GFX_IF_LINKED int omp_get_max_active_levels();
GFX_IF_LINKED void omp_set_num_threads(int Count);
GFX_IF_LINKED void omp_set_num_teams(int Count);
GFX_IF_LINKED void omp_set_teams_thread_limit(int Count);
/// Defined by each file that offloads a host loop.
GFX_IF_LINKED const char __gfx_omp_host_loops;
// NOLINTEND(readability-identifier-naming)

namespace {

thread_local int Chosen = 0;
/// Host loops in a library that was opened later must keep to that answer.
std::atomic<bool> HasSaidOne = false;

/// The first number of a list. Like libomp, this passes over a wrong value,
/// for which it gives 0.
int firstNumberIn(const char *Variable) {
  const char *Text = std::getenv(Variable);
  return Text ? std::clamp<long>(std::strtol(Text, nullptr, 10), 0, INT32_MAX)
              : 0;
}

std::atomic<int> &teams() {
  static std::atomic Count = firstNumberIn("OMP_NUM_TEAMS");
  return Count;
}

std::atomic<int> &teamThreads() {
  static std::atomic Count = firstNumberIn("OMP_TEAMS_THREAD_LIMIT");
  return Count;
}

/// 0 if the program has not said.
int threadsWanted() {
  if (omp_get_max_threads)
    return omp_get_max_threads();
  static const int FromEnvironment = firstNumberIn("OMP_NUM_THREADS");
  return Chosen ? Chosen : FromEnvironment;
}

bool isLimitedToOne() {
  if (omp_get_thread_limit && omp_get_max_active_levels)
    return omp_get_thread_limit() == 1 || omp_get_max_active_levels() == 0;
  static const int FromEnvironment = firstNumberIn("OMP_THREAD_LIMIT");
  return FromEnvironment == 1;
}

/// Else a team of up to four threads adds up its parts as they arrive. Calling
/// libomp would start it before the program has set its own variables.
[[gnu::constructor]] void fixOrderOfReductions() {
  if (&__gfx_omp_host_loops && omp_get_max_threads && __libc_single_threaded &&
      !std::getenv("KMP_FORCE_REDUCTION"))
    setenv("KMP_DETERMINISTIC_REDUCTION", "1", /*replace=*/0);
}

} // namespace

GFX_EXPORT int __gfx_omp_has_one_thread() {
  KeepErrno Guard;
  return threadsWanted() == 1 || isLimitedToOne() || HasSaidOne;
}

GFX_EXPORT uint32_t __gfx_omp_ticket() {
  KeepErrno Guard;
  return std::bit_cast<uint32_t>(takeTicket(runtime()));
}
GFX_EXPORT uint64_t __gfx_omp_join(uint32_t Given) {
  return joinTeam(std::bit_cast<Ticket>(Given));
}
GFX_EXPORT void __gfx_omp_leave(const uint64_t *Outer) { leaveTeam(*Outer); }

// These give 0 unless the program has said.

GFX_EXPORT int __gfx_omp_get_max_teams() { return teams(); }
GFX_EXPORT int __gfx_omp_get_teams_thread_limit() { return teamThreads(); }

GFX_EXPORT void __gfx_omp_set_num_teams(int Count) {
  teams() = std::max(Count, 1);
  if (omp_set_num_teams)
    omp_set_num_teams(Count);
}

GFX_EXPORT void __gfx_omp_set_teams_thread_limit(int Count) {
  teamThreads() = std::max(Count, 1);
  if (omp_set_teams_thread_limit)
    omp_set_teams_thread_limit(Count);
}

// These two serve <omp.h> without -fopenmp.

GFX_EXPORT int __gfx_omp_get_max_threads() {
  KeepErrno Guard;
  if (!&__gfx_omp_host_loops) {
    HasSaidOne = true;
    return 1;
  }
  if (int Count = threadsWanted())
    return Count;
  return std::max<int>(runtime().Threads.count(), 2);
}

GFX_EXPORT void __gfx_omp_set_num_threads(int Count) {
  Chosen = std::max(Count, 1);
  if (omp_set_num_threads)
    omp_set_num_threads(Chosen);
}
