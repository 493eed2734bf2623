// Orders and waits for the work in a GPU's streams.
#include "runtime/backends/cuda/Context.h"

namespace gfx::cuda {

static void block(EventObject *Done) {
  checkWait(api().cuEventSynchronize(Done), "cuEventSynchronize");
}

Context::Context(DeviceHandle Gpu) : PrimaryContext(Gpu), Copies(block) {
  Current Scope(*this);
  // A local, so that a failure destroys them while the context is current.
  decltype(Handles) Created;
  for (Owned<StreamObject> &Own : Created) {
    StreamObject *Handle = nullptr;
    GFX_CUDA(cuStreamCreate, &Handle, StreamNonBlocking);
    Own.reset(Handle);
  }
  Handles = std::move(Created);
}

Context::~Context() {
  Current Scope(*this, std::nothrow);
  drain();
  Handles = {};
}

std::shared_ptr<EventObject> Context::record(Stream Where) {
  EventObject *Handle = nullptr;
  // Without its event, nobody can tell when a copy has ended.
  checkWait(api().cuEventCreate(&Handle, EventDisableTiming), "cuEventCreate");
  Owned<EventObject> Done(Handle);
  checkWait(api().cuEventRecord(Handle, stream(Where)), "cuEventRecord");
  return Done;
}

void Context::waitForMain(uint64_t Serial) {
  if (Serial <= Passed)
    return;
  Current Scope(*this);
  uint64_t Covered = Submitted;
  checkWait(api().cuStreamSynchronize(stream(Stream::Main)),
            "cuStreamSynchronize");
  // A slower thread may lower this again, which only costs a needless wait.
  Passed = Covered;
}

void Context::wait(Event Until) {
  if (Until.Where == Stream::Main)
    return waitForMain(Until.Serial);
  Current Scope(*this);
  Copies.wait(Until);
}

bool Context::isMainIdle() {
  Current Scope(*this);
  return api().cuStreamQuery(stream(Stream::Main)) != NotReady;
}

void Context::finish() {
  Current Scope(*this);
  waitForMain(Submitted);
  Copies.finish();
}

void Context::drain() noexcept {
  Current Scope(*this, std::nothrow);
  if (Passed < Submitted)
    api().cuStreamSynchronize(stream(Stream::Main));
  Copies.drain();
}

} // namespace gfx::cuda
