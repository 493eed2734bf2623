// Reaches PoCL through the OpenCL loader.
#include "test/drivers/level_zero/Pocl.h"
#include "test/drivers/level_zero/Call.h"

#include <cstdlib>

namespace gfx::test_driver::pocl {

static void check(cl_int Status) {
  if (Status != CL_SUCCESS)
    violation("PoCL fails with error " + std::to_string(Status));
}

static cl_device_id findDevice() {
  // As the OpenCL back end does, or loads are repeated after barriers.
  setenv("POCL_PREGION_VALUE_REMAT", "0", /*replace=*/0);
  std::array<cl_platform_id, 16> Platforms{};
  cl_uint Count = 0;
  clGetPlatformIDs(Platforms.size(), Platforms.data(), &Count);
  for (cl_platform_id Platform : Platforms) {
    cl_device_id Device = nullptr;
    size_t VersionsSize = 0;
    if (Platform &&
        !clGetDeviceIDs(Platform, CL_DEVICE_TYPE_CPU, 1, &Device, nullptr) &&
        !clGetDeviceInfo(Device, CL_DEVICE_IL_VERSION, 0, nullptr,
                         &VersionsSize) &&
        VersionsSize > 1)
      return Device;
  }
  return nullptr;
}

static cl_device_id device() {
  static cl_device_id Device = findDevice();
  return Device;
}

static cl_context context() {
  cl_device_id Device = device();
  static cl_context Context =
      clCreateContext(nullptr, 1, &Device, nullptr, nullptr, nullptr);
  return Context;
}

static cl_command_queue queue() {
  static cl_command_queue Queue =
      clCreateCommandQueueWithProperties(context(), device(), nullptr, nullptr);
  return Queue;
}

static uint32_t query(cl_device_info Name) {
  uint64_t Value = 0;
  check(clGetDeviceInfo(device(), Name, sizeof(Value), &Value, nullptr));
  return Value;
}

bool isPresent() { return device(); }

Limits limits() {
  return {query(CL_DEVICE_MAX_COMPUTE_UNITS),
          query(CL_DEVICE_MAX_WORK_GROUP_SIZE), query(CL_DEVICE_LOCAL_MEM_SIZE),
          query(CL_DEVICE_MAX_PARAMETER_SIZE)};
}

Program build(std::span<const uint32_t> Spirv, std::string &Log) {
  cl_program Created = clCreateProgramWithIL(context(), Spirv.data(),
                                             Spirv.size_bytes(), nullptr);
  Log = "PoCL cannot read the SPIR-V";
  if (!Created)
    return nullptr;
  Program Code(Created, clReleaseProgram);

  // The options of the OpenCL back end, since they are part of the cache key.
  bool Exact =
      query(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  cl_device_id Device = device();
  cl_int Status = clBuildProgram(
      Created, 1, &Device,
      Exact ? "-cl-fp32-correctly-rounded-divide-sqrt" : "", nullptr, nullptr);
  size_t Size = 0;
  clGetProgramBuildInfo(Created, Device, CL_PROGRAM_BUILD_LOG, 0, nullptr,
                        &Size);
  Log.assign(Size, '\0');
  clGetProgramBuildInfo(Created, Device, CL_PROGRAM_BUILD_LOG, Size, Log.data(),
                        nullptr);
  return Status == CL_SUCCESS ? Code : nullptr;
}

Kernel createKernel(const Program &Code, const char *Name) {
  cl_int Status = CL_SUCCESS;
  cl_kernel Created = clCreateKernel(Code.get(), Name, &Status);
  check(Status);
  return {Created, clReleaseKernel};
}

void setPointer(const Kernel &Entry, uint32_t Index, const void *Address) {
  check(clSetKernelArgSVMPointer(Entry.get(), Index, Address));
}

void setScalar(const Kernel &Entry, uint32_t Index, uint64_t Bits,
               size_t Size) {
  check(clSetKernelArg(Entry.get(), Index, Size, &Bits));
}

void run(const Kernel &Entry, Extent Groups, Extent GroupSize) {
  Extent Items;
  for (size_t I = 0; I < Items.size(); ++I)
    Items[I] = Groups[I] * GroupSize[I];
  check(clEnqueueNDRangeKernel(queue(), Entry.get(), Items.size(), nullptr,
                               Items.data(), GroupSize.data(), 0, nullptr,
                               nullptr));
  check(clFinish(queue()));
}

} // namespace gfx::test_driver::pocl
