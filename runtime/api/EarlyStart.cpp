// Starts the driver while a program is still setting up, if it cannot tell.
#include "runtime/api/Clocks.h"
#include "runtime/api/Process.h"
#include "runtime/code/Forecast.h"
#include "runtime/device/DriverUse.h"
#include "runtime/support/Habits.h"
#include "runtime/support/Override.h"

#include <thread>

using namespace gfx;

namespace {

/// A run that only prints its usage has ended by then.
constexpr std::chrono::milliseconds Delay(20);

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

void __gfx_register_image(const GfxImage *Image) { addImage(Image); }

void __gfx_unregister_image(const GfxImage *Image) { removeImage(Image); }

void __gfx_expect_device() {
  static std::atomic_flag Once;
  if (Once.test_and_set())
    return;
  KeepErrno Guard;
  const EarlyOptions Settings = EarlyOptions::fromEnvironment();
  // Counting the cores fixes them, so it must follow the search for programs
  // that set their own affinity.
  if (Settings.MayWorkAside && mayHaveDevice(Settings.Backend) &&
      ownsClocks() && !couldNoticeEarlyStart() &&
      (countCores() >= Forecast::LeastCores || std::getenv("GFX_JIT_THREADS")))
    std::ignore = Thread::startAside(startDriver).release();
}
