// Bounds a form, which gives the first and the last byte of an access.
//
// Each atom lies between forms of earlier atoms. Replacing the last atom of a
// form with the bound that its factor's sign calls for, until none is left,
// gives the form's extreme. So a triangle is bounded as a triangle.
#pragma once

#include "passes/footprint/Form.h"

namespace gfx {

/// From Least to Most, inclusive, as i64 values of Prepare.
struct Range {
  llvm::Value *Least;
  llvm::Value *Most;
};

struct Atom {
  /// Always holds.
  Range Limits;
  /// Further bounds, each where it is valid.
  llvm::SmallVector<Form, 1> Lower, Upper;
  /// A counter takes every value between its bounds; anything else may not.
  bool Counts = false;
};

/// An end of a range.
struct Extreme {
  llvm::Value *Number;
  /// An i1: whether it could be computed.
  llvm::Value *Valid;
  /// An i1: whether it owes nothing to an atom that may be just anything.
  llvm::Value *Tame;
};

class Atoms {
public:
  explicit Atoms(Arithmetic &B) : B(B) {}

  Form add(Atom New);
  Atom &operator[](unsigned Number) { return All[Number]; }
  const Atom &operator[](unsigned Number) const { return All[Number]; }
  unsigned size() const { return All.size(); }

  Extreme least(const Form &F) const { return extreme(F, false, 0); }
  Extreme most(const Form &F) const { return extreme(F, true, 0); }

  /// Whether \p F takes both of its extremes, provided that no atom is empty.
  bool isTight(const Form &F) const;

private:
  Extreme extreme(Form F, bool Up, unsigned Forks) const;

  Arithmetic &B;
  std::vector<Atom> All;
};

} // namespace gfx
