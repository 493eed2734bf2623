# Linked to neither LLVM nor clang: the compiler that loads it supplies both.
add_library(GfxFrontend MODULE)
set_target_properties(GfxFrontend PROPERTIES PREFIX "")
gfx_add_layers(GfxFrontend
  FOLDERS tokens sections reader construct teams "cilk openacc openmp"
  ABOVE passes/common
  LINKS gfx_llvm_headers
  PRECOMPILE <clang/Lex/Preprocessor.h>)
# The names of clang's syntax tree would clash with LLVM's in the folders above,
# so these have a precompiled header of their own.
gfx_add_layers(GfxFrontend
  FOLDERS "ast survey" .
  ABOVE ${gfx_layers}
  LINKS gfx_llvm_headers
  PRECOMPILE <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/Frontend/CompilerInstance.h>
             <clang/Sema/Sema.h>)
