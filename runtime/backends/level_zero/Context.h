// A Level Zero context for one GPU, with a command list for each stream.
#pragma once

#include "runtime/backends/level_zero/Device.h"
#include "runtime/backends/level_zero/EventPool.h"
#include "runtime/device/Streams.h"

namespace gfx::level_zero {

/// Where a command goes, the event that it signals, and those that it follows.
struct Slot {
  ze_command_list_handle_t List;
  ze_event_handle_t Done;
  uint32_t WaitCount;
  ze_event_handle_t *WaitList;
};

/// Loader 1.8 has no in-order lists, so each command waits for the event of the
/// one before.
class Context {
public:
  explicit Context(const Description &Gpu);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context() { Work.drain(); }

  const Description &gpu() const { return Gpu; }
  ze_context_handle_t handle() const { return Handle.get(); }
  Streams<Signal> &work() { return Work; }

  /// Calls Append with a Slot, under the stream's lock.
  template <typename Function> Event submit(Stream Where, Function Append) {
    return Work.submit(Where, [&](const auto &After) {
      auto Waits = Streams<Signal>::handles(After);
      std::shared_ptr<Signal> Done = Events.take();
      Append(Slot{list(Where), Done.get(), static_cast<uint32_t>(Waits.size()),
                  Waits.empty() ? nullptr : Waits.data()});
      return Done;
    });
  }

  Event copy(Stream Where, void *To, const void *From, size_t Size);

private:
  ze_command_list_handle_t list(Stream Where);

  const Description &Gpu;
  Owned<ze_context_handle_t> Handle;
  EventPool Events;
  std::array<Owned<ze_command_list_handle_t>, StreamCount> Lists;
  Streams<Signal> Work;
};

} // namespace gfx::level_zero
