// How the addresses in a body move when one index does.
#ifndef GFX_JIT_STRIDES_H
#define GFX_JIT_STRIDES_H

#include "llvm/IR/Function.h"

namespace gfx {

/// An estimate of the new bytes that \p Body fetches when \p Index grows by 1.
/// It guides choices, and nothing may depend on it for correctness.
double trafficAlong(llvm::Function &Body, const llvm::Argument &Index);

} // namespace gfx

#endif
