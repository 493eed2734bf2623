# Linked to neither LLVM nor clang: the compiler that loads it supplies both.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(ast "/(Declarations|DeviceCompile|KernelFunctions|Markers|Plugin).cpp")
set(ast_sources ${sources})
list(FILTER sources EXCLUDE REGEX ${ast})
list(FILTER ast_sources INCLUDE REGEX ${ast})
add_library(GfxFrontend MODULE ${sources})
set_target_properties(GfxFrontend PROPERTIES PREFIX "")
target_link_libraries(GfxFrontend PRIVATE gfx_llvm_headers gfx_frontend_ast)
target_precompile_headers(GfxFrontend PRIVATE <clang/Lex/Preprocessor.h>)

# The files that use clang's syntax tree. Its names would clash with LLVM's in
# the others, so these have a precompiled header of their own.
add_library(gfx_frontend_ast OBJECT ${ast_sources})
target_link_libraries(gfx_frontend_ast PRIVATE gfx_llvm_headers)
target_precompile_headers(gfx_frontend_ast PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Sema/Sema.h>
  <llvm/IR/Module.h>)
