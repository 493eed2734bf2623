// Drafts the plans in which each thread works alone, on several iterations or
// on one.
#include "jit/plan/Demand.h"

using namespace llvm;

namespace gfx {

/// The share of loads that must be saved for a thread to take neighbours.
constexpr double WorthSharing = 0.15;

/// The slower dimension along which neighbours share the most loads.
static std::optional<unsigned> sharingDimension(const Survey &S) {
  std::optional<unsigned> Best;
  double Most = WorthSharing;
  for (unsigned Dim : drop_begin(S.Order))
    if (double Saved = loadsSavedAlong(S.K, Dim, Neighbours, S.Flow);
        Saved >= Most && S.count(Dim) >= 16) {
      Best = Dim;
      Most = Saved;
    }
  return Best;
}

static void coarsen(Plan &P, const GpuSurvey &S) {
  uint64_t Room = bit_floor(std::min<uint64_t>(MaxJammedSize / sizeOf(S.Blocks),
                                               S.iterations() / S.resident()));
  uint64_t Length = bit_floor(S.count(S.Fast) / (2 * RowThreads));
  if (Room <= 1 || S.loopsDiverge())
    return;
  bool HasLoops = !S.Flow.LI.empty();
  bool SharesInRow =
      loadsSavedAlong(S.K, S.Fast, Neighbours, S.Flow) >= WorthSharing;
  std::optional<unsigned> Rows = sharingDimension(S);

  // A run that starts early makes a row's first thread slow.
  Spacing &Along = P.Dims[S.Fast];
  if (!S.hasIrregularAccess() && (!HasLoops || SharesInRow))
    Along = S.alignedRun(S.K.Body->getArg(S.Fast),
                         S.count(S.Fast) >= 8 * RowThreads);
  Along.Run =
      std::clamp<uint64_t>(std::min(Room, Length), 1,
                           Rows ? std::min(Along.Run, Neighbours) : Along.Run);
  Along.Lead %= Along.Run;
  Room /= Along.Run;
  Length /= Along.Run;
  // Several records for each thread would not stay in the cache.
  if (Rows)
    P.Dims[*Rows].Run = std::min<uint64_t>(Room, Neighbours);
  else if (HasLoops ? SharesInRow
                    : sizeOf(S.Blocks) <= LightSize && !S.storesRecords())
    Along.Repeats = std::clamp<uint64_t>(std::min(Room, Length), 1,
                                         Along.Run == 1           ? Neighbours
                                         : S.K.Reductions.empty() ? 1
                                                                  : 2);
}

Candidate GpuSurvey::draftCoarse() const {
  Plan P = startPlan(PlanKind::Coarse);
  if (K.iterations())
    coarsen(P, *this);
  else if (K.Rank == 1 && !K.Reductions.empty() && Flow.LI.empty() &&
           sizeOf(Blocks) <= LightSize)
    P.Dims[Fast].Repeats = Neighbours;
  // A row that is not aligned shares its first and last cache lines.
  bool LongRows = P.Dims[Fast].Run == 1 && Flow.LI.empty() &&
                  count(Fast) >= 16 * PreferredGroupSize;
  shapeGroup(P, fittingGroup(P, PreferredGroupSize),
             LongRows ? PreferredGroupSize : RowThreads);
  return {P};
}

void GpuSurvey::draftCoarseVariations(std::vector<Candidate> &Into) const {
  if (!K.iterations())
    return;
  const uint64_t Room =
      loopsDiverge() ? 1
                     : std::min<uint64_t>(MaxJammedSize / issuesOf(Blocks),
                                          8 * iterations() / resident());
  const Spacing Vector =
      hasIrregularAccess()
          ? Spacing{}
          : alignedRun(K.Body->getArg(Fast), count(Fast) >= 8 * RowThreads);
  auto Add = [&](Spacing Along, unsigned Rows, unsigned Threads, unsigned Row) {
    Plan P = startPlan(PlanKind::Coarse);
    P.Dims[Fast] = Along;
    if (Rows > 1 && (K.Rank == 1 || count(Order[1]) < 4 * Rows))
      return;
    if (Rows > 1)
      P.Dims[Order[1]].Run = Rows;
    if (Along.perThread() * Rows > std::clamp<uint64_t>(Room, 1, 16) ||
        (Along.perThread() > 1 && Along.perThread() * RowThreads > count(Fast)))
      return;
    shapeGroup(P, fittingGroup(P, Threads), Row);
    Into.push_back({.What = P, .IsVariation = true});
  };
  for (Spacing Along : {Spacing{}, Spacing{1, 1, 2}, Spacing{1, 1, Neighbours},
                        Vector, Spacing{1, Vector.Run, 2, Vector.Lead}})
    for (unsigned Rows : {1U, 2U, Neighbours})
      if (Rows == 1 || Along.Repeats == 1)
        Add(Along, Rows, PreferredGroupSize, RowThreads);
  for (Spacing Along : {Spacing{}, Vector}) {
    Add(Along, 1, PreferredGroupSize, PreferredGroupSize);
    Add(Along, 1, PreferredGroupSize / 2, RowThreads);
  }
}

Candidate GpuSurvey::draftPlain() const {
  Plan P = startPlan(PlanKind::Plain);
  shapeGroup(P, fittingGroup(P, PreferredGroupSize), RowThreads);
  return {P};
}

} // namespace gfx
