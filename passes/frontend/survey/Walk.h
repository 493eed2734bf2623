// Visits statements without recursion, since an expression may be very deep.
#pragma once

#include "clang/AST/Stmt.h"

namespace gfx {

/// Visits \p Root and, while \p Visit returns true, the children in order.
inline void walk(const clang::Stmt *Root,
                 llvm::function_ref<bool(const clang::Stmt *)> Visit) {
  llvm::SmallVector<const clang::Stmt *> Work = {Root};
  while (!Work.empty()) {
    const clang::Stmt *S = Work.pop_back_val();
    if (!S || !Visit(S))
      continue;
    size_t Start = Work.size();
    if (const auto *Captured = llvm::dyn_cast<clang::CapturedStmt>(S))
      Work.push_back(Captured->getCapturedStmt());
    else
      llvm::append_range(Work, S->children());
    std::reverse(Work.begin() + Start, Work.end());
  }
}

} // namespace gfx
