// Proves that the trips of an inner loop may run in any order, and finds the
// reductions that they carry.
#pragma once

#include "jit/analysis/InnerLoop.h"

namespace gfx {

/// Whether no iteration of \p Loop touches memory that another one writes: by
/// its parallel mark, or by its addresses and the facts. A simd mark says
/// nothing of that, since a vector loop keeps some dependences. Threads that
/// share the trips must also share the locals of findWrittenLocals.
///
/// The loop may have no atomic or volatile access. A local that it writes must
/// be one trip's alone, or else the loop must be marked parallel and each trip
/// must keep to its own elements.
bool hasIndependentMemory(const InnerLoop &Loop, const Kernel &K,
                          const ControlFlow &Flow);

/// The reduction that \p Phi carries round \p Loop, if it carries nothing else
/// and may be reordered.
///
/// A floating-point maximum counts if it is fmax, or `x > best ? x : best`,
/// however that test is turned round. The second gives the serial bits, with
/// NaNs and with zeros of both signs. `best > x ? best : x` takes a NaN in and
/// then drops it, so it counts only where -ffast-math rules NaNs out.
/// `x >= best ? x : best` counts only where the sign of a zero cannot show. A
/// minimum is alike.
std::optional<Reduction> carriedReduction(llvm::PHINode &Phi,
                                          const InnerLoop &Loop);

/// Whether anything may depend on the sign of the number \p V when it is zero.
bool showsSignOfZero(llvm::Value &V);

/// The parameters and locals that \p I may reach, if it is a load or a store.
llvm::SmallVector<const llvm::Value *> objectsOf(const llvm::Instruction &I);

} // namespace gfx
