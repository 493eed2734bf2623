// What the plans for a GPU share: the body's survey, the device's room, and the
// function that drafts each kind of plan.
#pragma once

#include "jit/analysis/Survey.h"
#include "jit/analysis/Traffic.h"
#include "jit/gpu/Gpu.h"
#include "jit/plan/Plans.h"

namespace gfx {

constexpr unsigned PreferredGroupSize = 256;
/// Threads along the fastest dimension of a tile that has several.
constexpr unsigned RowThreads = 32;
/// Enough groups to fill a compute unit.
constexpr unsigned GroupsPerUnit = 8;
/// Inner loops up to this long are unrolled; longer ones join the space.
constexpr unsigned MaxUnrolledTrips = 32;
/// Limits on code size, in the instructions of sizeOf.
constexpr double MaxUnrolledSize = 1024;
constexpr double MaxJammedSize = 2400;
/// A body this short waits for memory, so a thread overlaps several.
constexpr double LightSize = 64;
/// The iterations that a coarse thread takes along one dimension.
constexpr unsigned Neighbours = 4;

struct GpuSurvey : Survey {
  GpuSurvey(Kernel &K, const GpuTarget &Gpu) : Survey(K), Gpu(Gpu) {}

  /// The threads that the device can hold at once.
  uint64_t resident() const {
    return uint64_t(K.Limits.ComputeUnits) * GroupsPerUnit * PreferredGroupSize;
  }
  /// The group memory that is not needed for reductions or records.
  uint64_t spareMemory(const Plan &P) const;

  unsigned largestGroup(unsigned Wanted) const;
  /// With few iterations, smaller groups reach more of the compute units.
  unsigned fittingGroup(const Plan &P, unsigned Wanted) const;
  /// Gives a row of threads to the fastest dimension and the rest to the next
  /// ones. What short dimensions cannot use lengthens the row.
  void shapeGroup(Plan &P, unsigned Threads, unsigned Row) const;

  // Each gives a plan that keeps the kernel's meaning, or refuses.
  /// A thread has at most \p Side results along each of two dimensions.
  Candidate draftTile(unsigned Side) const;
  Candidate draftTranspose() const;
  Candidate draftRecords() const;
  Candidate draftCoarse() const;
  Candidate draftPlain() const;
  // These add several, or a refusal.
  void draftClusters(std::vector<Candidate> &Into) const;
  void draftCoarseVariations(std::vector<Candidate> &Into) const;
  /// Adds bins for the small arrays that many iterations update.
  void addBins(Plan &P) const;

  /// Remembers canSpread, which compares every pair of accesses.
  bool isSpreadable(const InnerLoop &Loop) const;
  /// Whether a cluster can share the trips of a loop and keep their order.
  bool isSpreadableInOrder(const InnerLoop &Loop) const;
  /// Whether a loop is more contiguous than the space, or needed to fill the
  /// device.
  bool shouldSpread(const InnerLoop &Loop) const;
  /// The share of their loads that a thread's neighbours do not have in common.
  double loadsLeft(const Plan &P) const;

  const GpuTarget &Gpu;
  mutable llvm::DenseMap<const llvm::Loop *, bool> Spreadable, InOrder;
  mutable std::map<std::pair<unsigned, unsigned>, double> Saved;
};

} // namespace gfx
