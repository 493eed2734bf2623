// Writes an address as a sum of multiples of the indices, whatever casts and
// shifts spell it. That shows the stride of an access.
//
//   in[(i + 1) * 4000 + j - 1]   is   in + 16000 * i + 4 * j + 15996
//
// Scalar evolution stops at a cast unless it can rule out overflow. Here the
// sum only has to be right modulo 2^32, since --near bounds the true offset.
#pragma once

#include "jit/kernel/Kernel.h"
#include "llvm/ADT/MapVector.h"

namespace gfx {

/// Constant plus each term times its factor, modulo 2^Bits.
struct Linear {
  llvm::SmallMapVector<llvm::Value *, int64_t, 4> Terms;
  int64_t Constant = 0;
  unsigned Bits = 64;

  static Linear of(llvm::Value *V);

  int64_t factorOf(llvm::Value *V) const { return Terms.lookup(V); }
  void add(const Linear &Other, int64_t Times = 1);
  bool hasSameTerms(const Linear &Other) const;
};

/// A load or a store at a linear distance from a parameter or a global.
struct Access {
  llvm::Instruction *I;
  llvm::Value *Root;
  Linear Offset;
  unsigned Size;
  /// The parameter that Root is, if it is one.
  std::optional<unsigned> Param;

  /// Fails for volatile and atomic accesses, for those to a local unless
  /// \p OrLocal, and for those whose offset is not known exactly.
  static std::optional<Access> of(llvm::Instruction &I, const Kernel &K,
                                  bool OrLocal = false);

  bool isStore() const { return llvm::isa<llvm::StoreInst>(I); }
  /// Whether nothing in the launch writes what it reads.
  bool isInvariant() const {
    return I->hasMetadata(llvm::LLVMContext::MD_invariant_load);
  }
  /// What can be added to a near offset after the rest is widened. More could
  /// carry the rest out of 32 bits.
  int64_t outerConstant() const {
    constexpr int64_t Most = (int64_t(1) << 31) - GFX_NEAR_BYTES;
    int64_t Constant = Offset.Constant;
    return Constant > -Most && Constant < Most ? Constant : 0;
  }
  /// Bytes between the addresses of neighbours along a dimension.
  int64_t strideAlong(const Kernel &K, unsigned Dim) const {
    return Offset.factorOf(K.Body->getArg(Dim));
  }
  /// A power of two that divides the address without its constant, and without
  /// the term \p Except.
  uint64_t baseAlignment(const Kernel &K, llvm::Value *Except = nullptr) const;
};

/// Every access of \p F that has a linear address.
std::vector<Access> linearAccesses(llvm::Function &F, const Kernel &K);

/// The one pointer that \p Pointer is a chain of offsets from, and that sum.
std::pair<llvm::Value *, Linear> splitPointer(llvm::Value *Pointer,
                                              const llvm::DataLayout &Layout);

} // namespace gfx
