// Chooses what a file exports when no mark says so.
//
// Most functions of a program could never be part of a kernel. A look at what
// each one calls rules those out, which is far cheaper than inlining it all.
//
// Every array is exported. A function is left out if it launches, uses OpenMP,
// allocates, prints, recurses, calls through a pointer, or has 20,000
// instructions or more with its callees. Its calls into the program's other
// files become imports.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// While it lives, the program's own functions in other files count as marked.
class UnmarkedDefinitions {
public:
  explicit UnmarkedDefinitions(llvm::Module &M);
  UnmarkedDefinitions(const UnmarkedDefinitions &) = delete;
  ~UnmarkedDefinitions();

  /// Whether a kernel in another file might need \p Object exported.
  bool mayServeKernels(llvm::GlobalObject &Object);

private:
  uint64_t sizeWithCallees(llvm::Function &F);

  llvm::SmallVector<llvm::Function *> Imports;
  llvm::DenseMap<llvm::Function *, uint64_t> Sizes;
};

} // namespace gfx
