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

# The other dialects, from the examples.
if(DIALECTS)
  file(GLOB conduction examples/conduction/*.c)
  add_executable(conduction ${conduction})
  gfx_offload(conduction OFFLOAD_ALL)
  add_executable(openacc examples/openacc.c)
  gfx_offload(openacc OPENACC)
  add_executable(algorithms examples/algorithms.cpp)
  set_target_properties(algorithms PROPERTIES CXX_STANDARD 17)
  gfx_offload(algorithms STDPAR)
endif()

set_target_properties(application total PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS application total)
install(IMPORTED_RUNTIME_ARTIFACTS GfxOffload::gfxrt GfxOffload::gfxorc GfxOffload::gfx-jit)
