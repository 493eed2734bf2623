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

} // namespace gfx::opencl
