# Linked to neither LLVM nor clang: the compiler that loads it supplies both.
add_library(GfxFrontend MODULE
  Attributes.cpp
  BodyChecks.cpp
  Casts.cpp
  ClauseLowering.cpp
  Clauses.cpp
  CodeBuilder.cpp
  LoopHeader.cpp
  LoopLowering.cpp
  MarkedRanges.cpp
  Pragmas.cpp
  Rewriter.cpp
  Statements.cpp
  TokenStream.cpp
  Tokens.cpp
  openmp/Data.cpp
  openmp/Directive.cpp
  openmp/Loops.cpp
  openmp/Lowering.cpp
  openmp/Order.cpp
  openmp/Survey.cpp
  openmp/Teams.cpp
  openmp/Uses.cpp
  sections/Elements.cpp
  sections/Nest.cpp
  sections/Notation.cpp
  sections/Operands.cpp
  sections/Pieces.cpp
  sections/Reductions.cpp
  sections/Syntax.cpp)
set_target_properties(GfxFrontend PROPERTIES PREFIX "")
target_link_libraries(GfxFrontend PRIVATE gfx_llvm_headers gfx_frontend_ast)
target_precompile_headers(GfxFrontend PRIVATE <clang/Lex/Preprocessor.h>)

# The files that use clang's syntax tree. Its names would clash with LLVM's in
# the others, so these have a precompiled header of their own.
add_library(gfx_frontend_ast OBJECT
  Declarations.cpp
  DeviceCompile.cpp
  KernelFunctions.cpp
  Markers.cpp
  Plugin.cpp)
target_link_libraries(gfx_frontend_ast PRIVATE gfx_llvm_headers)
target_precompile_headers(gfx_frontend_ast PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/Frontend/CompilerInstance.h>
  <clang/Sema/Sema.h>
  <llvm/IR/Module.h>)
