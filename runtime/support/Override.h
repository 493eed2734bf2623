// Guards that put a variable back as they found it.
#pragma once

#include <cerrno>
#include <type_traits>
#include <utility>

namespace gfx {

/// Gives a variable another value while it lives.
template <typename T> class Override {
public:
  Override(T &Variable, std::type_identity_t<T> Value)
      : Variable(Variable), Saved(std::exchange(Variable, Value)) {}
  Override(const Override &) = delete;
  Override &operator=(const Override &) = delete;
  ~Override() { Variable = Saved; }

private:
  T &Variable;
  T Saved;
};

/// The serial program would not have changed errno.
class KeepErrno {
public:
  ~KeepErrno() { errno = Saved; }

private:
  int Saved = errno;
};

} // namespace gfx
