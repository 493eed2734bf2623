// Writes the statement that a construct governs, which starts the input. A loop
// becomes one that counts from 0, with markers for its variables.
#pragma once

#include "passes/frontend/construct/Context.h"
#include "passes/frontend/construct/Order.h"
#include "passes/frontend/reader/LoopHeader.h"

namespace gfx {

/// Whether the control variable of \p C's own loop is declared before that, and
/// is left with its last value.
bool keepsControl(const Construct &C, const LoopHeader &Header);

class LoopWriter : Context {
public:
  /// \p Found is null if nothing is known about the private variables.
  LoopWriter(const Context &Shared, Construct C, const Findings *Found,
             const Order &How, bool Offload)
      : Context(Shared), C(std::move(C)), Found(Found), How(How),
        Offload(Offload) {}

  /// Without a \p Header, the statement is not a loop of the construct's.
  void write(const LoopHeader *Header);

private:
  void writeLevel(const LoopHeader &Header);
  void writeSimd(const LoopHeader *Header);
  void writeBody();
  void writeLastValues(CodeBuilder Code, llvm::StringRef Template) const;
  void openOnce(CodeBuilder Code);
  std::string openThread(const CodeBuilder &Code);

  Construct C;
  const Findings *Found;
  const Order &How;
  bool Offload;
  /// The control variables of the levels so far.
  llvm::SmallVector<llvm::StringRef> Controls;
};

} // namespace gfx
