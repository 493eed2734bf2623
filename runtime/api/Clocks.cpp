// Stands in front of the C library's clocks, on which the others are built, so
// that each first waits for the launches that have run ahead.
//
// They wait on the main thread, and on any other that has run ahead. A wait
// covers the whole device, so if another thread has left launches running, the
// main thread also waits for what that one has launched since.
#include "runtime/api/Clocks.h"

#include "runtime/api/ClockReaders.h"
#include "runtime/api/Interpose.h"
#include "runtime/api/Process.h"
#include "runtime/device/DriverUse.h"
#include "runtime/launch/gpu/RunAhead.h"
#include "runtime/support/Library.h"
#include "runtime/support/Override.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

namespace gfx {
namespace {

/// No clock has this number.
constexpr clockid_t Probe = 0x676678;

/// An allocator may read a clock before this library's constructors have run,
/// and must not be called back from the search for the C library's.
std::atomic<bool> AreFound = false;

__attribute__((constructor)) void findClocks() {
  theirs<clock_gettime>("clock_gettime");
  theirs<gettimeofday>("gettimeofday");
  AreFound = true;
}

/// A driver's own threads read clocks too, and must not wait for their driver.
void beforeReading(void *Caller) {
  if (Backlog::isAnyBusy() && !DriverUse::isOnThisThread() &&
      (hasRunAhead() || gettid() == getpid()) &&
      runtime().Settings.ClocksWait &&
      isReadByProgram(Caller, runtime().Settings.MayHandleSignals))
    settleDevices(/*OnlyUnannounced=*/!hasRunAhead());
}

} // namespace

bool ownsClocks() {
  auto *First = reinterpret_cast<decltype(&clock_gettime)>(
      dlsym(RTLD_DEFAULT, "clock_gettime"));
  timespec Unused = {};
  // The clocks of an allocator in the program's own file look like any other's.
  const link_map *Allocator = libraryOf(findNext("malloc"));
  return First && First(Probe, &Unused) == 0 && Allocator && *Allocator->l_name;
}

void settleDevices(bool OnlyUnannounced) {
  if (!Backlog::isAnyBusy())
    return;
  KeepErrno Guard;
  DriverUse InDriver;
  try {
    if (!DriverUse::refusal())
      runtime().Devices.settle(OnlyUnannounced);
  } catch (const Error &Problem) {
    stop("", Problem.what());
  }
}

} // namespace gfx

using namespace gfx;

// NOLINTBEGIN(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
GFX_EXPORT int clock_gettime(clockid_t Clock, timespec *Now) noexcept {
  if (Clock == Probe)
    return 0;
  if (!AreFound)
    return static_cast<int>(syscall(SYS_clock_gettime, Clock, Now));
  // These tick too seldom to show what is left running.
  if (Clock != CLOCK_MONOTONIC_COARSE && Clock != CLOCK_REALTIME_COARSE)
    beforeReading(__builtin_return_address(0));
  return theirs<clock_gettime>("clock_gettime")(Clock, Now);
}

GFX_EXPORT int gettimeofday(timeval *Now, void *Zone) noexcept {
  if (!AreFound)
    return static_cast<int>(syscall(SYS_gettimeofday, Now, Zone));
  beforeReading(__builtin_return_address(0));
  return theirs<gettimeofday>("gettimeofday")(Now, Zone);
}

GFX_EXPORT int timespec_get(timespec *Now, int Base) noexcept {
  beforeReading(__builtin_return_address(0));
  return theirs<timespec_get>("timespec_get")(Now, Base);
}

GFX_EXPORT clock_t clock() noexcept {
  beforeReading(__builtin_return_address(0));
  return theirs<clock>("clock")();
}

GFX_EXPORT int getrusage(int Who, rusage *Used) noexcept {
  beforeReading(__builtin_return_address(0));
  return theirs<getrusage>("getrusage")(Who, Used);
}
// NOLINTEND(readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
