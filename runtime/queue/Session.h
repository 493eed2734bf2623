// The asynchronous API of gfx_rt.h, on top of one Runtime.
#pragma once

#include "runtime/launch/Runtime.h"
#include "runtime/queue/Arguments.h"
#include "runtime/queue/Queue.h"

namespace gfx {

/// Thread-safe. Misuse throws Refusal and changes nothing.
class Session {
public:
  explicit Session(Runtime &Shared) : Shared(Shared) {}

  /// The arguments must fit the function.
  uint64_t enqueue(const GfxKernelFunction &Function,
                   std::span<const Actual> Actuals);
  void wait(uint64_t Id, int Milliseconds);

  void share(const void *Start, size_t Size);
  void unshare(const void *Start);
  void *allocateSvm(size_t Size);
  void freeSvm(void *Start);

  void beforeFork();
  void afterForkInParent();
  void afterForkInChild();

  Runtime &Shared;

private:
  struct Share {
    Span Bytes;
    bool Svm;
  };

  void add(Share New);
  Span remove(uint64_t Start, bool Svm);
  bool isShared(uint64_t Address) const;

  /// Keeps a share from starting while one of the same bytes is ending.
  std::mutex Changing;
  std::mutex Mutex;
  std::map<uint64_t, Share> Shares; ///< By first address. They may overlap.
  uint64_t Largest = 0;

public:
  /// Last, because its thread uses the rest until it is destroyed.
  Queue Tasks{Shared.Ranges};
};

} // namespace gfx
