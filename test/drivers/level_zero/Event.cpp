// Creates events, and runs commands when the host waits.
#include "test/drivers/level_zero/Event.h"
#include "test/drivers/level_zero/Role.h"

#include <set>

namespace gfx::test_driver {

static uint64_t Now = 0;

/// As in i915, the limit also counts the time that a command spends queued.
static void setEnd(Command &Work) {
  constexpr uint64_t Limit = 20'000'000'000;
  uint64_t Starts = Now;
  for (Event *Earlier : Work.After)
    if (Earlier->Pending)
      Starts = std::max(Starts, Earlier->Pending->Ends);
  Work.Ends = Starts + Work.Time;
  Work.IsCancelled =
      (role().Timeout || role().TimeoutSilent) && Work.Ends - Now > Limit;
}

void Event::schedule(Command Work) {
  require(!Signalled && !Pending, "the event is reused without a reset");
  for (Event *Earlier : Work.After) {
    require(Earlier->Signalled || Earlier->Pending,
            "the command waits for an event that nothing will signal");
    Work.Holds.push_back(&Earlier->Uses);
  }
  Work.Holds.push_back(&Uses);
  for (unsigned *Count : Work.Holds)
    ++*Count;
  setEnd(Work);
  Pending = std::move(Work);
}

namespace {

struct EventPool : Object {
  EventPool(const Context &Owner, const ze_event_pool_desc_t &Desc)
      : Object("event pool", &Owner), Size(Desc.count),
        HostVisible(Desc.flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE) {}

  uint32_t Size;
  bool HostVisible;
  mutable std::set<uint32_t> Taken;
};

void complete(Event &Done) {
  if (!Done.Pending)
    return;
  for (Event *Earlier : Done.Pending->After)
    complete(*Earlier);
  if (Done.Pending->IsCancelled) {
    loseDevice();
    throw Refusal{role().TimeoutSilent ? ZE_RESULT_NOT_READY
                                       : ZE_RESULT_ERROR_DEVICE_LOST};
  }
  Now = std::max(Now, Done.Pending->Ends);
  Done.Pending->Run();
  for (unsigned *Count : Done.Pending->Holds)
    --*Count;
  Done.Pending.reset();
  Done.Signalled = true;
}

void createPool(ze_context_handle_t Owner, const ze_event_pool_desc_t *Desc,
                uint32_t DeviceCount, ze_device_handle_t *Devices,
                ze_event_pool_handle_t *Out) {
  requireType(Desc, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC);
  for (uint32_t I = 0; I < DeviceCount; ++I)
    check(Devices[I]);
  create<EventPool>(Out, get<Context>(Owner), *Desc);
}

void createEvent(ze_event_pool_handle_t Handle, const ze_event_desc_t *Desc,
                 ze_event_handle_t *Out) {
  requireType(Desc, ZE_STRUCTURE_TYPE_EVENT_DESC);
  auto &Pool = get<EventPool>(Handle);
  require(Desc->index < Pool.Size && Pool.Taken.insert(Desc->index).second,
          "the index is taken, or outside the pool");
  auto &New = create<Event>(Out, Pool);
  New.Index = Desc->index;
  New.HostMayWait =
      Pool.HostVisible && (Desc->signal & ZE_EVENT_SCOPE_FLAG_HOST);
}

void destroyEvent(ze_event_handle_t Handle) {
  const auto &Old = get<Event>(Handle);
  static_cast<const EventPool *>(Old.Parent)->Taken.erase(Old.Index);
  discard(Handle);
}

void reset(ze_event_handle_t Handle) {
  auto &Used = get<Event>(Handle);
  require(!Used.Uses || isLost(),
          "the event is in use by a command that nobody has waited for");
  Used.Signalled = false;
}

void synchronize(ze_event_handle_t Handle, uint64_t Timeout) {
  auto &Done = get<Event>(Handle);
  require(Done.HostMayWait, "the event lacks host visibility or host scope");
  require(!role().TimeoutSilent || Timeout != UINT64_MAX || !Done.Pending ||
              !Done.Pending->IsCancelled,
          "the wait for a cancelled command would never end");
  complete(Done);
  if (Done.Signalled)
    return;
  require(Timeout != UINT64_MAX, "nothing will ever signal the event");
  throw Refusal{ZE_RESULT_NOT_READY};
}

void queryStatus(ze_event_handle_t Handle) { synchronize(Handle, 0); }

} // namespace
} // namespace gfx::test_driver

using namespace gfx::test_driver;

ze_result_t zeGetEventPoolProcAddrTable(ze_api_version_t,
                                        ze_event_pool_dditable_t *Table) {
  provide<createPool>(Table->pfnCreate, "zeEventPoolCreate");
  provide<destroy<EventPool>>(Table->pfnDestroy, "zeEventPoolDestroy");
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetEventProcAddrTable(ze_api_version_t,
                                    ze_event_dditable_t *Table) {
  provide<createEvent>(Table->pfnCreate, "zeEventCreate");
  provide<destroyEvent>(Table->pfnDestroy, "zeEventDestroy");
  provide<reset>(Table->pfnHostReset, "zeEventHostReset");
  provide<synchronize>(Table->pfnHostSynchronize, "zeEventHostSynchronize");
  provide<queryStatus>(Table->pfnQueryStatus, "zeEventQueryStatus");
  return ZE_RESULT_SUCCESS;
}
