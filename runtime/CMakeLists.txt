find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(GFX_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h REQUIRED)
find_path(GFX_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

add_library(gfx_runtime_needs INTERFACE)
target_include_directories(gfx_runtime_needs SYSTEM INTERFACE
  ${GFX_LEVEL_ZERO_INCLUDE_DIR} ${GFX_OPENCL_INCLUDE_DIR})
target_compile_definitions(gfx_runtime_needs INTERFACE XXH_INLINE_ALL)
target_link_libraries(gfx_runtime_needs INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
add_compile_definitions(GFX_VERSION="${PROJECT_VERSION}")

# Objects, so that the unit tests can reach what libgfxrt hides.
add_library(gfx_runtime INTERFACE)
target_link_libraries(gfx_runtime INTERFACE gfx_runtime_needs)
gfx_add_layers(gfx_runtime
  FOLDERS support report threads device
          backends "backends/cuda backends/level_zero backends/opencl"
          heap data code launch/frame "launch/cpu launch/gpu" launch/verify launch queue api
  LINKS gfx_runtime_needs nlohmann_json::nlohmann_json
  PRECOMPILE <algorithm> <condition_variable> <deque> <filesystem> <functional> <map>
             <memory_resource> <mutex> <span> <string> <vector>)

# The kernel that proves a pinning route.
find_program(GFX_SPIRV_AS spirv-as REQUIRED)
set(PinCheckSpirv ${CMAKE_CURRENT_BINARY_DIR}/PinCheck.spv)
add_custom_command(OUTPUT ${PinCheckSpirv} DEPENDS device/PinCheck.spvasm VERBATIM
  COMMAND ${GFX_SPIRV_AS} --target-env spv1.2
          ${CMAKE_CURRENT_SOURCE_DIR}/device/PinCheck.spvasm -o ${PinCheckSpirv})
set_source_files_properties(device/PinCheck.cpp PROPERTIES OBJECT_DEPENDS ${PinCheckSpirv}
  COMPILE_DEFINITIONS GFX_PIN_CHECK_SPIRV="${PinCheckSpirv}")

add_library(gfxrt SHARED)
set_target_properties(gfxrt PROPERTIES SOVERSION ${GFX_ABI_VERSION})
target_link_libraries(gfxrt PRIVATE gfx_runtime)
# Worker threads and drivers outlive any dlclose.
target_link_options(gfxrt PRIVATE LINKER:-z,nodelete LINKER:-z,defs
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
