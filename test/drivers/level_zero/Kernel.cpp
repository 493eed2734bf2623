// Creates kernels, and takes their arguments.
#include "test/drivers/level_zero/Kernel.h"

#include <cstring>

namespace gfx::test_driver {
namespace {

void createKernel(ze_module_handle_t Handle, const ze_kernel_desc_t *Desc,
                  ze_kernel_handle_t *Out) {
  requireType(Desc, ZE_STRUCTURE_TYPE_KERNEL_DESC);
  const auto &Built = get<Module>(Handle);
  if (!Built.Kernels.contains(Desc->pKernelName))
    throw Refusal{ZE_RESULT_ERROR_INVALID_KERNEL_NAME};
  size_t Bytes = 0;
  for (const Parameter &Each : Built.Kernels.at(Desc->pKernelName))
    Bytes += Each.Size;
  require(Bytes <= pocl::limits().ParameterBytes,
          "the kernel has too many parameters");
  create<Kernel>(Out, Built, Desc->pKernelName);
}

void getProperties(ze_kernel_handle_t Handle, ze_kernel_properties_t *Out) {
  requireType(Out, ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  Out->numKernelArgs = get<Kernel>(Handle).Parameters.size();
  Out->maxSubgroupSize = 32;
  Out->maxNumSubgroups = pocl::limits().GroupSize / Out->maxSubgroupSize;
}

void setArgument(ze_kernel_handle_t Handle, uint32_t Index, size_t Size,
                 const void *Value) {
  auto &Code = get<Kernel>(Handle);
  require(Index < Code.Parameters.size(), "the kernel has no such parameter");
  require(Size == Code.Parameters[Index].Size, "the size is wrong");
  require(Value || Code.Parameters[Index].IsPointer, "a number has no value");
  uint64_t Bits = 0;
  if (Value)
    std::memcpy(&Bits, Value, Size);
  Code.Arguments[Index] = Bits;
}

void setGroupSize(ze_kernel_handle_t Handle, uint32_t X, uint32_t Y,
                  uint32_t Z) {
  uint64_t Total = uint64_t{X} * Y * Z;
  require(Total != 0 && Total <= pocl::limits().GroupSize,
          "the group is empty or too large");
  get<Kernel>(Handle).GroupSize = {X, Y, Z};
}

void setIndirectAccess(ze_kernel_handle_t Handle,
                       ze_kernel_indirect_access_flags_t Flags) {
  get<Kernel>(Handle);
  require(Flags < 2 * ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED, "unknown flags");
}

} // namespace
} // namespace gfx::test_driver

using namespace gfx::test_driver;

ze_result_t zeGetKernelProcAddrTable(ze_api_version_t,
                                     ze_kernel_dditable_t *Table) {
  provide<createKernel>(Table->pfnCreate, "zeKernelCreate");
  provide<destroy<Kernel>>(Table->pfnDestroy, "zeKernelDestroy");
  provide<getProperties>(Table->pfnGetProperties, "zeKernelGetProperties");
  provide<setArgument>(Table->pfnSetArgumentValue, "zeKernelSetArgumentValue");
  provide<setGroupSize>(Table->pfnSetGroupSize, "zeKernelSetGroupSize");
  provide<setIndirectAccess>(Table->pfnSetIndirectAccess,
                             "zeKernelSetIndirectAccess");
  return ZE_RESULT_SUCCESS;
}
