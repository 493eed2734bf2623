// The ways for a Level Zero kernel to reach the program's memory, and which of
// those that a driver offers can be trusted.
//
// The trial is a small kernel that touches the first, a middle and the last
// page of two arrays. It is built in each process, before the first pin, even
// if all other code is native. Pages that the host cannot write have a second
// trial, and are copied if that fails.
#pragma once

#include "runtime/backends/level_zero/Device.h"

namespace gfx::level_zero {

const char *nameOf(PinRoute Route);

/// The same GPU, which pins by this route and takes it on trust.
Description withRoute(Description Gpu, PinRoute Route);

/// The best route that works. A device keeps to one, since the driver would
/// mistake an import that starts in a mapped page for that page.
///
/// Trials have a context of their own, which a bad route is free to lose.
struct ChosenRoute {
  explicit ChosenRoute(const Description &Gpu);

  std::optional<PinRoute> Route;
  std::vector<std::string> Rejections;
};

/// Whether a route also works on pages that the host cannot write. Imports have
/// no flag for those, and most drivers overlook memmap's.
struct ProtectedPages {
  ProtectedPages(const Description &Gpu, PinRoute Route);

  bool Work;
};

} // namespace gfx::level_zero
