// Lends out Level Zero events, which are too costly to create for each command.
#pragma once

#include "runtime/backends/level_zero/Api.h"

#include <mutex>
#include <vector>

namespace gfx::level_zero {

using Signal = std::remove_pointer_t<ze_event_handle_t>;

class EventPool {
public:
  EventPool(ze_context_handle_t Context, ze_device_handle_t Gpu)
      : Context(Context), Gpu(Gpu) {}

  /// An event that is not signalled. It comes back when its last owner goes.
  std::shared_ptr<Signal> take();

private:
  void grow();

  ze_context_handle_t Context;
  ze_device_handle_t Gpu;
  std::mutex Lock;
  std::vector<Owned<ze_event_pool_handle_t>> Pools;
  std::vector<Owned<ze_event_handle_t>> Events;
  std::vector<ze_event_handle_t> Idle;
};

} // namespace gfx::level_zero
