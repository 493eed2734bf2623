// A GPU's primary context, and a stream in it for each lane.
#ifndef GFX_RUNTIME_CUDA_CONTEXT_H
#define GFX_RUNTIME_CUDA_CONTEXT_H

#include "runtime/Lanes.h"
#include "runtime/cuda/Api.h"

namespace gfx::cuda {

/// Shared with any CUDA code of the program's own, so it is never reset.
class PrimaryContext {
public:
  explicit PrimaryContext(DeviceHandle Gpu) : Gpu(Gpu) {
    GFX_CUDA(cuDevicePrimaryCtxRetain, &Handle, Gpu);
  }
  PrimaryContext(const PrimaryContext &) = delete;
  PrimaryContext &operator=(const PrimaryContext &) = delete;
  ~PrimaryContext() { api().cuDevicePrimaryCtxRelease(Gpu); }

  ContextObject *handle() const { return Handle; }

private:
  DeviceHandle Gpu;
  ContextObject *Handle = nullptr;
};

/// Makes a context current, then puts back the one that the thread had. If that
/// fails, so does the next driver call, which reports it.
class Current {
public:
  explicit Current(const PrimaryContext &Wanted) {
    api().cuCtxGetCurrent(&Previous);
    Switched = Previous != Wanted.handle() &&
               api().cuCtxSetCurrent(Wanted.handle()) == Success;
  }
  Current(const Current &) = delete;
  Current &operator=(const Current &) = delete;
  ~Current() {
    if (Switched)
      api().cuCtxSetCurrent(Previous);
  }

private:
  ContextObject *Previous = nullptr;
  bool Switched;
};

/// Recording an event costs about as much as a launch, so the main lane only
/// counts its commands, and waiting for one waits for the whole stream.
class Context : public PrimaryContext {
public:
  explicit Context(DeviceHandle Gpu);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  /// Calls Enqueue with the lane's stream.
  template <typename Function> Event submit(Lane Where, Function Enqueue) {
    Current Scope(*this);
    if (Where == Lane::Main) {
      Enqueue(stream(Where));
      return {Where, ++Submitted};
    }
    return Copies.submit(Where, [&](const auto &) {
      Enqueue(stream(Where));
      return record(Where);
    });
  }

  void order(Lane Where, Event After);
  void wait(Event Until);
  void finish();
  /// For destructors. The next wait reports any failure again.
  void drain() noexcept;

private:
  StreamObject *stream(Lane Where) const {
    return Streams[static_cast<size_t>(Where)].get();
  }
  std::shared_ptr<EventObject> record(Lane Where);
  void waitForMain(uint64_t Serial);

  std::array<Owned<StreamObject>, LaneCount> Streams;
  Lanes<EventObject> Copies;
  std::atomic<uint64_t> Submitted = 0;
  std::atomic<uint64_t> Passed = 0;
};

} // namespace gfx::cuda

#endif
