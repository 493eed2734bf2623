find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)

# An object library, so that the unit tests can reach what libgfxrt hides.
add_library(gfx_runtime OBJECT
  Api.cpp
  Clauses.cpp
  Compiler.cpp
  DeviceList.cpp
  DiskCache.cpp
  DriverUse.cpp
  Dump.cpp
  DynamicLibrary.cpp
  Exports.cpp
  File.cpp
  Frame.cpp
  Gpu.cpp
  GpuCode.cpp
  GpuRun.cpp
  Hold.cpp
  HostMemory.cpp
  Image.cpp
  IntelGpu.cpp
  KernelLog.cpp
  LinkedKernel.cpp
  Loop.cpp
  Mirror.cpp
  Options.cpp
  Pieces.cpp
  Reduction.cpp
  Registry.cpp
  Report.cpp
  Runtime.cpp
  Span.cpp
  Specialization.cpp
  SpirvScan.cpp
  Staging.cpp
  StandIns.cpp
  StreamBuffers.cpp
  Subprocess.cpp
  Thread.cpp
  TimeTable.cpp
  Trace.cpp
  WorkWindow.cpp
  cpu/HostCode.cpp
  cpu/HostRun.cpp
  cpu/Job.cpp
  cpu/Partition.cpp
  cpu/ThreadPool.cpp
  cpu/Workers.cpp
  openmp/Calls.cpp
  openmp/Mappings.cpp
  openmp/Threads.cpp
  verify/Results.cpp
  verify/Strays.cpp
  verify/Verify.cpp)
target_compile_definitions(gfx_runtime PUBLIC XXH_INLINE_ALL
  PRIVATE GFX_VERSION="${PROJECT_VERSION}")
target_precompile_headers(gfx_runtime PRIVATE <algorithm> <condition_variable> <deque>
  <filesystem> <functional> <map> <memory_resource> <mutex> <span> <string> <vector>)
target_link_libraries(gfx_runtime PUBLIC Threads::Threads ${CMAKE_DL_LIBS}
  PRIVATE nlohmann_json::nlohmann_json)

# The kernel that proves a pinning route.
find_program(GFX_SPIRV_AS spirv-as REQUIRED)
set(PinCheckSpirv ${CMAKE_CURRENT_BINARY_DIR}/PinCheck.spv)
add_custom_command(OUTPUT ${PinCheckSpirv} DEPENDS PinCheck.spvasm VERBATIM
  COMMAND ${GFX_SPIRV_AS} --target-env spv1.2
          ${CMAKE_CURRENT_SOURCE_DIR}/PinCheck.spvasm -o ${PinCheckSpirv})
target_sources(gfx_runtime PRIVATE PinCheck.cpp)
set_source_files_properties(PinCheck.cpp PROPERTIES OBJECT_DEPENDS ${PinCheckSpirv}
  COMPILE_DEFINITIONS GFX_PIN_CHECK_SPIRV="${PinCheckSpirv}")

add_library(gfxrt SHARED)
set_target_properties(gfxrt PROPERTIES SOVERSION ${GFX_ABI_VERSION})
target_link_libraries(gfxrt PRIVATE gfx_runtime)
# Worker threads and drivers outlive any dlclose.
target_link_options(gfxrt PRIVATE LINKER:-z,nodelete LINKER:-z,defs
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

add_subdirectory(cuda)
add_subdirectory(level_zero)
add_subdirectory(opencl)
add_subdirectory(queue)
