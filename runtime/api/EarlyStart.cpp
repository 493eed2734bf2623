// Starts the driver while a program is still setting up. That is safe only if
// the program cannot tell: it must have no means to fork, or to change what the
// runtime and the driver read as they start.
#include "runtime/api/Process.h"
#include "runtime/code/Forecast.h"
#include "runtime/device/DriverUse.h"
#include "runtime/support/Override.h"

#include <link.h>
#include <thread>

using namespace gfx;
using namespace std::string_view_literals;

namespace {

/// A run that only prints its usage has ended by then.
constexpr std::chrono::milliseconds Delay(20);

/// A linker lets a name share the end of a longer one, so each of these ends
/// the names that count.
constexpr std::string_view Telling[] = {
    "fork\0"sv,    "clone\0"sv,       "daemon\0"sv,        "env\0"sv,
    "environ\0"sv, "dlopen\0"sv,      "chdir\0"sv,         "chroot\0"sv,
    "unshare\0"sv, "setns\0"sv,       "setuid\0"sv,        "seteuid\0"sv,
    "syscall\0"sv, "closefrom\0"sv,   "close_range\0"sv,   "setrlimit\0"sv,
    "prctl\0"sv,   "setaffinity\0"sv, "setaffinity_np\0"sv};
/// These do such things only when the program asks by name.
constexpr std::string_view Trusted[] = {
    "/ld-linux",   "/libc.so", "/libc++",    "/libgcc_s.so",  "/libgfxrt.so",
    "/libgomp.so", "/libm.so", "/libomp.so", "/libstdc++.so", "linux-vdso"};

std::string_view symbolNames(const dl_phdr_info &Object) {
  uint64_t Start = 0, Size = 0;
  for (const auto &Part : std::span(Object.dlpi_phdr, Object.dlpi_phnum))
    for (const auto *Entry = static_cast<const ElfW(Dyn) *>(
             pointerTo(Object.dlpi_addr + Part.p_vaddr));
         Part.p_type == PT_DYNAMIC && Entry->d_tag != DT_NULL; ++Entry) {
      Start = Entry->d_tag == DT_STRTAB ? Entry->d_un.d_ptr : Start;
      Size = Entry->d_tag == DT_STRSZ ? Entry->d_un.d_val : Size;
    }
  // The loader does not relocate a table that is read-only.
  Start += Start < Object.dlpi_addr ? Object.dlpi_addr : 0;
  return {static_cast<const char *>(pointerTo(Start)), Size};
}

bool hasTellingName(std::string_view Names) {
  return std::ranges::any_of(Telling, [&](std::string_view End) {
    for (size_t At = Names.find(End); At != Names.npos;
         At = Names.find(End, At + 1))
      if (!Names.substr(0, At + End.size()).ends_with("getenv\0"sv))
        return true;
    return false;
  });
}

bool couldTell() {
  auto Visit = [](dl_phdr_info *Object, size_t, void *) -> int {
    const std::string_view Path = Object->dlpi_name;
    return std::ranges::none_of(Trusted,
                                [&](std::string_view Name) {
                                  return Path.find(Name) != Path.npos;
                                }) &&
           hasTellingName(symbolNames(*Object));
  };
  return dl_iterate_phdr(Visit, nullptr) != 0;
}

void startDriver() {
  std::this_thread::sleep_for(Delay);
  const DriverUse Starting;
  if (DriverUse::refusal())
    return;
  Runtime &Shared = runtime();
  if (Shared.Devices.hasStarted() || Shared.Tools.Expected.wasIdleBefore())
    return;
  Gpu *Default = Shared.Devices.anticipate();
  if (!Default)
    return;
  Shared.Tools.Expected.start(*Default);
  try {
    // This makes the context, and leaves room for a reduction in the pool.
    Default->allocateHost(1);
  } catch (const Error &Problem) {
    Default->recover(Problem);
  }
}

} // namespace

void __gfx_register_region(const GfxRegion *Region) { addRegion(Region); }

void __gfx_unregister_region(const GfxRegion *Region) { removeRegion(Region); }

void __gfx_expect_device() {
  static std::atomic_flag Once;
  if (Once.test_and_set())
    return;
  KeepErrno Guard;
  const EarlyOptions Settings = EarlyOptions::fromEnvironment();
  if (Settings.MayWorkAside && mayHaveDevice(Settings.Backend) &&
      !couldTell() &&
      (countCores() >= Forecast::LeastCores || std::getenv("GFX_JIT_THREADS")))
    std::ignore = Thread::startAside(startDriver).release();
}
