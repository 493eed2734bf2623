add_subdirectory(frontend)

# GfxOffload.so checks who has loaded it, then opens the passes below.
add_library(gfx-plugin MODULE Loader.cpp)
set_target_properties(gfx-plugin PROPERTIES PREFIX "" OUTPUT_NAME GfxOffload)
target_link_libraries(gfx-plugin PRIVATE gfx_llvm_headers ${CMAKE_DL_LIBS})
target_link_options(gfx-plugin PRIVATE LINKER:-z,defs)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/frontend/|/common/|/Loader.cpp")
add_library(GfxOffload MODULE ${sources})
set_target_properties(GfxOffload PROPERTIES PREFIX "" OUTPUT_NAME GfxPasses)
target_link_libraries(GfxOffload PRIVATE gfx_llvm_headers)
add_dependencies(GfxOffload gfx-plugin)
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GFX_VERSION="${PROJECT_VERSION}")
target_precompile_headers(GfxOffload PRIVATE
  <llvm/Analysis/LoopInfo.h>
  <llvm/Analysis/ScalarEvolution.h>
  <llvm/IR/IRBuilder.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/PatternMatch.h>
  <llvm/Transforms/Utils/Cloning.h>
  <llvm/Transforms/Utils/Local.h>)

# The library that kernels inline, as bitcode inside the plugin.
set(library ${CMAKE_CURRENT_SOURCE_DIR}/clone/library)
set(library_bitcode ${CMAKE_CURRENT_BINARY_DIR}/Library.bc)
add_custom_command(OUTPUT ${library_bitcode}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -O1 -Wall -Wextra -fPIC -fno-builtin -fno-math-errno
          -ffp-contract=off -emit-llvm -c Library.c -o ${library_bitcode}
  WORKING_DIRECTORY ${library}
  DEPENDS ${library}/Library.c ${library}/Complex.inc
  VERBATIM)
target_sources(GfxOffload PRIVATE ${library_bitcode})
set_source_files_properties(clone/Library.cpp PROPERTIES
  OBJECT_DEPENDS ${library_bitcode}
  COMPILE_DEFINITIONS GFX_LIBRARY_BITCODE="${library_bitcode}")
