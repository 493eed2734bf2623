// The private copy of a loop that becomes its kernel.
//
// The host version keeps the user's code as it is. Everything that we need to
// know about a loop is learnt from this copy, which our own fixed pipeline has
// inlined and simplified, so the result does not depend on the -O level.
#pragma once

#include "gfx/abi.h"
#include "passes/loops/ForCall.h"

namespace gfx {

/// The most instructions that inlining may add to one loop.
inline constexpr unsigned MaxInlinedInstructions = 200'000;
/// On a clone that has reached that limit.
inline constexpr llvm::StringLiteral TooLargeAttribute = "gfx-too-large";

/// On a call that stays because its callee is already being inlined.
inline constexpr llvm::StringLiteral RecursiveAttribute = "gfx-recursive";

/// A function of one iteration: GFX_MAX_RANK indices, as many trip counts, and
/// the loop's captures.
class Clone {
  std::optional<ForCall> Loop;
  llvm::Function *F;
  llvm::SmallVector<llvm::Function *> Nest;
  unsigned Inlined = 0;
  bool OnDevice;
  bool IsTeam = false;

  bool mayHaveEndings() const;
  /// Without \p AndFatal, calls that do not return stay.
  bool inlineCalls(bool AndFatal);
  bool replaceCalls();

public:
  /// With \p OnDevice, callees are as __GFX__ makes them.
  explicit Clone(ForCall Loop, bool OnDevice = false);
  /// The device's copy of a whole function. It has no loop or indices.
  explicit Clone(llvm::Function &Whole);
  /// A copy to experiment on.
  explicit Clone(const Clone &Other);
  ~Clone();

  const ForCall &loop() const { return *Loop; }
  llvm::Function &function() const { return *F; }

  /// The iterations of the loops that form the space, outermost first.
  llvm::ArrayRef<llvm::Function *> nest() const { return Nest; }
  unsigned rank() const { return Nest.size(); }

  llvm::Argument *index(unsigned D) const { return F->getArg(D); }
  llvm::Argument *count(unsigned D) const {
    return F->getArg(GFX_MAX_RANK + D);
  }
  static bool isIndex(const llvm::Argument &Arg) {
    return Arg.getArgNo() < GFX_MAX_RANK;
  }
  static constexpr unsigned FirstCapture = 2 * GFX_MAX_RANK;

  /// Whether a team of threads runs each iteration.
  bool isTeam() const { return IsTeam; }
  /// The number of one of those, which stands like one more index.
  llvm::Argument *thread() const { return index(rank()); }
  /// How many there are, an invariant.
  llvm::Value *teamSize() const;
  void makeTeam(llvm::Value *Size);

  /// What the launch passes for \p V if that is a capture, and otherwise V.
  llvm::Value *outside(llvm::Value *V) const;

  /// Makes the inner loop \p Inner a new dimension of the space.
  void absorb(ForCall Inner);

  /// Inlines what it can and promotes local variables. Every access to memory
  /// outside the iteration is still there afterwards.
  void flatten();

  /// The full pipeline. It neither unrolls, vectorises nor recognises idioms.
  void simplify();
};

} // namespace gfx
