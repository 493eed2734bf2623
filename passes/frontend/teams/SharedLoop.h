// Writes a loop whose iterations are dealt out to teams and threads that exist
// already:
//
//   for (k = team * size + me; k < count; k += teams * size)
//
// A rectangular nest is one such loop, whose counter holds the others' digits.
#pragma once

#include "passes/frontend/construct/Context.h"
#include "passes/frontend/reader/LoopHeader.h"

namespace gfx {

class SharedLoop : Context {
public:
  /// Takes from the input the header of \p C's loop, and those that it joins.
  SharedLoop(const Context &Shared, const Construct &C,
             const LoopHeader &First);

  /// The control variables that are declared before the nest.
  llvm::SmallVector<Private> outerControls() const;

  /// Declares @total, the number of iterations, for code outside the loop.
  void count(CodeBuilder Code) const;

  /// Writes the loop for thread @me of @size, and for team @group of @groups.
  /// It sets @final in the thread that runs the last iteration.
  void write(llvm::function_ref<void()> WriteBody) const;

private:
  void countLevel(CodeBuilder Code, size_t Level) const;
  std::string openSchedule(CodeBuilder Code) const;
  void writeLevel(size_t Level, llvm::function_ref<void()> WriteBody) const;

  const Construct &C;
  llvm::SmallVector<LoopHeader> Headers;
  llvm::SmallVector<SourceLocation> Places;
  /// The levels whose bounds use no outer control variable. Others run in
  /// order.
  size_t Joined = 1;
};

} // namespace gfx
