// What the exported functions share: the process's one runtime.
#ifndef GFX_RUNTIME_API_H
#define GFX_RUNTIME_API_H

#include "runtime/queue/Session.h"

#include <cerrno>

namespace gfx {

class KernelTable;

// Each starts at its first use, and is never destroyed.
Runtime &runtime();
Session &session();
KernelTable &kernelTable();

/// Waits for the queue, if there is one. It copies nothing back: the memory may
/// be gone, and a later wait still can.
void drainAtExit();

/// The serial program would not have changed errno.
class KeepErrno {
public:
  ~KeepErrno() { errno = Saved; }

private:
  int Saved = errno;
};

} // namespace gfx

#endif
