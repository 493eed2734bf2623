// Compares code from the two compiles of a file.
#pragma once

#include "llvm/Transforms/Utils/FunctionComparator.h"

namespace gfx {

/// Goes by structure, since each compile has struct types of its own.
class Comparator : llvm::GlobalNumberState, public llvm::FunctionComparator {
public:
  Comparator(const llvm::Function *Host, const llvm::Function *Device)
      : FunctionComparator(Host, Device, this) {}

  bool same(const llvm::Constant &Host, const llvm::Constant &Device) const {
    return cmpConstants(&Host, &Device) == 0;
  }

  /// Whether they do the same, provided that their operands agree.
  bool same(const llvm::Instruction &Host,
            const llvm::Instruction &Device) const {
    bool HasOperandsLeft = true;
    return Host.getNumOperands() == Device.getNumOperands() &&
           cmpOperations(&Host, &Device, HasOperandsLeft) == 0;
  }
};

} // namespace gfx
