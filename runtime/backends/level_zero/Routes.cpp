// Tries each route on scratch memory before the program's data depends on it.
#include "runtime/backends/level_zero/Routes.h"
#include "runtime/device/PinCheck.h"

#include <array>
#include <mutex>
#include <numeric>

namespace gfx::level_zero {

constexpr size_t Page = ScratchPages::WordsInPage;

const char *nameOf(PinRoute Route) {
  if (Route == PinRoute::SystemUsm)
    return "system USM";
  return Route == PinRoute::Memmap ? "external memmap" : "imported pointer";
}

Description withRoute(Description Gpu, PinRoute Route) {
  Gpu.Routes = {Route};
  Gpu.TrustsRoutes = true;
  Gpu.Info.PinRoute = nameOf(Route);
  Gpu.Info.AnyHostPointer = Route == PinRoute::SystemUsm;
  return Gpu;
}

/// The driver may keep this page for ever, so nothing else may ever use it.
static void tryUnmapping(Device &Twin) {
  alignas(PageSize) static std::array<uint32_t, Page> Sacrifice;
  static std::mutex InUse;
  static bool Kept = false;
  std::lock_guard Guard(InUse);
  if (!Kept) {
    if (!Twin.pin(Sacrifice.data(), sizeof(Sacrifice), /*ReadOnly=*/false))
      throw Error("the driver did not map a page in place");
    try {
      Twin.requireAlive();
    } catch (const Error &) {
      Kept = true;
    }
  }
  if (Kept)
    throw Error("the driver keeps pages mapped after they are freed");
}

/// Each array has a first, a middle and a last page, and they share one. The
/// input also starts and ends within cache lines.
static void tryKernel(Device &Twin) {
  constexpr size_t Line = Device::CacheLine / sizeof(uint32_t);
  ScratchPages Scratch(5);
  std::span<uint32_t> Words = Scratch.words();
  std::iota(Words.begin(), Words.end(), 1);
  PinCheck::Pinned Used = PinCheck(Twin, /*TryPins=*/true)
                              .run(Words.subspan(1, 2 * Page),
                                   Words.subspan(2 * Page + Line, 2 * Page));
  if (!Used.In || !Used.Out)
    throw Error("the driver refused an array");
}

static void tryRoute(const Description &Gpu, PinRoute Route) {
  if (Route == PinRoute::SystemUsm)
    return;
  std::unique_ptr<Device> Twin = makeDevice(withRoute(Gpu, Route));
  if (Route == PinRoute::Memmap)
    tryUnmapping(*Twin);
  tryKernel(*Twin);
}

ChosenRoute::ChosenRoute(const Description &Gpu) {
  for (PinRoute Offered : Gpu.Routes) {
    try {
      if (!Gpu.TrustsRoutes)
        tryRoute(Gpu, Offered);
      Route = Offered;
      return;
    } catch (const Error &Failure) {
      Rejections.push_back(std::string(nameOf(Offered)) + ": " +
                           Failure.what());
    }
  }
  Rejections.insert(Rejections.end(), Gpu.RuledOut.begin(), Gpu.RuledOut.end());
}

static bool takesProtectedPages(const Description &Gpu, PinRoute Route) {
  try {
    ScratchPages Constant(3);
    ScratchPages Result(4);
    std::span<const uint32_t> In = Constant.protect().subspan(1, 2 * Page);
    std::unique_ptr<Device> Twin = makeDevice(withRoute(Gpu, Route));
    // Most drivers refuse at once, which saves building the kernel.
    if (!Twin->pin(Constant.words().data(), PageSize, /*ReadOnly=*/true))
      return false;
    return PinCheck(*Twin, /*TryPins=*/true)
        .run(In, Result.words().subspan(Page, 2 * Page))
        .In;
  } catch (const Error &) {
    return false;
  }
}

ProtectedPages::ProtectedPages(const Description &Gpu, PinRoute Route)
    : Work(Gpu.TrustsRoutes || takesProtectedPages(Gpu, Route)) {}

} // namespace gfx::level_zero
