// What has come of moving some data to a device.
#pragma once

#include <optional>

namespace gfx {

/// Times are estimates, in microseconds.
struct Stay {
  /// How many times over the device must be expected to repay a round trip
  /// before the data goes there again. Nothing until it has been there.
  std::optional<double> Patience;
  /// What the device has saved on it since it arrived.
  double Earned = 0;

  /// The host has taken it back.
  void end(double RoundTrip) {
    constexpr double Growth = 8;
    Patience = Earned >= RoundTrip ? 0 : Growth * (Patience.value_or(0) + 1);
    Earned = 0;
  }
};

} // namespace gfx
