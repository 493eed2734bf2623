// Answers what code in a team asks about that team, in unoptimised IR.
//
//   for (k = __gfx_loop(0, n); k < n; ++k) {      for (k = ...) {
//     __gfx_team(BeginThread, k, n);                __gfx_team(BeginThread...);
//     f();                                  ==>     a[k] = 1;
//   }                                               gfx.barrier();
//   f() { a[omp_get_thread_num()] = 1; barrier }  }
//
// A scope is all that its marker dominates. Callees that ask are inlined first,
// so that outlining captures the answers like any other value.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Of __gfx_team, this leaves only the calls that begin a scope.
void resolveTeamScopes(llvm::Module &M);

/// Once loops are outlined, makes those calls the roles of their iterations.
void assignTeamRoles(llvm::Module &M);

} // namespace gfx
