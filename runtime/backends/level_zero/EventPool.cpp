// Creates Level Zero events in batches, and reuses them.
#include "runtime/backends/level_zero/EventPool.h"

namespace gfx::level_zero {

void EventPool::grow() {
  auto Batch = blank<ze_event_pool_desc_t>(ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  Batch.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE;
  Batch.count = 64;
  // Locals, so that a failure leaves no pool half made.
  auto Pool = GFX_ZE_CREATE(ze_event_pool_handle_t, zeEventPoolCreate, Context,
                            &Batch, 1, &Gpu);
  decltype(Events) Created;

  // Any command may turn out to be the last before the host looks.
  auto Desc = blank<ze_event_desc_t>(ZE_STRUCTURE_TYPE_EVENT_DESC);
  Desc.signal = ZE_EVENT_SCOPE_FLAG_HOST;
  Desc.wait = ZE_EVENT_SCOPE_FLAG_HOST;
  for (; Desc.index < Batch.count; ++Desc.index)
    Created.push_back(
        GFX_ZE_CREATE(ze_event_handle_t, zeEventCreate, Pool.get(), &Desc));
  Pools.push_back(std::move(Pool));
  for (Owned<ze_event_handle_t> &Each : Created)
    Idle.push_back(Events.emplace_back(std::move(Each)).get());
}

std::shared_ptr<Signal> EventPool::take() {
  std::unique_lock Guard(Lock);
  if (Idle.empty())
    grow();
  ze_event_handle_t Handle = Idle.back();
  GFX_ZE(zeEventHostReset, Handle);
  Idle.pop_back();
  Guard.unlock();

  return {Handle, [this](ze_event_handle_t Used) {
            std::lock_guard Guard(Lock);
            Idle.push_back(Used);
          }};
}

} // namespace gfx::level_zero
