// Writes an integer or an address of a clone as a sum of products, so that two
// can be compared.
//
//   &a[(i - 1) * n + j]   ==>   a + 4*i*n - 4*n + 4*j
//
// Unlike a Form, it is compared at compile time. It holds on the first trip of
// each inner loop, provided that nothing of 32 bits or more wraps round.
#pragma once

#include "passes/clone/Invariants.h"
#include "llvm/Analysis/LoopInfo.h"
#include <map>
#include <optional>
#include <vector>

namespace gfx {

struct Polynomial {
  /// From each sorted product of values to its factor, which is never zero.
  std::map<std::vector<llvm::Value *>, uint64_t> Terms;

  static Polynomial number(uint64_t N);
  static Polynomial symbol(llvm::Value *V) { return {{{{V}, 1}}}; }

  bool operator==(const Polynomial &) const = default;
  bool isZero() const { return Terms.empty(); }
  std::optional<int64_t> asNumber() const;

  Polynomial plus(const Polynomial &Other, int64_t Times = 1) const;
  Polynomial times(const Polynomial &Other) const;
  /// What it grows by when \p Symbol grows by one, if that is linear.
  Polynomial slope(llvm::Value *Symbol) const;
};

/// Its symbols are invariants, indices, and quotients of an index by a number.
/// A product holds no more than one that is not an invariant.
class Polynomials {
public:
  /// With \p Lenient, whatever else a sum holds is a symbol too.
  Polynomials(const Invariants &Invariant, const llvm::LoopInfo &Loops,
              bool Lenient = false)
      : Invariant(Invariant), Loops(Loops), Lenient(Lenient) {}

  std::optional<Polynomial> of(llvm::Value *V, unsigned Depth = 0);

  /// The symbols of \p P that differ between iterations.
  llvm::SmallVector<llvm::Value *> variablesOf(const Polynomial &P) const;
  /// The index of which some two neighbours give the same \p Symbol, or null.
  llvm::Value *dividedIndex(llvm::Value *Symbol) const;

private:
  struct Quotient {
    llvm::Value *Symbol;
    llvm::Value *Index;
    Polynomial Dividend;
    uint64_t Divisor;
  };

  std::optional<Polynomial> compute(llvm::Instruction &I, unsigned Depth);
  std::optional<Polynomial> address(llvm::GEPOperator &Step, unsigned Depth);
  std::optional<Polynomial> combine(llvm::BinaryOperator &I, unsigned Depth);
  std::optional<Polynomial>
  divide(llvm::Instruction &I, const Polynomial &Dividend, uint64_t Divisor);

  const Invariants &Invariant;
  const llvm::LoopInfo &Loops;
  bool Lenient;
  std::map<llvm::Value *, std::optional<Polynomial>> Known;
  std::vector<Quotient> Quotients;
};

} // namespace gfx
