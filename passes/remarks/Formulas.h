// Writes a count or a span as a formula in the source's own names, for remarks.
//
//   select (n > 1), (4 * (n - 1)), 0   ==>   4*n - 4
//
// Prepare guards against empty loops and overflow, which a reader does not want
// to see. So each variable is given a sample value, the samples decide every
// choice, and the formula is that of the path they take. It is for people only.
#pragma once

#include "passes/loops/ForCall.h"
#include "passes/variables/Polynomial.h"

namespace gfx {

/// Starts the symbol of an address, which means nothing to a reader.
inline constexpr char AddressMark = '&';

/// One imagined launch.
class Formulas {
public:
  /// Trials differ in the size and the order of their samples.
  static constexpr unsigned TrialCount = 12;

  Formulas(const ForCall &Loop, llvm::Function &Prepare, unsigned Trial)
      : Loop(Loop), Prepare(Prepare), Trial(Trial) {}

  struct Result {
    /// Null if it depends on something that has no name.
    llvm::Constant *Sample = nullptr;
    std::optional<Polynomial> Formula;

    std::optional<int64_t> number() const;
  };

  /// \p V belongs to Prepare, or to the function around the loop.
  Result of(llvm::Value *V);
  /// The outermost trip count. If it has no formula, it is the symbol N.
  Result count();

private:
  Result compute(llvm::Instruction &I);
  Result load(llvm::LoadInst &Load);
  Result choose(llvm::PHINode &Phi);
  Result address(llvm::Value *Pointer, llvm::Type *T);
  Result fold(llvm::Instruction &I);
  Result variable(const std::string &Name, llvm::Type *T) const;

  const ForCall &Loop;
  llvm::Function &Prepare;
  unsigned Trial;
  unsigned Depth = 0;
  llvm::DenseMap<llvm::Value *, Result> Known;
  /// Numbers the pointers that addresses start from.
  llvm::DenseMap<llvm::Value *, size_t> Roots;
};

/// As C would have it: "m*n - 2".
std::string spell(const Polynomial &Formula);

/// Rounds down, if \p Divisor divides the factor of every symbol.
std::optional<Polynomial> divideDown(Polynomial Formula, int64_t Divisor);

} // namespace gfx
