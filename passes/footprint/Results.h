// Describes the results of a loop, so that GFX_VERIFY knows what it may
// compare.
//
//   struct { char c; float f; } *a;        a: every 8 bytes, a u8 at 0,
//   cilk_for (...) a[i] = make(i);            padding at 1 and a float at 4
#pragma once

#include "passes/kernel/Parameters.h"
#include "passes/variables/Variables.h"
#include "llvm/IR/ValueHandle.h"

namespace gfx {

class Results {
public:
  /// Looks at a flattened clone, whose addresses still have their types.
  Results(llvm::Function &Clone, llvm::ArrayRef<Variable> Variables);

  /// The bytes of GFX_PART_RESULTS, once the clone is finished.
  std::string describe(llvm::Function &Clone,
                       llvm::ArrayRef<Parameter> Parameters) const;

private:
  struct Array {
    llvm::WeakTrackingVH Root;
    llvm::SmallVector<GfxField> Fields;
  };

  uint32_t Flags = 0;
  llvm::SmallVector<Array, 0> Arrays;
};

} // namespace gfx
