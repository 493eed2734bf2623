find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)

# An object library, so that the unit tests can reach what libgfxrt hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(gfx_runtime OBJECT ${sources})
target_compile_definitions(gfx_runtime PUBLIC XXH_INLINE_ALL
  PRIVATE GFX_VERSION="${PROJECT_VERSION}")
target_precompile_headers(gfx_runtime PRIVATE <algorithm> <condition_variable> <deque>
  <filesystem> <functional> <map> <memory_resource> <mutex> <span> <string> <vector>)
target_link_libraries(gfx_runtime PUBLIC Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)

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

find_path(GFX_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h REQUIRED)
find_path(GFX_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
target_include_directories(gfx_runtime SYSTEM PUBLIC
  ${GFX_LEVEL_ZERO_INCLUDE_DIR} ${GFX_OPENCL_INCLUDE_DIR})
