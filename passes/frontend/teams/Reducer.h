// Writes a reduction among teams or among threads as ordinary code, which works
// for any type and any declared operator.
//
// Threads combine their copies in a tree, through the team's memory. Each team
// leaves its copy in an array, and the host combines those in order.
#pragma once

#include "passes/frontend/construct/Context.h"

namespace gfx {

class Reducer {
public:
  /// Notes the original, and leaves a block open. No other reducer in scope may
  /// have this \p Number.
  Reducer(const Context &Shared, const LoopVariable &Variable, unsigned Number);

  /// Hides the original with a copy, and leaves a block open.
  void openCopy();

  /// Adds to the original the copies of the @size threads, of which this is
  /// number @me. With \p Locked, other teams may be doing the same.
  void combineThreads(bool Locked);

  // These use an array with room for each of @teams.
  void allocatePartials(bool Offload);
  void storePartial();
  void combinePartials();

private:
  void initialize();
  void combine(llvm::StringRef Into, llvm::StringRef Term);
  void forEachElement(llvm::StringRef Into, llvm::StringRef Term,
                      llvm::function_ref<void(const Declared *)> Write);

  const LoopVariable &Variable;
  llvm::SmallVector<const Declared *> Candidates;
  CodeBuilder Code;
};

} // namespace gfx
