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

/// On a function that asks about the team that calls it, if one does.
inline constexpr llvm::StringLiteral TeamworkAttribute = "gfx-teamwork";

/// Of __gfx_team, this leaves only the calls that begin a scope.
void resolveTeamScopes(llvm::Module &M);

/// Once loops are outlined, makes those calls the roles of their iterations.
void assignTeamRoles(llvm::Module &M);

/// Whether \p F is a function of <omp.h> that a team answers.
bool isTeamQuery(const llvm::Function &F);

} // namespace gfx
