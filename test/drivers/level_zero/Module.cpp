// Builds modules. A native binary is the SPIR-V behind a header of our own.
#include "test/drivers/level_zero/Module.h"
#include "test/drivers/level_zero/Counts.h"
#include "test/drivers/level_zero/Role.h"

#include <cstring>

namespace gfx::test_driver {
namespace {

struct BuildLog : Object {
  BuildLog() : Object("build log", nullptr) {}

  std::string Text;
};

enum NativeHeader { MagicWord, DeviceWord, LargeBuffersWord, HeaderWords };
constexpr uint32_t NativeMagic = 0x5453455a;

void readSpirv(Module &Built, std::vector<uint32_t> Words, const char *Flags) {
  auto Has = [&](const char *Flag) {
    return Flags && std::strstr(Flags, Flag);
  };
  require(Has("-ze-fp32-correctly-rounded-divide-sqrt"),
          "the build flags leave float division inexact");
  Built.LargeBuffers = Has("-ze-opt-greater-than-4GB-buffer-required");
  Built.Spirv = std::move(Words);
  ++Counts.SpirvBuilds;
}

void readNative(Module &Built, const std::vector<uint32_t> &Words) {
  if (Words.size() < HeaderWords || Words[MagicWord] != NativeMagic ||
      Words[DeviceWord] != role().DeviceId)
    throw Refusal{ZE_RESULT_ERROR_INVALID_NATIVE_BINARY};
  Built.LargeBuffers = Words[LargeBuffersWord];
  Built.Spirv.assign(Words.begin() + HeaderWords, Words.end());
}

void compile(Module &Built, std::string &Log) {
  Log = "the input is not SPIR-V";
  if (auto Kernels = inspectSpirv(Built.Spirv)) {
    Built.Kernels = *Kernels;
    Built.Code = pocl::build(Built.Spirv, Log);
  }
  if (!Built.Code)
    throw Refusal{ZE_RESULT_ERROR_MODULE_BUILD_FAILURE};
}

void createModule(ze_context_handle_t Owner, ze_device_handle_t Device,
                  const ze_module_desc_t *Desc, ze_module_handle_t *Out,
                  ze_module_build_log_handle_t *LogOut) {
  check(Device);
  requireType(Desc, ZE_STRUCTURE_TYPE_MODULE_DESC);
  require(Desc->pInputModule && Desc->inputSize, "the module is empty");
  std::string Unwanted;
  std::string &Log = LogOut ? create<BuildLog>(LogOut).Text : Unwanted;

  std::vector<uint32_t> Words((Desc->inputSize + 3) / 4);
  std::memcpy(Words.data(), Desc->pInputModule, Desc->inputSize);
  Module Built(get<Context>(Owner));
  if (Desc->format == ZE_MODULE_FORMAT_NATIVE)
    readNative(Built, Words);
  else
    readSpirv(Built, std::move(Words), Desc->pBuildFlags);
  compile(Built, Log);
  create<Module>(Out, std::move(Built));
}

void getNativeBinary(ze_module_handle_t Handle, size_t *Size, uint8_t *Out) {
  const auto &Built = get<Module>(Handle);
  std::vector<uint32_t> Words = Built.Spirv;
  Words.insert(Words.begin(),
               {NativeMagic, role().DeviceId, Built.LargeBuffers});
  enumerate(Size, reinterpret_cast<std::byte *>(Out),
            std::as_bytes(std::span(Words)));
}

void getLogText(ze_module_build_log_handle_t Handle, size_t *Size, char *Out) {
  enumerate(Size, Out, get<BuildLog>(Handle).Text + '\0');
}

} // namespace
} // namespace gfx::test_driver

using namespace gfx::test_driver;

ze_result_t zeGetModuleProcAddrTable(ze_api_version_t,
                                     ze_module_dditable_t *Table) {
  provide<createModule>(Table->pfnCreate, "zeModuleCreate");
  provide<destroy<Module>>(Table->pfnDestroy, "zeModuleDestroy");
  provide<getNativeBinary>(Table->pfnGetNativeBinary,
                           "zeModuleGetNativeBinary");
  return ZE_RESULT_SUCCESS;
}

ze_result_t
zeGetModuleBuildLogProcAddrTable(ze_api_version_t,
                                 ze_module_build_log_dditable_t *Table) {
  provide<getLogText>(Table->pfnGetString, "zeModuleBuildLogGetString");
  provide<destroy<BuildLog>>(Table->pfnDestroy, "zeModuleBuildLogDestroy");
  return ZE_RESULT_SUCCESS;
}
