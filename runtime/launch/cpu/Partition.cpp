// The boxes depend on nothing but the launch and the number of threads, so that
// a reduction adds in the same order on every run.
#include "runtime/launch/cpu/Partition.h"

#include "runtime/support/Arithmetic.h"

namespace gfx {
namespace {

/// Instructions that outweigh handing a box to another thread.
constexpr uint64_t LeastWorkInBox = 1 << 15;
/// Spare boxes even out iterations of unequal cost.
constexpr uint64_t BoxesPerThread = 16;
/// More copies than threads are made only within this much memory.
constexpr uint64_t CopyBudget = 1 << 24;

} // namespace

uint64_t chooseBoxCount(uint64_t Work, unsigned Threads,
                        uint64_t VariableBytes) {
  if (Threads == 1)
    return 1;
  uint64_t Affordable =
      std::max<uint64_t>(Threads, CopyBudget / (VariableBytes + 1));
  uint64_t Boxes = std::min({Work / (LeastWorkInBox + VariableBytes),
                             Threads * BoxesPerThread, Affordable});
  return Boxes > Threads ? Boxes - Boxes % Threads
                         : std::max<uint64_t>(Boxes, 1);
}

Partition::Partition(std::span<const uint64_t> Counts, const Point &Units,
                     uint64_t Wanted)
    : Counts(Counts), Units(Units) {
  for (size_t D = 0; D < Counts.size(); ++D) {
    Pieces[D] = std::min(divideRoundingUp(Counts[D], Units[D]),
                         std::max<uint64_t>(Wanted / Size, 1));
    Size *= Pieces[D];
  }
}

Box Partition::operator[](size_t Index) const {
  Box Result = {};
  for (size_t D = Counts.size(); D-- > 0;) {
    __uint128_t Steps = divideRoundingUp(Counts[D], Units[D]);
    auto Edge = [&](uint64_t Piece) -> uint64_t {
      return std::min<__uint128_t>(Steps * Piece / Pieces[D] * Units[D],
                                   Counts[D]);
    };
    Result.Begin[D] = Edge(Index % Pieces[D]);
    Result.End[D] = Edge(Index % Pieces[D] + 1);
    Index /= Pieces[D];
  }
  return Result;
}

} // namespace gfx
