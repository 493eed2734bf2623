// Finds the functions and variables that are marked for the device.
//
// Sees each declaration before code generation does. It passes the mark of a
// class or an offload_attribute range on to the functions and globals inside,
// and collects the kernel functions.
#pragma once

#include "passes/frontend/construct/MarkedRanges.h"

#include "llvm/ADT/SetVector.h"

namespace clang {
class Decl;
} // namespace clang

namespace gfx {

class Declarations {
public:
  explicit Declarations(const MarkedRanges &Ranges) : Ranges(Ranges) {}

  /// Visits \p D and all that it contains.
  void visit(clang::Decl *D);

  /// Everything that is marked as a kernel, rightly or not.
  llvm::SmallSetVector<clang::Decl *, 8> Kernels;

private:
  bool inheritsMark(const clang::Decl &D) const;

  const MarkedRanges &Ranges;
};

} // namespace gfx
