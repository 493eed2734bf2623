find_package(OpenCL REQUIRED)

add_library(gfx_test_ze MODULE
  Call.cpp CommandList.cpp Device.cpp Driver.cpp EmptyTables.cpp Event.cpp Kernel.cpp
  Launch.cpp Memory.cpp Module.cpp Object.cpp Pocl.cpp Region.cpp Residency.cpp Role.cpp Spirv.cpp)
target_include_directories(gfx_test_ze SYSTEM PRIVATE ${GFX_LEVEL_ZERO_INCLUDE_DIR})
target_compile_definitions(gfx_test_ze PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(gfx_test_ze PRIVATE OpenCL::OpenCL)
target_precompile_headers(gfx_test_ze PRIVATE
  <algorithm> <functional> <map> <memory> <mutex> <set> <span> <string> <vector>)
# Its checks at exit must run even if the loader closes it.
target_link_options(gfx_test_ze PRIVATE LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(gfx_test_ze PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${Files})
