// Creates an OpenCL context and its queues.
#include "runtime/opencl/Context.h"

namespace gfx::opencl {

static void block(cl_event Done) {
  checkOrLose(api().clWaitForEvents(1, &Done), "clWaitForEvents");
}

Context::Context(const Description &Target) : Target(Target), Work(block) {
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

void Context::unreserve(Span Bytes) {
  std::lock_guard Guard(ReservedLock);
  Reserved.remove(Bytes);
}

} // namespace gfx::opencl
