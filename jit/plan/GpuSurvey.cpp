// Fits groups, and the bins in their memory, to the device and to the space.
//
// A group has up to PreferredGroupSize threads. It has twice that for a lone
// array of integer accumulators, and more to hold one larger cluster.
#include "jit/plan/GpuSurvey.h"
#include "jit/analysis/Dependence.h"

using namespace llvm;

namespace gfx {

constexpr uint64_t MaxBinBytes = 32768;

uint64_t GpuSurvey::spareMemory(const Plan &P) const {
  uint64_t Taken =
      K.Reductions.empty() ? 0 : PreferredGroupSize * sizeof(uint64_t);
  for (unsigned Param : P.RecordParams)
    Taken += findRecords(Param, K, Flow)->bytes(P.groupSize());
  return K.Limits.LocalMemory - std::min<uint64_t>(Taken, K.Limits.LocalMemory);
}

bool GpuSurvey::isSpreadable(const InnerLoop &Loop) const {
  auto [Entry, IsNew] = Spreadable.try_emplace(Loop.L);
  if (IsNew)
    Entry->second = canSpread(Loop, K, Flow);
  return Entry->second;
}

bool GpuSurvey::isSpreadableInOrder(const InnerLoop &Loop) const {
  auto [Entry, IsNew] = InOrder.try_emplace(Loop.L);
  if (IsNew)
    Entry->second = Gpu.subGroupSize() > 1 && Recurrence::find(Loop, Flow) &&
                    hasIndependentMemory(Loop, K, Flow);
  return Entry->second;
}

bool GpuSurvey::shouldSpread(const InnerLoop &Loop) const {
  uint64_t Trips = Loop.constantTrips().value_or(0);
  bool IsShort = Trips ? Trips < 2 * RowThreads : Varies.of(Loop.trips());
  if ((IsShort && Gpu.subGroupSize() == 1) ||
      !(isSpreadable(Loop) || isSpreadableInOrder(Loop)))
    return false;
  auto Along = [&](Value *Index) {
    return trafficAlong(*Index, Loop.L->getBlocks(), Flow);
  };
  bool FillsDevice = !K.iterations() || iterations() >= resident() / 8;
  return Along(Loop.Index) < Along(K.Body->getArg(Fast)) ||
         (!FillsDevice && Trips >= 8 * RowThreads);
}

double GpuSurvey::loadsLeft(const Plan &P) const {
  double Left = 1;
  for (unsigned Dim : seq(K.Rank)) {
    auto [Entry, IsNew] = Saved.try_emplace({Dim, P.Dims[Dim].Run});
    if (IsNew && P.Dims[Dim].Run > 1)
      Entry->second = loadsSavedAlong(K, Dim, P.Dims[Dim].Run, Flow);
    Left *= 1 - Entry->second;
  }
  return Left;
}

unsigned GpuSurvey::largestGroup(unsigned Wanted) const {
  unsigned Size = std::min(Wanted, K.Limits.MaxGroupSize);
  if (!K.Reductions.empty())
    Size = std::min<unsigned>(Size, K.Limits.LocalMemory / sizeof(uint64_t));
  return bit_floor(Size);
}

unsigned GpuSurvey::fittingGroup(const Plan &P, unsigned Wanted) const {
  uint64_t Share = iterations() * P.ClusterSize / K.Limits.ComputeUnits;
  return largestGroup(K.iterations()
                          ? std::clamp<uint64_t>(Share, 2 * RowThreads, Wanted)
                          : Wanted);
}

void GpuSurvey::shapeGroup(Plan &P, unsigned Threads, unsigned Row) const {
  auto Grow = [&](unsigned Dim, uint64_t Limit) {
    Spacing &Along = P.Dims[Dim];
    uint64_t Count = K.Known.count(Dim).value_or(UINT64_MAX);
    for (; Threads > 1 && Along.Threads < Limit && Along.tile() < Count;
         Threads /= 2)
      Along.Threads *= 2;
  };
  Grow(Fast, Row);
  for (unsigned Dim : drop_begin(P.Order))
    Grow(Dim, UINT32_MAX);
  Grow(Fast, UINT32_MAX);
}

void GpuSurvey::addBins(Plan &P) const {
  if (P.ClusterSize > 1 || !P.StagedLoads.empty())
    return;
  uint64_t Room = std::min<uint64_t>(spareMemory(P), MaxBinBytes);
  for (unsigned Param = 0; Param < K.paramCount(); ++Param) {
    std::optional<Bins> Array = findBins(Param, K);
    // Each group must have enough work to pay for clearing and adding them.
    uint64_t PerGroup = iterations() / (K.Limits.ComputeUnits * GroupsPerUnit);
    if (!Array || Array->Kind.Count == 0 || Array->Kind.bytes() > Room ||
        Array->Kind.Count * 2 > PerGroup)
      continue;
    Array->Copies = bit_floor(std::clamp<uint64_t>(
        std::min(Room / Array->Kind.bytes(), PerGroup / 8 / Array->Kind.Count),
        1, RowThreads));
    Room -= Array->Kind.bytes() * Array->Copies;
    P.BinParams.push_back({Param, Array->Copies});
    // The host adds up every group's partials, so groups are few and large.
    while (Array->IsPartial && K.Rank == 1 && P.RecordParams.empty() &&
           K.Reductions.size() == 1 &&
           P.groupSize() < largestGroup(2 * PreferredGroupSize))
      P.Dims[Fast].Threads *= 2;
  }
}

} // namespace gfx
