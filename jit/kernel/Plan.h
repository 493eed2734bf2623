// A plan says how the iterations of a kernel are laid out over threads, and
// which of its data passes through group memory. It is plain data, which names
// loops and loads by their places in the body.
#pragma once

#include "gfx/abi.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace gfx {

/// The widest access that a thread makes.
constexpr unsigned VectorBytes = 16;

/// A group's tile along one dimension. The first three numbers are powers of
/// two. With 2 threads, a run of 4 and 2 repeats, its iterations go to the
/// threads like this: 0 0 0 0 1 1 1 1 0 0 0 0 1 1 1 1.
struct Spacing {
  unsigned Threads = 1;
  unsigned Run = 1;
  unsigned Repeats = 1;
  /// The first tile starts this far before index 0, so that runs are aligned.
  unsigned Lead = 0;

  unsigned perThread() const { return Run * Repeats; }
  unsigned tile() const { return Threads * perThread(); }
};

/// docs/internals/jit.md describes each.
enum class PlanKind {
  Team,
  Tile,
  Cluster,
  Transpose,
  Records,
  Coarse,
  Vector,
  Plain
};

struct Plan {
  /// How a cluster comes by what a loop carries: in any order, or in order as
  /// jit/gpu/SpreadInOrder.cpp describes.
  enum class Carry { Freely, Gathered, Relayed };
  struct SpreadLoop {
    unsigned Number; ///< In the order of innerLoops().
    unsigned Unroll; ///< 0 leaves that to LLVM.
    Carry How = Carry::Freely;
  };
  struct BinParam {
    unsigned Number, Copies;
  };

  PlanKind Kind = PlanKind::Plain;
  /// The dimensions, from the one that varies fastest to the slowest.
  llvm::SmallVector<unsigned, GFX_MAX_RANK> Order;
  /// By dimension.
  llvm::SmallVector<Spacing, GFX_MAX_RANK> Dims;
  /// Whether the last tile slides back to be whole, instead of being cut.
  bool Overlaps = false;

  /// The adjacent threads that run one iteration, and the inner loops whose
  /// trips they share. In a team's plan they are a whole group, of any size.
  unsigned ClusterSize = 1;
  llvm::SmallVector<SpreadLoop> SpreadLoops;
  /// Loads that go through group memory: all in one inner loop, of which the
  /// group holds Slice trips at a time, or all outside any.
  llvm::SmallVector<unsigned> StagedLoads;
  unsigned Slice = 1;
  /// Arrays that pass through group memory. A thread then has one iteration.
  llvm::SmallVector<unsigned> RecordParams;
  /// Arrays whose updates go to private bins first.
  llvm::SmallVector<BinParam> BinParams;
  /// Registers are to be rationed so that a compute unit holds this many
  /// groups.
  unsigned LeastResidentGroups = 1;

  unsigned groupSize() const {
    unsigned Size = ClusterSize;
    for (const Spacing &Along : Dims)
      Size *= Along.Threads;
    return Size;
  }
};

/// What a launch asks of one compute unit of a GPU.
struct Demand {
  // Of all its threads, which issue instructions a row at a time.
  double Issues = 0;
  double Lines = 0;   ///< Of the unit's own cache, or of group memory.
  double Sectors = 0; ///< Of the device's cache.
  double Bytes = 0;   ///< Of the device's memory.
  // Of those that must run one after another, since they do not all fit.
  double Chain = 0; ///< Instructions.
  double Waits = 0; ///< For memory.
  double Exchanges = 0, Barriers = 0;
  double Groups = 0;
};

/// A plan that has been considered.
struct Candidate {
  Plan What;
  /// The highest wins. There is none if the plan cannot be used.
  std::optional<int> Score = 0;
  /// Why it cannot be used, or would not pay.
  const char *Remark = nullptr;
  bool Chosen = false;
  /// It is not the usual plan of its kind.
  bool IsVariation = false;
  std::optional<Demand> Asks = {};
};

} // namespace gfx
