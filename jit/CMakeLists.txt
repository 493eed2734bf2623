add_executable(gfx-jit)
target_link_libraries(gfx-jit PRIVATE gfx_common LLVM)
gfx_add_layers(gfx-jit
  FOLDERS kernel analysis "prepare transforms" "gpu host" "plan spirv" "targets link" .
  ABOVE passes/common
  LINKS gfx_llvm_headers
  PRECOMPILE <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ScalarEvolution.h>
             <llvm/Analysis/ValueTracking.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
             <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/Target/TargetMachine.h>)
set_source_files_properties(Main.cpp PROPERTIES
  COMPILE_DEFINITIONS GFX_VERSION="${PROJECT_VERSION}")

# gfx-jit writes SPIR-V with the Translator if this link is beside it. No search
# is cached, so that running CMake again finds one that was installed since.
set(GFX_TRANSLATOR llvm-spirv-${LLVM_VERSION_MAJOR} CACHE STRING
  "Name or path of the SPIRV-LLVM-Translator for this LLVM; empty for none")
find_program(translator NAMES "${GFX_TRANSLATOR}" NO_CACHE
  PATHS ${PROJECT_BINARY_DIR}/deps/translator/bin ${PROJECT_BINARY_DIR}/deps/pocl/bin)
set(translator_link ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gfx-llvm-spirv)
if(translator)
  execute_process(COMMAND ${translator} --version OUTPUT_VARIABLE translator_version)
  if(NOT translator_version MATCHES "LLVM version ${LLVM_VERSION_MAJOR}\\.")
    message(FATAL_ERROR "${translator} is not the Translator for LLVM ${LLVM_VERSION_MAJOR}. "
                        "Set GFX_TRANSLATOR to the right one, or to nothing.")
  endif()
  file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  file(CREATE_LINK ${translator} ${translator_link} SYMBOLIC)
else()
  file(REMOVE ${translator_link})
  if(NOT SPIRV IN_LIST LLVM_TARGETS_TO_BUILD)
    message(WARNING "This LLVM has no SPIR-V back end, so Level Zero and OpenCL need "
                    "llvm-spirv-${LLVM_VERSION_MAJOR}. Install it, then run CMake again.")
  endif()
endif()

add_library(gfxorc SHARED)
target_link_libraries(gfxorc PRIVATE LLVM)
gfx_add_layers(gfxorc FOLDERS orc ABOVE passes/common LINKS gfx_llvm_headers)
