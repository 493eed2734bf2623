// Lowers 'parallel', 'serial' and 'kernels'.
//
// OpenACC leaves the number of gangs to us. Each iteration of a launched loop
// is one, and so has its own scalars and privates, while the code between such
// loops runs once. A region with several launches is a data region around them.
#pragma once

#include "passes/frontend/construct/Lowering.h"
#include "passes/frontend/openacc/Pieces.h"

namespace gfx::openacc {

/// A construct for the current device, with the data and conditions of \p R.
Construct startData(const Region &R);

/// Makes a loop's control variable private, unless its header declares that.
void privatizeControl(Construct &Loop, const std::optional<LoopHeader> &Header);

class Compute : Context {
public:
  /// \p Whole includes what the data regions around it say.
  Compute(const Context &Shared, Lowering &Lower, Kind What, Region Whole)
      : Context(Shared), Lower(Lower), What(What), Whole(std::move(Whole)) {}

  /// \p Body has no faults in its directives, and outlives the call.
  void lower(TokenRange Body);

private:
  /// The variables that the statements around a piece have given to its gang.
  struct Scope {
    std::vector<Private> OfGang;
    std::vector<LoopVariable> Reductions;
  };

  void findReduced(const Piece &Part);
  Construct start(SourceLocation Loc) const;
  void launch(Construct C, TokenRange Statement, bool IsLoop);
  void launchWhole(TokenRange Body);
  void launchSerial(TokenRange Statement);
  Construct describeLoop(const Piece &Loop, const Scope &Around) const;
  void tryLoop(const Piece &Loop, const Scope &Around);

  void split(const Piece &Root, TokenRange Body);
  void write(const Piece &Part, Scope Around);
  void writeInOrder(const Piece &Part, Scope Around);
  void writeControl(const Piece &Part, const Scope &Around);
  TokenRange fetching(TokenRange Expression, bool IsTest);
  void warnOfLostSums(const Construct &C, const Findings &Found,
                      TokenRange Body);

  Lowering &Lower;
  Kind What;
  Region Whole;
  /// The variables that its outermost loops reduce, whose results last.
  std::set<std::string> Reduced;
  /// The region's own clauses have been dealt with, around the launches.
  bool IsSplit = false;
};

} // namespace gfx::openacc
