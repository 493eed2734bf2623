// A set of oneTBB's threads. Nothing else in the runtime calls oneTBB.
#ifndef GFX_RUNTIME_CPU_ARENA_H
#define GFX_RUNTIME_CPU_ARENA_H

#include <functional>
#include <memory>

namespace gfx {

class Arena {
public:
  /// The cores that this process may use.
  static unsigned countCores();

  /// \p Count includes the thread that calls run().
  explicit Arena(unsigned Count);
  ~Arena();

  /// Calls \p Task \p Times times, perhaps at once, with its thread's number.
  void run(size_t Times, const std::function<void(unsigned)> &Task);

private:
  struct State;
  std::unique_ptr<State> Tbb;
};

} // namespace gfx

#endif
