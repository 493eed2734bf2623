// Turns each plan's demands into a time. The parts of a GPU work side by side,
// so the busiest counts most. utils/bench/sweep/README.md says how the rates
// were fitted. Intel's GPUs get the same ones, unmeasured.
#include "jit/plan/Demand.h"

#include <cmath>

using namespace llvm;

namespace gfx {

/// In nanoseconds for each unit of demand.
constexpr Demand Rates = {.Issues = 0.166,
                          .Lines = 0.531,
                          .Sectors = 0.499,
                          .Bytes = 0.0279,
                          .Chain = 2.15,
                          .Waits = 255,
                          .Exchanges = 15.3,
                          .Barriers = 61.1,
                          .Groups = 4.9};
/// The higher it is, the more fully the busiest part hides the others.
constexpr double Overlap = 2.31;
constexpr double StartTime = 2000;
/// The first plan of each kind has been shaped by rules that know more of the
/// body than the model does, so another must be this much faster to replace it.
constexpr double Margin = 1.13;

static double timeOf(const Demand &Asked) {
  const double Latency = Asked.Chain * Rates.Chain + Asked.Waits * Rates.Waits +
                         Asked.Exchanges * Rates.Exchanges +
                         Asked.Barriers * Rates.Barriers;
  double Sum = 0;
  for (double Time : {Asked.Issues * Rates.Issues, Asked.Lines * Rates.Lines,
                      Asked.Sectors * Rates.Sectors, Asked.Bytes * Rates.Bytes,
                      Asked.Groups * Rates.Groups, Latency})
    Sum += std::pow(Time, Overlap);
  return StartTime + std::pow(Sum, 1 / Overlap);
}

void scorePlans(MutableArrayRef<Candidate> All, const GpuSurvey &S) {
  const DemandModel Model(S);
  const double Floor = timeOf(Model.of(All.back().What));
  for (Candidate &Each : All) {
    if (!Each.Score)
      continue;
    Each.Asks = Model.of(Each.What);
    const bool IsFavoured = !Each.IsVariation && &Each != &All.back();
    Each.Score = std::min(
        100 * Floor / timeOf(*Each.Asks) * (IsFavoured ? Margin : 1), 1e9);
  }
}

} // namespace gfx
