// Immediate command lists, whose commands only events put in order.
#include "test/drivers/level_zero/Counts.h"
#include "test/drivers/level_zero/Launch.h"
#include "test/drivers/level_zero/Region.h"
#include "test/drivers/level_zero/Role.h"

#include <cstring>

namespace gfx::test_driver {
namespace {

struct CommandList : Object {
  CommandList(const Context &Owner, bool Computes)
      : Object("command list", &Owner), Computes(Computes) {}

  bool Computes;
};

void createList(ze_context_handle_t Owner, ze_device_handle_t Device,
                const ze_command_queue_desc_t *Desc,
                ze_command_list_handle_t *Out) {
  check(Device);
  requireType(Desc, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  require(Desc->ordinal <= (role().Discrete ? 1 : 0) && Desc->index == 0,
          "there is no such engine");
  create<CommandList>(Out, get<Context>(Owner), Desc->ordinal == 0);
}

template <typename T> T &getFor(const CommandList &List, const void *Handle) {
  T &Found = get<T>(Handle);
  require(Found.context() == List.context(), "a handle is another context's");
  return Found;
}

void append(CommandList &List, Command Work, ze_event_handle_t Done,
            std::span<ze_event_handle_t> After) {
  for (ze_event_handle_t Handle : After)
    Work.After.push_back(&getFor<Event>(List, Handle));
  Work.Holds.push_back(&List.Uses);
  getFor<Event>(List, Done).schedule(std::move(Work));
}

/// Where one side of a copy really is. The driver copies from any host memory,
/// but only within one of its allocations, or outside them all.
void *resolve(const CommandList &List, const void *Address, size_t Size,
              bool Written, Command &Work) {
  Region *Found = findRegion(Address, Size);
  if (!Found)
    return const_cast<void *>(Address);
  bool Within = Address >= Found->Address &&
                Size <= Found->Size - Found->offsetOf(Address);
  // Intel's driver takes a range that leaves an import for ordinary memory.
  if (!Within && Found->From == Origin::Import)
    return const_cast<void *>(Address);
  require(Within, "a copy crosses the edge of an allocation or a memmap");
  require(!Found->Owner || Found->Owner == List.context(),
          "a copy uses another context's memory");
  require(!Written || !Found->ReadOnly, "a copy writes to read-only memory");
  Work.Holds.push_back(&Found->Uses);
  return Found->Bytes + Found->offsetOf(Address);
}

void appendCopy(ze_command_list_handle_t Handle, void *To, const void *From,
                size_t Size, ze_event_handle_t Done, uint32_t WaitCount,
                ze_event_handle_t *Waits) {
  auto &List = get<CommandList>(Handle);
  require(To && From && Size, "a copy has a null address, or no bytes");
  auto [Low, High] = std::minmax(
      {reinterpret_cast<uintptr_t>(To), reinterpret_cast<uintptr_t>(From)});
  require(High - Low >= Size, "the two sides of a copy overlap");

  Command Work;
  To = resolve(List, To, Size, /*Written=*/true, Work);
  From = resolve(List, From, Size, /*Written=*/false, Work);
  Work.Run = [=] {
    std::memcpy(To, From, Size);
    Counts.BytesCopied += Size;
  };
  append(List, std::move(Work), Done, {Waits, WaitCount});
}

void appendLaunch(ze_command_list_handle_t Handle, ze_kernel_handle_t Code,
                  const ze_group_count_t *Grid, ze_event_handle_t Done,
                  uint32_t WaitCount, ze_event_handle_t *Waits) {
  auto &List = get<CommandList>(Handle);
  require(List.Computes, "a copy engine cannot run kernels");
  pocl::Extent Groups{Grid->groupCountX, Grid->groupCountY, Grid->groupCountZ};
  append(List, prepareLaunch(getFor<Kernel>(List, Code), Groups), Done,
         {Waits, WaitCount});
}

} // namespace
} // namespace gfx::test_driver

using namespace gfx::test_driver;

ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t,
                                          ze_command_list_dditable_t *Table) {
  provide<createList>(Table->pfnCreateImmediate,
                      "zeCommandListCreateImmediate");
  provide<destroy<CommandList>>(Table->pfnDestroy, "zeCommandListDestroy");
  provide<appendCopy>(Table->pfnAppendMemoryCopy,
                      "zeCommandListAppendMemoryCopy");
  provide<appendLaunch>(Table->pfnAppendLaunchKernel,
                        "zeCommandListAppendLaunchKernel");
  return ZE_RESULT_SUCCESS;
}
