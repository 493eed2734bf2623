cmake_minimum_required(VERSION 3.25)
project(GfxOffload VERSION 0.1.0 LANGUAGES C CXX)

set(GFX_LLVM_VERSION 22 CACHE STRING "Major version of LLVM and clang to build for")
option(GFX_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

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

add_subdirectory(passes)
add_subdirectory(jit)
add_subdirectory(runtime)
add_subdirectory(utils)
if(GFX_TESTS)
  add_subdirectory(test)
endif()
