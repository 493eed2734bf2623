# Linked to neither LLVM nor clang: the compiler that loads it supplies both.
add_library(GfxFrontend MODULE
  Attributes.cpp
  BodyChecks.cpp
  ClauseLowering.cpp
  Clauses.cpp
  CodeBuilder.cpp
  LoopHeader.cpp
  LoopLowering.cpp
  Markers.cpp
  Plugin.cpp
  Pragmas.cpp
  Rewriter.cpp
  Statements.cpp
  TokenStream.cpp
  Tokens.cpp)
set_target_properties(GfxFrontend PROPERTIES PREFIX "")
target_link_libraries(GfxFrontend PRIVATE gfx_llvm_headers)
target_precompile_headers(GfxFrontend PRIVATE <clang/Lex/Preprocessor.h>)
