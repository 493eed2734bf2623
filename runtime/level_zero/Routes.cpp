// Tries each route on scratch memory before the program's data depends on it.
#include "runtime/level_zero/Routes.h"
#include "runtime/PinCheck.h"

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

/// The specification promises that a mapping works, once the driver makes it.
static void tryMemmap(Device &Twin) {
  ScratchPages Scratch(1);
  if (!Twin.pin(Scratch.words().data(), Scratch.words().size_bytes(), false))
    throw Error("the driver did not map a page in place");
}

/// Imports are documented for copies only. The arrays start and end within
/// cache lines, and share one.
static void tryImport(Device &Twin) {
  ScratchPages Scratch(3);
  std::span<uint32_t> Words = Scratch.words();
  std::iota(Words.begin(), Words.end(), 1);
  PinCheck::Pinned Used =
      PinCheck(Twin, /*TryPins=*/true)
          .run(Words.subspan(1, Page), Words.subspan(Page + 2, Page));
  if (!Used.In || !Used.Out)
    throw Error("the driver refused to import an array");
}

static void tryRoute(const Description &Gpu, PinRoute Route) {
  if (Route == PinRoute::Memmap)
    tryMemmap(*makeDevice(withRoute(Gpu, Route)));
  else if (Route == PinRoute::Import)
    tryImport(*makeDevice(withRoute(Gpu, Route)));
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
}

static bool importsProtectedPages(const Description &Gpu) {
  try {
    ScratchPages Constant(1);
    ScratchPages Result(2);
    std::span<const uint32_t> In = Constant.protect();
    std::unique_ptr<Device> Twin = makeDevice(withRoute(Gpu, PinRoute::Import));
    // Most drivers refuse at once, which saves building the kernel.
    if (!Twin->pin(Constant.words().data(), In.size_bytes(), true))
      return false;
    return PinCheck(*Twin, /*TryPins=*/true)
        .run(In, Result.words().subspan(1, Page))
        .In;
  } catch (const Error &) {
    return false;
  }
}

ProtectedImports::ProtectedImports(const Description &Gpu)
    : Work(Gpu.TrustsRoutes || importsProtectedPages(Gpu)) {}

} // namespace gfx::level_zero
