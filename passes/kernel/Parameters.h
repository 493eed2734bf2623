// Finds the parameters of a kernel, and what it does through each.
//
// The parameters are the invariants that a finished clone still uses. Each
// pointer among them gets the accesses that may go through it. An access that
// no parameter accounts for makes the kernel need the host's addresses.
#pragma once

#include "gfx/abi.h"
#include "passes/clone/Accesses.h"

namespace gfx {

struct Parameter {
  /// The invariant that becomes the parameter.
  llvm::Value *Source;
  GfxParam Description;
  /// The accesses that may go through this pointer.
  llvm::SmallVector<Access, 0> Accesses;
  /// The pointer passes through local memory or into another file, so Accesses
  /// is not complete.
  bool Escapes = false;
};

struct Interface {
  llvm::SmallVector<Parameter, 0> Parameters;
  /// GfxNeeds.
  uint32_t Needs = 0;
  /// The first arithmetic on doubles, and the first 64-bit division, if any.
  llvm::Instruction *Double = nullptr;
  llvm::Instruction *Division = nullptr;
};

/// \p Clone must be simplified, with its globals exposed.
Interface findInterface(llvm::Function &Clone, const Invariants &Invariant);

} // namespace gfx
