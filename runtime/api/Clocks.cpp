// Stands in front of the C library's clocks, on which the others are built, so
// that each first waits for the launches that have run ahead.
#include "runtime/api/Clocks.h"

#include "runtime/api/Process.h"
#include "runtime/device/DriverUse.h"
#include "runtime/launch/gpu/RunAhead.h"
#include "runtime/support/Override.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>
#include <unwind.h>

namespace gfx {
namespace {

/// No clock has this number.
constexpr clockid_t Probe = 0x676678;

/// Drivers and allocators read clocks with locks held that a wait would need,
/// also as a thread ends, and when the program itself calls them.
bool isBeneathUs(void *Code) {
  constexpr std::string_view Names[] = {
      "/libcuda.so",   "/libnvidia-", "/libze_", "/libigdrcl.",
      "/libintelocl.", "/libpocl",    "malloc",  "san.so"};
  dl_find_object Found = {};
  if (_dl_find_object(Code, &Found) != 0)
    return false;
  const std::string_view Path = Found.dlfo_link_map->l_name;
  const std::string_view File =
      Path.substr(std::min(Path.rfind('/'), Path.size()));
  return std::ranges::any_of(Names, [&](std::string_view Name) {
    return File.find(Name) != File.npos;
  });
}

/// A handler may read a clock, though it has interrupted malloc, which a wait
/// may need. Looking takes microseconds, so only a program with handlers does.
bool isInSignalHandler() {
  bool Found = false;
  auto Visit = [](_Unwind_Context *Caller, void *Result) {
    int WasInterrupted = 0;
    _Unwind_GetIPInfo(Caller, &WasInterrupted);
    *static_cast<bool *>(Result) = WasInterrupted != 0;
    return WasInterrupted ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  if (runtime().Settings.MayHandleSignals)
    _Unwind_Backtrace(Visit, &Found);
  return Found;
}

/// A driver's own threads read clocks too, and must not wait for their driver.
void beforeReading(void *Caller) {
  if (Backlog::isAnyBusy() && !DriverUse::isOnThisThread() &&
      (hasRunAhead() || gettid() == getpid()) && !isBeneathUs(Caller) &&
      !isInSignalHandler())
    settleDevices(/*OnlyUnannounced=*/!hasRunAhead());
}

/// Another library's constructor may call before ours have run.
template <auto *Ours> auto *theirs(const char *Name) {
  static std::atomic<decltype(Ours)> Next = nullptr;
  if (!Next)
    Next = reinterpret_cast<decltype(Ours)>(dlsym(RTLD_NEXT, Name));
  return Next.load();
}

} // namespace

bool ownsClocks() {
  auto *First = reinterpret_cast<decltype(&clock_gettime)>(
      dlsym(RTLD_DEFAULT, "clock_gettime"));
  timespec Unused = {};
  return First && First(Probe, &Unused) == 0;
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
  // An allocator that is linked into the program reads these, and they tick too
  // seldom to show what is left running.
  if (Clock != CLOCK_MONOTONIC_COARSE && Clock != CLOCK_REALTIME_COARSE)
    beforeReading(__builtin_return_address(0));
  return theirs<clock_gettime>("clock_gettime")(Clock, Now);
}

GFX_EXPORT int gettimeofday(timeval *Now, void *Zone) noexcept {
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
