# Linked to neither LLVM nor clang: the compiler that loads it supplies both.
add_library(GfxFrontend MODULE
  Attributes.cpp
  BodyChecks.cpp
  Casts.cpp
  ClauseLowering.cpp
  Clauses.cpp
  CodeBuilder.cpp
  Declarations.cpp
  DeviceCompile.cpp
  KernelFunctions.cpp
  LoopHeader.cpp
  LoopLowering.cpp
  MarkedRanges.cpp
  Markers.cpp
  Plugin.cpp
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
target_link_libraries(GfxFrontend PRIVATE gfx_llvm_headers)
target_precompile_headers(GfxFrontend PRIVATE <clang/Lex/Preprocessor.h>)
