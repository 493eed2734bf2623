find_path(GFX_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h REQUIRED)
target_include_directories(gfx_runtime SYSTEM PUBLIC ${GFX_LEVEL_ZERO_INCLUDE_DIR})
target_sources(gfx_runtime PRIVATE
  Api.cpp Context.cpp Device.cpp Discovery.cpp EventPool.cpp Kernel.cpp Memory.cpp
  Imports.cpp PageMap.cpp Routes.cpp)
