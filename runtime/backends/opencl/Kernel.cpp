// Builds SPIR-V or a native binary with OpenCL, and launches it.
#include "runtime/backends/opencl/Kernel.h"
#include "gfx/abi.h"
#include "runtime/backends/opencl/Memory.h"
#include "runtime/device/DeviceChecks.h"

#include <algorithm>

namespace gfx::opencl {

static Owned<cl_program> createProgram(Context &Owner, CodeFormat Format,
                                       std::span<const std::byte> Code) {
  checkSpirvOrNative(Format, Code);
  const auto *Bytes = reinterpret_cast<const unsigned char *>(Code.data());
  size_t Size = Code.size();
  if (Format == CodeFormat::Spirv)
    return GFX_CL_CREATE(clCreateProgramWithIL, Owner.handle(), Bytes, Size);
  return GFX_CL_CREATE(clCreateProgramWithBinary, Owner.handle(), 1,
                       &Owner.target().Handle, &Size, &Bytes, nullptr);
}

static void build(cl_program Program, const Description &Target) {
  cl_int Status =
      api().clBuildProgram(Program, 1, &Target.Handle,
                           Target.BuildOptions.c_str(), nullptr, nullptr);
  if (Status != CL_SUCCESS)
    throw makeError(Status, "clBuildProgram",
                    queryText(api().clGetProgramBuildInfo, Program,
                              Target.Handle, CL_PROGRAM_BUILD_LOG));
}

OpenCLKernel::OpenCLKernel(Context &Owner, CodeFormat Format,
                           std::span<const std::byte> Code)
    : Owner(Owner), Program(createProgram(Owner, Format, Code)) {
  build(Program.get(), Owner.target());
  Entry = GFX_CL_CREATE(clCreateKernel, Program.get(), GFX_KERNEL_NAME);
  GFX_CL(clGetKernelWorkGroupInfo, Entry.get(), Owner.target().Handle,
         CL_KERNEL_WORK_GROUP_SIZE, sizeof(MaxGroupSize), &MaxGroupSize,
         nullptr);
  // No argument names the memory that pointers in memory lead to.
  if (const cl_bool Yes = CL_TRUE; Owner.target().Usm)
    GFX_CL(clSetKernelExecInfo, Entry.get(),
           CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, sizeof(Yes), &Yes);
}

std::vector<std::byte> OpenCLKernel::nativeBinary() const {
  size_t Size = 0;
  if (api().clGetProgramInfo(Program.get(), CL_PROGRAM_BINARY_SIZES,
                             sizeof(Size), &Size, nullptr) != CL_SUCCESS)
    return {};
  std::vector<std::byte> Binary(Size);
  std::byte *Bytes = Binary.data();
  if (api().clGetProgramInfo(Program.get(), CL_PROGRAM_BINARIES, sizeof(Bytes),
                             &Bytes, nullptr) != CL_SUCCESS)
    return {};
  return Binary;
}

/// Sets the first half of a pointer, and returns the offset that goes with it.
uint64_t OpenCLKernel::setBuffer(cl_uint Index, const Argument &Pointer) const {
  if (!Pointer.Memory && Pointer.Value && Owner.target().Info.AnyHostPointer) {
    GFX_CL(clSetKernelArgSVMPointer, Entry.get(), Index,
           reinterpret_cast<void *>(Pointer.Value));
    return 0;
  }
  cl_mem Object =
      Pointer.Memory ? Memory::from(*Pointer.Memory).object() : nullptr;
  const std::optional<UsmApi> &Usm = Owner.target().Usm;
  if (Pointer.Memory && !Object && Usm)
    check(Usm->SetArgument(Entry.get(), Index, Pointer.Memory->host()),
          "clSetKernelArgMemPointerINTEL");
  else if (Pointer.Memory && !Object)
    GFX_CL(clSetKernelArgSVMPointer, Entry.get(), Index,
           Pointer.Memory->host());
  else
    GFX_CL(clSetKernelArg, Entry.get(), Index, sizeof(cl_mem), &Object);
  return Pointer.Value + (Object ? Memory::from(*Pointer.Memory).offset() : 0);
}

void OpenCLKernel::setArguments(std::span<const Argument> Arguments) const {
  cl_uint Index = 0;
  for (const Argument &Each : Arguments) {
    uint64_t Value = Each.IsPointer ? setBuffer(Index++, Each) : Each.Value;
    GFX_CL(clSetKernelArg, Entry.get(), Index++, sizeof(Value), &Value);
  }
}

/// The buffers of one kind among the arguments, once each.
static std::vector<const Memory *>
buffersThat(bool (Memory::*IsWanted)() const,
            std::span<const Argument> Arguments) {
  std::vector<const Memory *> Found;
  for (const Argument &Each : Arguments) {
    const Memory *Used = Each.Memory ? &Memory::from(*Each.Memory) : nullptr;
    if (Used && (Used->*IsWanted)() && std::ranges::count(Found, Used) == 0)
      Found.push_back(Used);
  }
  return Found;
}

/// Hands buffers back to the host. Last, which may be null, becomes the event
/// of the last map. Each map follows it, so as to fail if the launch does.
static void mapAgain(const std::vector<const Memory *> &Buffers,
                     cl_command_queue Queue, cl_event *Last) {
  for (const Memory *Each : Buffers) {
    Owned<cl_event> Previous(*Last);
    Slot Next{Queue, {}};
    if (Previous)
      Next.After.push_back(Previous.get());
    checkOrLose(Each->map(Next, Last), "clEnqueueMapBuffer");
  }
}

Event OpenCLKernel::launch(uint32_t Groups, uint32_t GroupSize,
                           std::span<const Argument> Arguments) const {
  std::vector<const Memory *> Mapped =
      buffersThat(&Memory::isMapped, Arguments);
  size_t Local = GroupSize;
  size_t Global = Local * Groups;

  // The stream's lock also keeps other threads from the kernel's arguments.
  return Owner.submit(Stream::Main, [&](const Slot &Next, cl_event *Last) {
    setArguments(Arguments);
    for (const Memory *Each : buffersThat(&Memory::isReadOnly, Arguments))
      check(Each->refresh(Next), "clEnqueueWriteBuffer");
    for (const Memory *Each : Mapped)
      checkOrLose(Each->unmap(Next, nullptr), "clEnqueueUnmapMemObject");
    cl_int Status = api().clEnqueueNDRangeKernel(
        Next.Queue, Entry.get(), 1, nullptr, &Global, &Local, Next.waitCount(),
        Next.waitList(), Last);
    mapAgain(Mapped, Next.Queue, Last);
    if (Status != CL_SUCCESS) {
      Owned<cl_event> Unwanted(*Last);
      checkOrLose(api().clFinish(Next.Queue), "clFinish");
      throw makeError(Status, "clEnqueueNDRangeKernel");
    }
  });
}

} // namespace gfx::opencl
