# Keeps an enclosing project's settings out of this directory. The plugin runs
# inside clang, so it can take no sanitizer or other C++ library, and it should
# be quick in a debug build too.
set(GFX_CXX_FLAGS "-O2 -DNDEBUG" CACHE STRING "Flags that gfx-offload itself is built with")

set_directory_properties(PROPERTIES COMPILE_DEFINITIONS "" COMPILE_OPTIONS ""
  INCLUDE_DIRECTORIES "" LINK_DIRECTORIES "" LINK_LIBRARIES "" LINK_OPTIONS "")
foreach(setting CXX_FLAGS EXE_LINKER_FLAGS MODULE_LINKER_FLAGS SHARED_LINKER_FLAGS
                INTERPROCEDURAL_OPTIMIZATION UNITY_BUILD COMPILE_WARNING_AS_ERROR
                CXX_CLANG_TIDY EXPORT_COMPILE_COMMANDS)
  set(CMAKE_${setting} "")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
    string(TOUPPER ${config} config)
    set(CMAKE_${setting}_${config} "")
    set(CMAKE_${config}_POSTFIX "")
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${config} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${config} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  endforeach()
endforeach()
set(CMAKE_CXX_FLAGS "${GFX_CXX_FLAGS}")
