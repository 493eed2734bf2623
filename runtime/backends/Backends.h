// Lists the back ends, and the function by which each finds its devices.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/support/Options.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace gfx {

/// Both lists are empty when the driver is not installed.
struct Discovery {
  std::vector<std::unique_ptr<Device>> Devices;
  /// Why an installed driver, or one of its devices, cannot be used.
  std::vector<std::string> Problems;

  /// Runs one step of the search, whose failure does not end the others.
  template <typename Function> void attempt(Function Step) {
    try {
      Step();
    } catch (const Error &Failure) {
      Problems.emplace_back(Failure.what());
    }
  }
};

// These start the driver, which is slow, and never throw Error. A device takes
// no resources until it is first used.
//
// A driver may shut down before static destructors run, so at exit finish a
// device and leak it, with its buffers and kernels. In a forked child, leak
// them without any call.
Discovery discoverCuda();
Discovery discoverLevelZero();
Discovery discoverOpenCL();

struct Backend {
  std::string_view Name;
  Discovery (*Discover)();
};

/// Best first: OpenCL mostly offers the others' devices again.
inline constexpr std::array<Backend, 3> Backends = {
    {{"cuda", discoverCuda},
     {"level_zero", discoverLevelZero},
     {"opencl", discoverOpenCL}}};

/// The environment's settings, in which GFX_DEVICE may name any of those.
inline Options readOptions() {
  std::array<std::string_view, Backends.size()> Names;
  std::ranges::transform(Backends, Names.begin(), &Backend::Name);
  return Options::fromEnvironment(Names);
}

} // namespace gfx
