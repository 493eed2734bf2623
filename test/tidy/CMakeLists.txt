# .ci/lint builds this, and clang-tidy loads it.
add_library(gfx_tidy_scope MODULE EXCLUDE_FROM_ALL Scope.cpp)
target_link_libraries(gfx_tidy_scope PRIVATE gfx_llvm_headers)
