find_path(GFX_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
target_include_directories(gfx_runtime SYSTEM PUBLIC ${GFX_OPENCL_INCLUDE_DIR})
target_sources(gfx_runtime PRIVATE
  Api.cpp Context.cpp Device.cpp Discovery.cpp Kernel.cpp Memory.cpp)
