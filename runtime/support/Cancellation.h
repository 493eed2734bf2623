// Keeps pthread_cancel from unwinding the runtime or a driver, which may hold
// locks, a child process or the only copy of some data.
#pragma once

#include "runtime/support/Override.h"

#include <pthread.h>

namespace gfx {

/// While a thread has any, a request to cancel it stays pending. They may end
/// in any order.
class PostponeCancel {
public:
  PostponeCancel() {
    if (Depth++ == 0)
      disable();
  }
  PostponeCancel(const PostponeCancel &) = delete;
  PostponeCancel &operator=(const PostponeCancel &) = delete;
  /// Asynchronous cancellation acts here.
  ~PostponeCancel() noexcept(false) {
    if (--Depth == 0)
      restore();
  }

  /// Whether the program wants a request to act at any instruction.
  bool isAsynchronous() const {
    return ProgramsType == PTHREAD_CANCEL_ASYNCHRONOUS;
  }

private:
  friend class AllowCancel;
  static void disable() {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &ProgramsState);
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &ProgramsType);
  }
  /// If a request acted in the first call, glibc would not tell pthread_join.
  static void restore() {
    pthread_setcancelstate(ProgramsState, nullptr);
    if (ProgramsType != PTHREAD_CANCEL_DEFERRED)
      pthread_setcanceltype(ProgramsType, nullptr);
  }

  static inline thread_local unsigned Depth = 0;
  static inline thread_local int ProgramsState = PTHREAD_CANCEL_ENABLE;
  static inline thread_local int ProgramsType = PTHREAD_CANCEL_DEFERRED;
};

/// While it lives, the thread runs the program's code, in the program's state.
class AllowCancel {
public:
  AllowCancel() {
    if (Postponed)
      PostponeCancel::restore();
  }
  ~AllowCancel() {
    if (Postponed)
      PostponeCancel::disable();
  }

private:
  const bool Postponed = PostponeCancel::Depth != 0;
  Override<unsigned> Outside{PostponeCancel::Depth, 0};
};

} // namespace gfx
