// Keeps data on the device between launches.
//
//   for (...) {                 for (...) {
//     step(v, u);                 step.held(v, u);     // its launch is held
//     u[0] = 1;          =>       __gfx_hold_access(u, 4, GFX_ACCESS_WRITE);
//   }                             u[0] = 1;
//                               }
//                               __gfx_hold_release();
//
// It needs no alias analysis: the runtime compares the addresses. Whatever can
// throw has released the data by then, so unwinding needs no code.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Runs just before lowerLaunches, and changes only a module with launches.
void keepDataResident(llvm::Module &M);

} // namespace gfx
