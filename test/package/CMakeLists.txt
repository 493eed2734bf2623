# A user's project. .ci/install builds it outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(Application C CXX)

# Neither would do for gfx-offload's own code, so they must not reach it.
add_compile_options(-Wall -Wextra -pedantic -Werror $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
set(CMAKE_CXX_STANDARD 14)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(GfxOffload GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(GfxOffload)
else()
  find_package(GfxOffload REQUIRED)
endif()

add_library(scale STATIC scale.c)
gfx_offload(scale ARCH skl tgllp)

add_library(total SHARED)
gfx_offload(total)
target_sources(total PRIVATE total.cpp)

add_library(shift STATIC shift.c)
gfx_offload(shift OPENMP)

add_library(negate OBJECT negate.c)
gfx_offload(negate)

# Its loops are all in libraries, so it needs no call.
add_executable(application main.c)
target_link_libraries(application scale total shift negate)

# An example of each dialect.
function(add_example name files)
  file(GLOB files examples/${files})
  add_executable(${name} EXCLUDE_FROM_ALL ${files})
  set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
  gfx_offload(${name} ${ARGN})
endfunction()
add_example(pi pi.c)
add_example(conduction conduction/*.c OFFLOAD_ALL)
add_example(openmp openmp.c OPENMP)
add_example(openacc openacc.c OPENACC)
add_example(algorithms algorithms.cpp STDPAR)

set_target_properties(application total PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS application total)
install(IMPORTED_RUNTIME_ARTIFACTS GfxOffload::gfxrt GfxOffload::gfxorc GfxOffload::gfx-jit)
