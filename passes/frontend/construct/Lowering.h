// The one lowering of every dialect. It replaces a construct and its statement
// with plain C or C++ that calls the markers of passes/loops/Marks.h.
#pragma once

#include "passes/frontend/construct/Context.h"
#include "passes/frontend/construct/Order.h"
#include "passes/frontend/reader/LoopHeader.h"

namespace gfx {

/// The first variable of the block that a data region governs.
constexpr llvm::StringLiteral DataRegion = "__gfx_data_region";

class Lowering : Context {
public:
  explicit Lowering(const Context &Shared) : Context(Shared) {}

  /// Lowers \p C, whose statement starts the input. \p Header is that of its
  /// loop, if it shares one out. \p Body is a copy of the statement, which a
  /// free construct can do without.
  void lower(const Construct &C, const LoopHeader *Header,
             TokenRange Body = {});
  /// Copies the next statement, a loop that has been lowered once already. No
  /// loop in it is offloaded unless it says so itself.
  void repeatLoop();
  /// Lowers a construct that only moves data or waits. See writeClauses.
  void lowerTransfer(const Construct &C, unsigned Step = 0);
  /// Maps data around the statements that \p Write writes.
  void lowerDataRegion(const Construct &C, llvm::function_ref<void()> Write);

  /// For a writer of its own, after evaluateClauses: does all that \p C asks
  /// beside its loop, which \p Write is to write.
  void surround(const Construct &C, TokenRange Body, const Order &How,
                llvm::function_ref<void()> Write);

  /// Null if an error has kept the survey from the region, or if this is the
  /// compiler that makes the survey.
  const Findings *findRegion(const Construct &C) const;
  /// A private variable in which an iteration may find what the thread's last
  /// one has left, or null. In a loop that cannot be repeated, only those with
  /// a first value count.
  const Private *findCarried(const Construct &C, TokenRange Body) const;

  bool isInTeam() const { return Depth != 0; }
  bool isInLoop() const { return InLoop; }

private:
  void writeMarkers(CodeBuilder Code, const Construct &C,
                    std::optional<unsigned> Step);
  void writeSeparate(const Construct &C, unsigned Step, unsigned Nesting = 0);
  void writeMapper(const Construct &C, const DataClause &Map,
                   const Declared &Mapper, unsigned Step, unsigned Nesting);
  CodeBuilder openTransfers(const Construct &C, unsigned Step);
  void writeVersion(Construct C, const LoopHeader *Header, TokenRange Body,
                    const Order &How);

  /// The constructs around the input that are not free, and what they leave.
  unsigned Depth = 0;
  Surroundings Around;
  /// The input is in the body of a parallel loop.
  bool InLoop = false;
};

} // namespace gfx
