// Finds the OpenCL devices that can run our kernels, and reads what they can
// do.
#include "gfx/internal/intel_gpus.h"
#include "runtime/backends/Backends.h"
#include "runtime/backends/opencl/Device.h"
#include "runtime/device/IntelGpu.h"

#include <algorithm>
#include <cstdlib>

namespace gfx::opencl {

/// Zero if the device does not know the query.
template <typename T> static T query(cl_device_id Handle, cl_device_info Name) {
  std::array<T, 1> Value{};
  api().clGetDeviceInfo(Handle, Name, sizeof(Value), Value.data(), nullptr);
  return Value[0];
}

static std::string text(cl_device_id Handle, cl_device_info Name) {
  return queryText(api().clGetDeviceInfo, Handle, Name);
}

static bool mentions(cl_device_id Handle, cl_device_info Name,
                     std::string_view Word) {
  return text(Handle, Name).find(Word) != std::string::npos;
}

static bool isIntelGpu(const Description &Target) {
  return Target.Info.IsGpu &&
         query<cl_uint>(Target.Handle, CL_DEVICE_VENDOR_ID) == IntelVendorId;
}

static bool isPocl(const Description &Target) {
  return !Target.Info.IsGpu &&
         mentions(Target.Handle, CL_DEVICE_VERSION, "PoCL");
}

static void requireBasics(cl_device_id Handle, const std::string &Name) {
  if (!mentions(Handle, CL_DEVICE_IL_VERSION, "SPIR-V"))
    throw Error(Name + " does not take SPIR-V");
  if (!query<cl_bool>(Handle, CL_DEVICE_AVAILABLE))
    throw Error(Name + " is not available");
  if (query<cl_uint>(Handle, CL_DEVICE_ADDRESS_BITS) != 64)
    throw Error(Name + " does not have 64-bit addresses");
}

static void chooseBuildOptions(Description &Target) {
  auto Floats =
      query<cl_device_fp_config>(Target.Handle, CL_DEVICE_SINGLE_FP_CONFIG);
  // Intel's GPUs without fp64 do not declare it, yet their compiler obeys.
  if (isIntelGpu(Target))
    Floats |= CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  constexpr cl_device_fp_config Exact =
      CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT | CL_FP_DENORM;
  // A CPU's instructions are the host's, whatever its driver declares.
  if (Target.Info.IsGpu && (Floats & Exact) != Exact)
    throw Error(Target.Info.Name + " cannot give the host's float results: it "
                                   "lacks exact division or denormals");
  if (Floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    Target.BuildOptions = "-cl-fp32-correctly-rounded-divide-sqrt";
  if (isIntelGpu(Target))
    Target.BuildOptions += " -cl-intel-greater-than-4GB-buffer-required";
  // PoCL 7.0 and 7.1 repeat a load after a barrier, though the memory may have
  // changed. No build option turns that off.
  if (isPocl(Target))
    setenv("POCL_PREGION_VALUE_REMAT", "0", /*replace=*/0);
}

static void readIdentity(Description &Target) {
  DeviceInfo &Info = Target.Info;
  if (isIntelGpu(Target))
    describeIntelGpu(Info, query<cl_uint>(Target.Handle, CL_DEVICE_ID_INTEL),
                     query<cl_uint>(Target.Handle, CL_DEVICE_IP_VERSION_INTEL));
  Info.Backend = "opencl";
  Info.Target = "spirv";
  Info.DriverVersion = text(Target.Handle, CL_DRIVER_VERSION);
  Info.Identity = "opencl|" + Info.Name + "|" + std::to_string(Info.IntelId) +
                  "|" + text(Target.Handle, CL_DEVICE_VERSION) + "|" +
                  Info.DriverVersion + "|" + Target.BuildOptions;
}

static uint32_t maxGroupSize(cl_device_id Handle) {
  std::vector<size_t> Sizes(
      std::max(1U, query<cl_uint>(Handle, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)));
  GFX_CL(clGetDeviceInfo, Handle, CL_DEVICE_MAX_WORK_ITEM_SIZES,
         Sizes.size() * sizeof(size_t), Sizes.data(), nullptr);
  return std::min(Sizes[0],
                  query<size_t>(Handle, CL_DEVICE_MAX_WORK_GROUP_SIZE));
}

static std::vector<uint32_t> subGroupSizes(cl_device_id Handle) {
  if (!mentions(Handle, CL_DEVICE_EXTENSIONS, "cl_intel_spirv_subgroups"))
    return {};
  auto Sizes =
      query<std::array<size_t, 16>>(Handle, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  return {Sizes.begin(), std::ranges::find(Sizes, 0)};
}

static void readLimits(cl_device_id Handle, DeviceInfo &Info) {
  Info.Fp64 = query<cl_device_fp_config>(Handle, CL_DEVICE_DOUBLE_FP_CONFIG);
  Info.Int64Atomics =
      mentions(Handle, CL_DEVICE_EXTENSIONS, "cl_khr_int64_base_atomics") &&
      mentions(Handle, CL_DEVICE_EXTENSIONS, "cl_khr_int64_extended_atomics");
  Info.MaxGroupSize = maxGroupSize(Handle);
  Info.ComputeUnits = query<cl_uint>(Handle, CL_DEVICE_MAX_COMPUTE_UNITS);
  if (Info.IntelId)
    Info.ComputeUnits = countSubSlices(
        Info.ComputeUnits,
        query<cl_uint>(Handle, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL));
  Info.SubGroupSizes = subGroupSizes(Handle);
  Info.LocalMemory = query<cl_ulong>(Handle, CL_DEVICE_LOCAL_MEM_SIZE);
  Info.MaxParameterBytes = query<size_t>(Handle, CL_DEVICE_MAX_PARAMETER_SIZE);
  Info.Memory = query<cl_ulong>(Handle, CL_DEVICE_GLOBAL_MEM_SIZE);
  Info.MaxAllocation = query<cl_ulong>(Handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
}

static void choosePinRoute(Description &Target) {
  DeviceInfo &Info = Target.Info;
  Info.Integrated =
      query<cl_bool>(Target.Handle, CL_DEVICE_HOST_UNIFIED_MEMORY);
  Info.AnyHostPointer = query<cl_device_svm_capabilities>(
                            Target.Handle, CL_DEVICE_SVM_CAPABILITIES) &
                        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
  if (!Info.Integrated)
    return;

  if (isIntelGpu(Target))
    Target.InPlaceAlignment = Device::CacheLine;
  else if (isPocl(Target))
    Target.InPlaceAlignment = 1;

  if (Info.AnyHostPointer)
    Info.PinRoute = "system SVM";
  else if (Target.InPlaceAlignment)
    Info.PinRoute = HostPointerRoute;
}

template <typename Pointer>
static bool resolve(cl_platform_id Platform, const char *Name, Pointer &To) {
  To = reinterpret_cast<Pointer>(
      api().clGetExtensionFunctionAddressForPlatform(Platform, Name));
  return To != nullptr;
}

/// Gives SVM to a GPU that cannot reach all of the host's memory.
static void findUsm(Description &Target) {
  auto Abilities = query<cl_device_unified_shared_memory_capabilities_intel>(
      Target.Handle, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL);
  UsmApi Calls{};
  if (!isIntelGpu(Target) || Target.Info.AnyHostPointer ||
      !(Abilities & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) ||
      !resolve(Target.Platform, "clHostMemAllocINTEL", Calls.Allocate) ||
      !resolve(Target.Platform, "clMemBlockingFreeINTEL", Calls.Free) ||
      !resolve(Target.Platform, "clSetKernelArgMemPointerINTEL",
               Calls.SetArgument))
    return;
  Target.Usm = Calls;
  Target.Info.HostBuffersKeepAddress = true;
  Target.Info.HostAtomics =
      Abilities & CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
}

Description describe(cl_device_id Handle) {
  Description Target;
  Target.Handle = Handle;
  Target.Platform = query<cl_platform_id>(Handle, CL_DEVICE_PLATFORM);
  Target.Info.Name = text(Handle, CL_DEVICE_NAME);
  Target.Info.IsGpu =
      query<cl_device_type>(Handle, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
  requireBasics(Handle, Target.Info.Name);
  chooseBuildOptions(Target);
  readIdentity(Target);
  readLimits(Handle, Target.Info);
  Target.UsualMaxAllocation = Target.Info.MaxAllocation;
  if (isIntelGpu(Target))
    Target.Info.MaxAllocation = Target.Info.Memory;
  choosePinRoute(Target);
  findUsm(Target);
  return Target;
}

static std::vector<cl_platform_id> listPlatforms() {
  cl_uint Count = 0;
  cl_int Status = api().clGetPlatformIDs(0, nullptr, &Count);
  if (Status != CL_PLATFORM_NOT_FOUND_KHR)
    check(Status, "clGetPlatformIDs");
  std::vector<cl_platform_id> Platforms(Count);
  if (Count)
    GFX_CL(clGetPlatformIDs, Count, Platforms.data(), nullptr);
  return Platforms;
}

std::vector<cl_device_id> listDevices() {
  if (!loadApi())
    return {};
  constexpr cl_device_type Types = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU;
  std::vector<cl_device_id> All;
  for (cl_platform_id Platform : listPlatforms()) {
    cl_uint Count = 0;
    api().clGetDeviceIDs(Platform, Types, 0, nullptr, &Count);
    std::vector<cl_device_id> Own(Count);
    if (Count && api().clGetDeviceIDs(Platform, Types, Count, Own.data(),
                                      nullptr) == CL_SUCCESS)
      All.insert(All.end(), Own.begin(), Own.end());
  }
  return All;
}

} // namespace gfx::opencl

gfx::Discovery gfx::discoverOpenCL() {
  Discovery Found;
  Found.attempt([&] {
    for (cl_device_id Handle : opencl::listDevices())
      Found.attempt([&] {
        Found.Devices.push_back(opencl::makeDevice(opencl::describe(Handle)));
      });
  });
  return Found;
}
