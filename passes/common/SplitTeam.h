// Lets a few workers, or one, run all the threads of a team. The code is cut at
// its barriers, and each piece becomes a loop over threads:
//
//   x = a[t];                    for (t = 0; t < n; ++t)
//   tile[t] = x;                   tile[t] = xs[t] = a[t];
//   barrier();            ==>    for (t = 0; t < n; ++t)
//   a[t] = x + tile[0];            a[t] = xs[t] + tile[0];
//
// If threads may part ways around a barrier, each instead remembers where it
// has stopped, and one loop resumes them in rounds. That cannot hang.
#pragma once

#include "passes/common/Team.h"

namespace gfx {

/// Who runs the threads: worker W takes W, W + Count, and so on. There are no
/// more workers than threads.
class TeamWorkers {
public:
  explicit TeamWorkers(unsigned Count = 1) : Count(Count) {}
  virtual ~TeamWorkers() = default;

  /// This worker's number, as an i64.
  virtual llvm::Value *number(llvm::IRBuilder<> &B) const {
    return B.getInt64(0);
  }
  /// Waits for the others, and makes their writes visible.
  virtual void wait(llvm::IRBuilder<> & /*B*/) const {}
  /// Waits, and gives the greatest \p Rank of all workers: an i32 up to 2.
  virtual llvm::Value *greatest(llvm::IRBuilder<> & /*B*/,
                                llvm::Value *Rank) const {
    return Rank;
  }

  const unsigned Count;
};

/// Whether all threads are proved to reach the same barriers in the same order.
bool hasUniformBarriers(llvm::Function &F);

/// Has \p F, which is one thread of \p Size, run a worker's share of them. Only
/// calls of Size and Share remain. Returns the arrays that hold a value for
/// each thread, which are in the entry block.
llvm::SmallVector<llvm::AllocaInst *>
splitTeam(llvm::Function &F, llvm::Value *Size, const TeamWorkers &Workers);

} // namespace gfx
