// The exception by which the runtime reports that something cannot be done.
#pragma once

#include <stdexcept>
#include <string>

namespace gfx {

enum class ErrorKind {
  Failed,      ///< The request had no effect, and the device still works.
  OutOfMemory, ///< Likewise, and it may succeed once memory has been freed.
  DeviceLost   ///< The device's memory and its unfinished work are gone.
};

class Error : public std::runtime_error {
public:
  explicit Error(const std::string &Message, ErrorKind Kind = ErrorKind::Failed)
      : std::runtime_error(Message), Kind(Kind) {}

  ErrorKind kind() const { return Kind; }
  bool deviceLost() const { return Kind == ErrorKind::DeviceLost; }

private:
  ErrorKind Kind;
};

/// Ends the message of a call that reports a reset.
constexpr const char *ResetNote =
    ": the GPU was reset, as it is when a launch faults or runs for too long";

/// For a wait that has reached DeviceInfo::WaitLimit.
inline Error makeWaitError(unsigned Seconds) {
  return Error("the GPU has not answered for " + std::to_string(Seconds) +
                   " s, so it was probably reset; GFX_GPU_TIMEOUT=0 waits on",
               ErrorKind::DeviceLost);
}

} // namespace gfx
