// What a plan asks of each part of a GPU. The score turns that into a time.
#pragma once

#include "jit/plan/GpuSurvey.h"

namespace gfx {

/// The instructions that a GPU issues for \p Blocks as they stand in the code.
double issuesOf(llvm::ArrayRef<llvm::BasicBlock *> Blocks);

/// Surveys a body once, for all of its plans.
class DemandModel {
public:
  explicit DemandModel(const GpuSurvey &S);

  Demand of(const Plan &P) const;

private:
  /// The accesses to one array, in one loop, that move together.
  struct Stream {
    llvm::Instruction *First;
    const llvm::Value *Array;
    const llvm::Loop *Around;
    unsigned Size;
    bool Writes;
    /// In bytes: by dimension, and then for each of Loops.
    llvm::SmallVector<double> Strides;
    /// How often each member runs, for each trip of the loop.
    double Count = 0;
    std::set<int64_t> Offsets = {};
  };
  struct Layout;

  void addAccess(llvm::Instruction &I, llvm::MutableArrayRef<Strides> Along);
  double tripsOf(const llvm::Loop *L) const;
  double roundsOf(const llvm::Loop *L, const Layout &Now) const;
  double threadsAtOnce(const Layout &Now) const;
  void addWork(const Layout &Now, Demand &Each) const;
  void addCombining(const Layout &Now, Demand &Each) const;
  void addStream(const Stream &Used, const Layout &Now, Demand &Each) const;
  double memoryBytes(const Layout &Now) const;

  const GpuSurvey &S;
  llvm::SmallVector<InnerLoop> Loops;
  llvm::SmallVector<llvm::LoadInst *> Loads;
  /// By dimension; guessed where they are not known.
  llvm::SmallVector<double> Counts;
  double Iterations = 1;
  std::vector<Stream> Streams;
};

/// Gives each legal plan its speed, in hundredths of the last and plain one's.
void scorePlans(llvm::MutableArrayRef<Candidate> All, const GpuSurvey &S);

} // namespace gfx
