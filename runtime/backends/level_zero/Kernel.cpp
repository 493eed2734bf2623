// Builds SPIR-V or a native binary with Level Zero, and launches it.
#include "runtime/backends/level_zero/Kernel.h"
#include "gfx/abi.h"
#include "gfx/internal/intel_gpus.h"
#include "runtime/backends/level_zero/Memory.h"
#include "runtime/device/DeviceChecks.h"

#include <utility>

namespace gfx::level_zero {

static std::string readLog(ze_module_build_log_handle_t Log) {
  size_t Size = 0;
  if (!Log ||
      api().zeModuleBuildLogGetString(Log, &Size, nullptr) != ZE_RESULT_SUCCESS)
    return "";
  std::string Text(Size, '\0');
  api().zeModuleBuildLogGetString(Log, &Size, Text.data());
  return Text.substr(0, Text.find('\0'));
}

static Owned<ze_module_handle_t> build(Context &Owner, CodeFormat Format,
                                       std::span<const std::byte> Code) {
  checkSpirvOrNative(Format, Code);
  auto Desc = blank<ze_module_desc_t>(ZE_STRUCTURE_TYPE_MODULE_DESC);
  Desc.format = Format == CodeFormat::Spirv ? ZE_MODULE_FORMAT_IL_SPIRV
                                            : ZE_MODULE_FORMAT_NATIVE;
  Desc.inputSize = Code.size();
  Desc.pInputModule = reinterpret_cast<const uint8_t *>(Code.data());
  Desc.pBuildFlags = IntelBuildOptions;

  ze_module_handle_t Module = nullptr;
  ze_module_build_log_handle_t LogHandle = nullptr;
  ze_result_t Status = api().zeModuleCreate(Owner.handle(), Owner.gpu().Handle,
                                            &Desc, &Module, &LogHandle);
  Owned<ze_module_build_log_handle_t> Log(LogHandle);
  if (Status != ZE_RESULT_SUCCESS)
    throw makeError(Status, "zeModuleCreate", readLog(LogHandle));
  return Owned<ze_module_handle_t>(Module);
}

/// A group is at most so many sub-groups, whose width the compiler chose.
static uint32_t groupSizeLimit(ze_kernel_handle_t Entry, uint32_t DeviceLimit) {
  auto Properties =
      blank<ze_kernel_properties_t>(ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES);
  GFX_ZE(zeKernelGetProperties, Entry, &Properties);
  uint32_t Limit = Properties.maxSubgroupSize * Properties.maxNumSubgroups;
  return Limit ? std::min(Limit, DeviceLimit) : DeviceLimit;
}

LevelZeroKernel::LevelZeroKernel(Context &Owner, CodeFormat Format,
                                 std::span<const std::byte> Code)
    : Owner(Owner), Module(build(Owner, Format, Code)) {
  auto Desc = blank<ze_kernel_desc_t>(ZE_STRUCTURE_TYPE_KERNEL_DESC);
  Desc.pKernelName = GFX_KERNEL_NAME;
  Entry =
      GFX_ZE_CREATE(ze_kernel_handle_t, zeKernelCreate, Module.get(), &Desc);
  const Description &Gpu = Owner.gpu();
  MaxGroupSize = groupSizeLimit(Entry.get(), Gpu.Info.MaxGroupSize);

  // No argument names the memory that pointers in memory lead to.
  GFX_ZE(zeKernelSetIndirectAccess, Entry.get(),
         ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST |
             ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
}

std::vector<std::byte> LevelZeroKernel::nativeBinary() const {
  size_t Size = 0;
  if (api().zeModuleGetNativeBinary(Module.get(), &Size, nullptr) !=
      ZE_RESULT_SUCCESS)
    return {};
  std::vector<std::byte> Binary(Size);
  auto *Bytes = reinterpret_cast<uint8_t *>(Binary.data());
  if (api().zeModuleGetNativeBinary(Module.get(), &Size, Bytes) !=
      ZE_RESULT_SUCCESS)
    return {};
  return Binary;
}

/// Sets the first half of a pointer, and returns the offset that goes with it.
uint64_t LevelZeroKernel::setBuffer(uint32_t Index,
                                    const Argument &Pointer) const {
  void *Base = nullptr;
  uint64_t Offset = Pointer.Value;
  if (Pointer.Memory)
    Base = Memory::addressOf(*Pointer.Memory);
  else if (Owner.gpu().Info.AnyHostPointer)
    Base = reinterpret_cast<void *>(std::exchange(Offset, 0));
  GFX_ZE(zeKernelSetArgumentValue, Entry.get(), Index, sizeof(Base),
         Base ? &Base : nullptr);
  return Offset;
}

void LevelZeroKernel::setArguments(std::span<const Argument> Arguments) const {
  uint32_t Index = 0;
  for (const Argument &Each : Arguments) {
    uint64_t Value = Each.IsPointer ? setBuffer(Index++, Each) : Each.Value;
    GFX_ZE(zeKernelSetArgumentValue, Entry.get(), Index++, sizeof(Value),
           &Value);
  }
}

Event LevelZeroKernel::launch(uint32_t Groups, uint32_t GroupSize,
                              std::span<const Argument> Arguments) const {
  // The stream's lock also keeps other threads from the kernel's arguments.
  return Owner.submit(Stream::Main, [&](const Slot &Next) {
    GFX_ZE(zeKernelSetGroupSize, Entry.get(), GroupSize, 1, 1);
    setArguments(Arguments);
    ze_group_count_t Grid{Groups, 1, 1};
    GFX_ZE(zeCommandListAppendLaunchKernel, Next.List, Entry.get(), &Grid,
           Next.Done, Next.WaitCount, Next.WaitList);
  });
}

} // namespace gfx::level_zero
