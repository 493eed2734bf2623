// The exception by which the runtime reports that something cannot be done.
#ifndef GFX_RUNTIME_ERROR_H
#define GFX_RUNTIME_ERROR_H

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

} // namespace gfx

#endif
