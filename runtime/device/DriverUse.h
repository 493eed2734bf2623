// Keeps drivers and LLVM from being torn down under a thread that is using
// them, and from being used afterwards.
//
// They register exit handlers and static destructors as they start and as they
// compile. Those run before any that the program registered earlier, and while
// its other threads go on.
#pragma once

#include "runtime/support/Cancellation.h"

namespace gfx {

/// While one lives, exit and cancellation wait. It belongs to the thread that
/// made it, and must not last over the program's own code, which may block or
/// exit.
class DriverUse {
public:
  DriverUse();
  DriverUse(const DriverUse &) = delete;
  DriverUse &operator=(const DriverUse &) = delete;
  ~DriverUse() noexcept(false);

  static bool isOnThisThread();

  /// Why this thread must begin no new work in a driver, or null. Work may go
  /// on for as long as the use lives that the thread had when it asked.
  static const char *refusal();

  /// From now on only this thread, which is in exit, and the queue may begin
  /// work. Waits for the other threads' uses.
  static void beginExit();
  static bool isExitingThread();
  /// Refuses the threads that work aside from now on, and waits for their uses.
  static void endWorkAside();
  /// Makes exit wait for the queue, refuse all threads and wait for their uses,
  /// before it runs the handlers that have been registered so far.
  static void closeAtExit();

  /// Waits for the process's queue. Its owner sets this as the library loads.
  static inline void (*DrainQueue)() = [] {};

  /// The thread that forked had no use.
  static void afterForkInChild();

private:
  PostponeCancel Postponed;
};

} // namespace gfx
