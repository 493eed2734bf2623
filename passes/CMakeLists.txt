# What gfx-jit uses too.
add_library(gfx_common INTERFACE)
gfx_add_layers(gfx_common FOLDERS common LINKS gfx_llvm_headers)

add_subdirectory(frontend)

# GfxOffload.so checks who has loaded it, then opens the passes below.
add_library(gfx-plugin MODULE)
gfx_add_layers(gfx-plugin FOLDERS loader ABOVE passes/common LINKS gfx_llvm_headers)
set_target_properties(gfx-plugin PROPERTIES PREFIX "" OUTPUT_NAME GfxOffload)
target_link_libraries(gfx-plugin PRIVATE ${CMAKE_DL_LIBS})
target_link_options(gfx-plugin PRIVATE LINKER:-z,defs)

add_library(GfxOffload MODULE)
gfx_add_layers(GfxOffload
  FOLDERS support "tools loops" device clone variables teams kernel footprint remarks launch
          "link residency" .
  ABOVE passes/common
  LINKS gfx_llvm_headers
  PRECOMPILE <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ScalarEvolution.h> <llvm/IR/IRBuilder.h>
             <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PatternMatch.h>
             <llvm/Transforms/Utils/Cloning.h> <llvm/Transforms/Utils/Local.h>)
set_target_properties(GfxOffload PROPERTIES PREFIX "" OUTPUT_NAME GfxPasses)
target_link_libraries(GfxOffload PRIVATE gfx_common)
add_dependencies(GfxOffload gfx-plugin)
set_source_files_properties(Plugin.cpp PROPERTIES
  COMPILE_DEFINITIONS GFX_VERSION="${PROJECT_VERSION}")

# The library that kernels inline, as bitcode inside the plugin.
set(library ${CMAKE_CURRENT_SOURCE_DIR}/clone/library)
set(library_bitcode ${CMAKE_CURRENT_BINARY_DIR}/Library.bc)
add_custom_command(OUTPUT ${library_bitcode}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -O1 -Wall -Wextra -fPIC -fno-builtin -fno-math-errno
          -ffp-contract=off -emit-llvm -c Library.c -o ${library_bitcode}
  WORKING_DIRECTORY ${library}
  DEPENDS ${library}/Library.c ${library}/Complex.inc
  VERBATIM)
set_source_files_properties(clone/Library.cpp PROPERTIES
  OBJECT_DEPENDS ${library_bitcode}
  COMPILE_DEFINITIONS GFX_LIBRARY_BITCODE="${library_bitcode}")
