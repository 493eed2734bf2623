// Creates an OpenCL context and its queues.
#include "runtime/backends/opencl/Context.h"

#include <chrono>
#include <thread>

namespace gfx::opencl {

bool isPending(cl_event Done) {
  cl_int State = CL_COMPLETE;
  api().clGetEventInfo(Done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(State),
                       &State, nullptr);
  return State > CL_COMPLETE;
}

/// OpenCL has no wait with a limit. Each sleep is a small part of the time so
/// far, and the first millisecond has none.
static void poll(unsigned Seconds, cl_event Done) {
  using namespace std::chrono;
  const auto Start = steady_clock::now();
  while (isPending(Done)) {
    const nanoseconds Waited = steady_clock::now() - Start;
    if (Waited > seconds(Seconds))
      throw makeWaitError(Seconds);
    if (Waited > 1ms)
      std::this_thread::sleep_for(std::min<nanoseconds>(Waited / 64, 1ms));
  }
}

static void block(const DeviceInfo &Info, cl_event Done) {
  if (Info.WaitLimit)
    poll(Info.WaitLimit, Done);
  cl_int Status = api().clWaitForEvents(1, &Done);
  if (Status != CL_SUCCESS)
    throw Error(makeError(Status, "clWaitForEvents").what() +
                    std::string(Info.IsGpu ? ResetNote : ""),
                ErrorKind::DeviceLost);
}

Context::Context(const Description &Target)
    : Target(Target), Work(std::bind_front(block, std::cref(Target.Info))) {
  const cl_context_properties Properties[] = {
      CL_CONTEXT_PLATFORM,
      reinterpret_cast<cl_context_properties>(Target.Platform), 0};
  Handle = GFX_CL_CREATE(clCreateContext, Properties, 1, &Target.Handle,
                         nullptr, nullptr);
  for (Owned<cl_command_queue> &Queue : Queues)
    Queue = GFX_CL_CREATE(clCreateCommandQueueWithProperties, handle(),
                          Target.Handle, nullptr);
}

bool Context::reserve(Span Bytes) {
  std::lock_guard Guard(ReservedLock);
  if (!isEmpty(Reserved.firstIn(Bytes)))
    return false;
  Reserved.add(Bytes);
  return true;
}

void Context::noteUsm(Span Bytes, bool Allocated) {
  std::lock_guard Guard(ReservedLock);
  if (Allocated)
    UsmBlocks.add(Bytes);
  else
    UsmBlocks.remove(Bytes);
}

bool Context::isUsm(Span Bytes) {
  std::lock_guard Guard(ReservedLock);
  return isEmpty(UsmBlocks.firstGapIn(Bytes));
}

void Context::unreserve(Span Bytes) {
  std::lock_guard Guard(ReservedLock);
  Reserved.remove(Bytes);
}

} // namespace gfx::opencl
