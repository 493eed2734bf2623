// Tells the user what became of a loop.
//
//   cilk_for (i = 1; i < n; ++i)    offloaded a loop of rank 1 over n - 1 ...
//     sum += a[i];                  'a' (in): reads a[1:n - 1]
//                                   'sum' is reduced with +
//
// -fsave-optimization-record shows the name and the arguments of each remark.
// These are all that the passes make, here and elsewhere:
//
//   -Rpass         Offloaded, Parallelised   Rank, a Count for each dimension
//                  Array                     Array, Direction, Read, Written,
//                                            Span
//                  Reduction, Private        Variable, Operator
//                  Resident                  an Array for each
//                  SlowArithmetic
//   -Rpass-missed  OnHost, InLibrary         Reason
//                  NoExtent                  Array
//                  NotResident               Barrier
#pragma once

#include "passes/footprint/Footprints.h"
#include "passes/remarks/Formulas.h"
#include "passes/variables/Variables.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace gfx {

/// Gathers facts as the analysis finds them, if anybody wants remarks.
class LoopRemarks {
public:
  LoopRemarks(const ForCall &Loop, llvm::Function &Prepare);

  /// \p Count is a value of Prepare.
  void addDimension(llvm::Value *Count) { InnerCounts.push_back(Count); }
  /// \p Clone must be flattened, so that its addresses still have their types.
  void addVariables(llvm::Function &Clone, llvm::ArrayRef<Variable> Variables);
  void addArray(const Parameter &P, const Footprint &Reached);

  /// For a loop that runs in parallel. Prepare must not be finished yet.
  void emit(bool Offloaded);

private:
  /// The text that \p Describe gives in every trial where it gives any. Empty
  /// if they disagree.
  std::string
  agreed(llvm::function_ref<std::optional<std::string>(Formulas &)> Describe);
  std::string describeSpan(llvm::Value *Pointer, llvm::Value *Flags,
                           ArgFields::Span Bytes);
  bool alwaysHas(llvm::Value *Flags, GfxArgFlags Flag, bool Wanted);

  const ForCall &Loop;
  llvm::Function &Prepare;
  /// Empty unless remarks are wanted.
  std::vector<Formulas> Trials;
  llvm::SmallVector<llvm::Value *> InnerCounts;
  /// By the array's name. 0 if its accesses disagree.
  llvm::StringMap<uint64_t> ElementSizes;
  llvm::SmallVector<std::string> ArrayNames;
  std::vector<llvm::OptimizationRemark> Details;
};

/// Warns, and remarks, that \p Loop does not run as its pragma asks.
void explainRefusal(const ForCall &Loop, llvm::StringRef Verdict,
                    const Problem &Why);

/// The arrays that remarks have named for the region of \p Launch.
llvm::SmallVector<llvm::StringRef> arraysOf(const llvm::CallBase &Launch);

/// Says the same as explainRefusal, but only as a remark.
void remarkOnRefusal(const ForCall &Loop, llvm::StringRef Verdict,
                     const Problem &Why);

} // namespace gfx
