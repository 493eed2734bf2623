// Creates a Level Zero context and its command lists, and appends copies.
#include "runtime/backends/level_zero/Context.h"

namespace gfx::level_zero {

static Owned<ze_context_handle_t> createContext(ze_driver_handle_t Driver) {
  auto Desc = blank<ze_context_desc_t>(ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  return GFX_ZE_CREATE(ze_context_handle_t, zeContextCreate, Driver, &Desc);
}

static void block(unsigned Seconds, ze_event_handle_t Done) {
  ze_result_t Status = api().zeEventHostSynchronize(
      Done, Seconds ? Seconds * uint64_t{1'000'000'000} : UINT64_MAX);
  if (Status == ZE_RESULT_NOT_READY)
    throw makeWaitError(Seconds);
  if (Status != ZE_RESULT_SUCCESS)
    throw Error(makeError(Status, "zeEventHostSynchronize").what(),
                ErrorKind::DeviceLost);
}

Context::Context(const Description &Gpu)
    : Gpu(Gpu), Handle(createContext(Gpu.Driver)), Events(handle(), Gpu.Handle),
      Work(std::bind_front(block, Gpu.Info.WaitLimit)) {}

ze_command_list_handle_t Context::list(Stream Where) {
  auto &List = Lists[static_cast<size_t>(Where)];
  if (!List) {
    auto Desc =
        blank<ze_command_queue_desc_t>(ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
    Desc.ordinal = Where == Stream::Main ? Gpu.ComputeGroup : Gpu.CopyGroup;
    Desc.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
    List = GFX_ZE_CREATE(ze_command_list_handle_t, zeCommandListCreateImmediate,
                         handle(), Gpu.Handle, &Desc);
  }
  return List.get();
}

Event Context::copy(Stream Where, void *To, const void *From, size_t Size) {
  return submit(Where, [&](const Slot &Next) {
    GFX_ZE(zeCommandListAppendMemoryCopy, Next.List, To, From, Size, Next.Done,
           Next.WaitCount, Next.WaitList);
  });
}

} // namespace gfx::level_zero
