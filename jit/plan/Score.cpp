// Decides which of a GPU's legal plans pay. Those that do are ranked by kind.
#include "jit/plan/GpuSurvey.h"

using namespace llvm;

namespace gfx {

bool GpuSurvey::shouldSpread(const InnerLoop &Loop) const {
  uint64_t Trips = Loop.constantTrips().value_or(0);
  bool IsShort = Trips ? Trips < 2 * RowThreads : Varies.of(Loop.trips());
  if ((IsShort && Gpu.subGroupSize() == 1) || !isSpreadable(Loop))
    return false;
  auto Along = [&](Value *Index) {
    return trafficAlong(*Index, Loop.L->getBlocks(), Flow);
  };
  bool FillsDevice = !K.iterations() || iterations() >= resident() / 8;
  return Along(Loop.Index) < Along(K.Body->getArg(Fast)) ||
         (!FillsDevice && Trips >= 8 * RowThreads);
}

/// Null if the plan pays.
static const char *findDrawback(const Plan &P, const GpuSurvey &S) {
  if (P.Kind == PlanKind::Records && S.iterations() < S.resident() / 8)
    return "there are too few iterations";
  if (P.Kind != PlanKind::Cluster)
    return nullptr;
  SmallVector<InnerLoop> Loops = innerLoops(S.Flow);
  double Shared = 0;
  for (Plan::SpreadLoop Spread : P.SpreadLoops) {
    if (!S.shouldSpread(Loops[Spread.Number]))
      return "its inner loop is too short, or no more contiguous than the "
             "space";
    Shared += workOf(Loops[Spread.Number].L->getBlocks(), S.Flow);
  }
  if (Shared < 0.8 * workOf(S.Blocks, S.Flow))
    return "each thread would repeat too much of the body";
  return nullptr;
}

void GpuSurvey::score(Candidate &Legal) const {
  constexpr PlanKind Ranking[] = {PlanKind::Plain,   PlanKind::Coarse,
                                  PlanKind::Records, PlanKind::Transpose,
                                  PlanKind::Cluster, PlanKind::Tile,
                                  PlanKind::Team};
  Legal.Remark = findDrawback(Legal.What, *this);
  Legal.Score = Legal.Remark ? -1 : find(Ranking, Legal.What.Kind) - Ranking;
}

} // namespace gfx
