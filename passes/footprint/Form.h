// A form is a linear sum whose factors are known only at the launch.
//
// In a[i * n + j], the index is the form n * i + 1 * j + 0. Its factors and its
// constant are i64 values of the Prepare function. Its atoms are values of the
// clone that differ between iterations.
#pragma once

#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/IR/IRBuilder.h"
#include <map>

namespace gfx {

struct Form {
  /// By the atom's number.
  std::map<unsigned, llvm::Value *> Factors;
  llvm::Value *Constant;
  /// An i1: whether the form holds in this launch.
  llvm::Value *Valid;
};

/// Emits arithmetic into Prepare, and folds what it can as it goes.
class Arithmetic : public llvm::IRBuilder<llvm::InstSimplifyFolder> {
public:
  explicit Arithmetic(llvm::BasicBlock &Block);

  llvm::Value *number(int64_t N) { return getInt64(N); }
  llvm::Value *min(llvm::Value *A, llvm::Value *B);
  llvm::Value *max(llvm::Value *A, llvm::Value *B);
  llvm::Value *all(llvm::ArrayRef<llvm::Value *> Conditions);
  /// Rounds down. \p Divisor must be positive.
  llvm::Value *floorDivide(llvm::Value *Dividend, llvm::Value *Divisor);

  Form constant(llvm::Value *V) { return {{}, V, getTrue()}; }
  Form atom(unsigned Number) {
    return {{{Number, number(1)}}, number(0), getTrue()};
  }

  /// A + Times * B, modulo 2^64, as the program computes it.
  Form addWrapping(Form A, const Form &B, llvm::Value *Times);
  /// The same, but not valid if anything overflows.
  Form add(Form A, const Form &B, llvm::Value *Times);
  Form add(const Form &A, int64_t N) {
    return add(A, constant(number(N)), number(1));
  }

private:
  Form combine(Form A, const Form &B, llvm::Value *Times, bool Checked);
  llvm::Value *apply(llvm::Instruction::BinaryOps Op, llvm::Value *A,
                     llvm::Value *B, llvm::Value **Valid);
};

} // namespace gfx
