// The threads that the runtime starts. Most run the program's code.
#pragma once

#include <functional>
#include <memory>
#include <pthread.h>

namespace gfx {

/// This thread works for a task of the queue, so it must never wait for that.
inline thread_local bool InsideTask = false;
/// Thread::startAside has started this thread.
inline thread_local bool WorksAside = false;
/// The cores that this process may use.
unsigned countCores();

/// The bytes of stack that code would have on the main thread or on this one,
/// whichever is more.
size_t neededStack();

class Thread {
public:
  /// Null if the system has no room for it. Body has StackBytes to itself, and
  /// may run on any of the process's cores.
  static std::unique_ptr<Thread> start(size_t StackBytes,
                                       std::function<void()> Body);
  /// The same for work that the program is not to notice, so it takes no
  /// signal.
  static std::unique_ptr<Thread> startAside(std::function<void()> Body);
  Thread(const Thread &) = delete;
  Thread &operator=(const Thread &) = delete;
  /// Waits for it to end.
  ~Thread();

private:
  Thread(size_t StackBytes, std::function<void()> Body)
      : StackBytes(StackBytes), Body(std::move(Body)) {}
  static void *run(void *Self);

  const size_t StackBytes;
  const std::function<void()> Body;
  pthread_t Handle = {};
  bool Started = false;
};

} // namespace gfx
