cmake_minimum_required(VERSION 3.25)

set(default_llvm 22)
if(EXISTS /usr/lib/llvm-19/lib/cmake AND NOT EXISTS /usr/lib/llvm-22/lib/cmake)
  set(default_llvm 19)
endif()
# An enclosing project has already chosen the compiler that will load the plugin.
foreach(language C CXX)
  if("${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}"
     MATCHES "^Clang (19|22)\\.")
    set(default_llvm ${CMAKE_MATCH_1})
  endif()
endforeach()
set(GFX_LLVM_VERSION ${default_llvm} CACHE STRING "Major version of LLVM and clang: 19 or 22")
if(NOT GFX_LLVM_VERSION MATCHES "^(19|22)$")
  message(FATAL_ERROR "GFX_LLVM_VERSION must be 19 or 22, not '${GFX_LLVM_VERSION}'.")
endif()
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-${GFX_LLVM_VERSION} clang++ c++)
endif()

project(GfxOffload VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "Runs C and C++ loops on the GPU, by one pragma")
file(STRINGS include/gfx/abi.h GFX_ABI_VERSION REGEX "^#define GFX_ABI_VERSION ")
string(REGEX MATCH "[0-9]+" GFX_ABI_VERSION "${GFX_ABI_VERSION}")

option(GFX_INSTALL "Add the rules that install gfx-offload" ${PROJECT_IS_TOP_LEVEL})
option(GFX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(GFX_SANITIZE "" CACHE STRING
  "Sanitizers for the runtime and its tests: 'address,undefined' or 'thread'")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT PROJECT_IS_TOP_LEVEL)
  include(utils/cmake/Subproject.cmake)
endif()
add_compile_options(-Wall -Wextra)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-${GFX_LLVM_VERSION})
if(NOT LLVM_VERSION_MAJOR EQUAL GFX_LLVM_VERSION)
  message(FATAL_ERROR "Found LLVM ${LLVM_VERSION_MAJOR}, not ${GFX_LLVM_VERSION}. "
                      "Install llvm-${GFX_LLVM_VERSION}-dev, or set LLVM_DIR.")
endif()

# LLVM's headers without its library, for code that runs inside clang or opt.
add_library(gfx_llvm_headers INTERFACE)
target_include_directories(gfx_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(gfx_llvm_headers INTERFACE -fno-exceptions)

include(utils/cmake/Layers.cmake)
add_subdirectory(passes)
add_subdirectory(jit)
# What comes before this runs inside clang or beside LLVM, which have no sanitizer.
if(GFX_SANITIZE)
  add_compile_options(-fsanitize=${GFX_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${GFX_SANITIZE})
endif()
add_subdirectory(runtime)
add_subdirectory(utils)
if(GFX_TESTS)
  add_subdirectory(test)
endif()
