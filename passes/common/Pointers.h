// Follows the pointers of a body back to its inputs: the values that a launch
// supplies. The pass does this to a loop, and gfx-jit again once it has linked
// the loop's callees.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace gfx {

using IsInput = llvm::function_ref<bool(llvm::Value *)>;

/// The pointers from which \p Pointer may be derived. Each is a local variable,
/// an input, or something that the iteration has loaded or computed.
llvm::SmallVector<llvm::Value *, 1> findRoots(llvm::Value *Pointer,
                                              IsInput Input);

/// Visits each side of a load, a store, an atomic or a memory intrinsic.
void forEachAccess(
    llvm::Instruction &I,
    llvm::function_ref<void(llvm::Value *Pointer, llvm::Value *Size, bool Reads,
                            bool Writes)>
        Visit);

/// Offers \p Mark each integer that the addresses, divisors and inner loops of
/// \p Code depend on. The search stops at those for which it returns true.
void findShapes(llvm::ArrayRef<llvm::Instruction *> Code, IsInput Mark);

/// Gives each pointer that is compared, converted or stored the value that it
/// has on the host, wherever its memory is:
///
///   out[i] = &a[i] - base;  ==>  out[i] = (a.host + 4 * i - base.host) / 4;
///
/// \p AddressOf emits that value for an input. Stores to an address that
/// \p IsExempt stay as they are.
void useHostAddresses(
    llvm::Function &F, IsInput Input,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, llvm::Value *)>
        AddressOf,
    IsInput IsExempt);

} // namespace gfx
