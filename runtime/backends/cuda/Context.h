// A GPU's primary context, and its three streams.
#pragma once

#include "runtime/backends/cuda/Api.h"
#include "runtime/device/Streams.h"
#include "runtime/support/StandardStreams.h"

namespace gfx::cuda {

/// Shared with any CUDA code of the program's own, so it is never reset.
class PrimaryContext {
public:
  explicit PrimaryContext(DeviceHandle Gpu) : Gpu(Gpu) {
    ReserveStandardStreams Reserved;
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

/// Makes a context current, then puts back the one that the thread had.
class Current {
public:
  /// Throws rather than let calls go to a context of the program's own.
  explicit Current(const PrimaryContext &Wanted)
      : Current(Wanted, std::nothrow) {
    check(Status, "entering the GPU's context");
  }
  /// For destructors.
  Current(const PrimaryContext &Wanted, std::nothrow_t)
      : Status(api().cuCtxGetCurrent(&Previous)) {
    if (Status != Success || Previous == Wanted.handle())
      return;
    Status = api().cuCtxSetCurrent(Wanted.handle());
    Switched = Status == Success;
  }
  Current(const Current &) = delete;
  Current &operator=(const Current &) = delete;
  ~Current() {
    if (Switched)
      api().cuCtxSetCurrent(Previous);
  }

private:
  ContextObject *Previous = nullptr;
  Result Status;
  bool Switched = false;
};

/// Recording an event costs about as much as a launch, so the main stream only
/// counts its commands, and waiting for one waits for the whole stream.
class Context : public PrimaryContext {
public:
  explicit Context(DeviceHandle Gpu);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  /// Calls Enqueue with the stream's handle.
  template <typename Function> Event submit(Stream Where, Function Enqueue) {
    Current Scope(*this);
    if (Where == Stream::Main) {
      Enqueue(stream(Where));
      return {Where, ++Submitted};
    }
    return Copies.submit(Where, [&](const auto &) {
      Enqueue(stream(Where));
      return record(Where);
    });
  }

  void wait(Event Until);
  bool isMainIdle();
  void finish();
  /// For destructors. The next wait reports any failure again.
  void drain() noexcept;

private:
  StreamObject *stream(Stream Where) const {
    return Handles[static_cast<size_t>(Where)].get();
  }
  std::shared_ptr<EventObject> record(Stream Where);
  void waitForMain(uint64_t Serial);

  std::array<Owned<StreamObject>, StreamCount> Handles;
  Streams<EventObject> Copies;
  std::atomic<uint64_t> Submitted = 0;
  std::atomic<uint64_t> Passed = 0;
};

} // namespace gfx::cuda
