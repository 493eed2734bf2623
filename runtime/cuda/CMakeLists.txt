target_sources(gfx_runtime PRIVATE
  Api.cpp Context.cpp Device.cpp Discovery.cpp Kernel.cpp Memory.cpp)
