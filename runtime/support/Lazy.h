// An object that the first thread to need it constructs.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace gfx {

template <typename T> class Lazy {
public:
  /// If the constructor throws, the next call tries again.
  template <typename... Types> T &get(const Types &...Arguments) {
    if (!Exists) {
      std::lock_guard Guard(Lock);
      if (!Value)
        Value.emplace(Arguments...);
      Exists = true;
    }
    return *Value;
  }

  bool exists() const { return Exists; }
  const T &existing() const { return Value.value(); }

private:
  std::atomic<bool> Exists = false;
  std::mutex Lock;
  std::optional<T> Value;
};

} // namespace gfx
