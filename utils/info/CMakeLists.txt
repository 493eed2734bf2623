find_library(GFX_ELF_LIBRARY elf REQUIRED)

add_executable(gfx-info
  Binary.cpp Cache.cpp Devices.cpp Installation.cpp Isolation.cpp Kernels.cpp
  Main.cpp MemoryKinds.cpp SelfTest.cpp)
target_compile_definitions(gfx-info PRIVATE GFX_VERSION="${PROJECT_VERSION}")
target_link_libraries(gfx-info PRIVATE gfx_runtime ${GFX_ELF_LIBRARY})
