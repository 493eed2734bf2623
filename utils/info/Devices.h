// Lists each back end's devices, or why it has none.
#pragma once

#include "runtime/backends/Backends.h"

namespace gfx::info {

struct Survey {
  size_t Devices = 0;
  bool Crashed = false;
};

Survey listDevices(const Backend &Driver);
void listCpu();
/// The devices that a program takes when no variable is set.
void listChoice();

/// As in GFX_DEVICE: "cuda:0".
std::string labelOf(const Backend &Driver, size_t Number);

} // namespace gfx::info
