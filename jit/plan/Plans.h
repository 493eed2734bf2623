// Every choice that affects a kernel's speed but not its meaning. The plans
// that suit a body are listed and scored, and the best is applied. All of that
// depends only on the kernel, the facts and the device's limits.
#pragma once

#include "jit/kernel/Target.h"

namespace gfx {

/// Joins inner loops to the space or unrolls them, ahead of any plan.
llvm::Error reshapeForGpu(Kernel &K, const GpuTarget &Gpu);

// These fill in Kernel::Candidates and Kernel::Map.
llvm::Error planForGpu(Kernel &K, const GpuTarget &Gpu);
llvm::Error planForHost(Kernel &K);

/// Makes the best of Kernel::Candidates, or the one that Kernel::WantedPlan
/// names, the plan of Kernel::Map.
llvm::Error choosePlan(Kernel &K);
/// Two plans for one body are the same if their texts are.
std::string describe(const Plan &P);
/// One line for each of Kernel::Candidates.
void printPlans(const Kernel &K, bool WithDemands, llvm::raw_ostream &Out);

inline Candidate refusePlan(PlanKind Kind, const char *Reason) {
  Candidate Refused = {{}, std::nullopt, Reason};
  Refused.What.Kind = Kind;
  return Refused;
}

} // namespace gfx
