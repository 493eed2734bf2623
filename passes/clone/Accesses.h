// Lists the loads and stores of a clone, with the pointers that each may go
// through. Most other analyses start from this list.
#pragma once

#include "passes/clone/Invariants.h"
#include <optional>

namespace gfx {

/// Bytes at a constant distance from an invariant address.
struct Location {
  llvm::Value *Base;
  int64_t Offset;
  int64_t Size;

  bool operator==(const Location &) const = default;
  bool overlaps(const Location &Other) const {
    return Base == Other.Base && Offset < Other.Offset + Other.Size &&
           Other.Offset < Offset + Size;
  }
  static Location at(llvm::Value *Pointer, int64_t Size,
                     const llvm::DataLayout &Layout);
};

/// One side of a load, a store, an atomic operation or a memory intrinsic.
struct Access {
  llvm::Instruction *I;
  llvm::Value *Pointer;
  llvm::Value *Size;
  bool Reads;
  bool Writes;
  llvm::SmallVector<llvm::Value *, 1> Roots;
  /// Present if every iteration touches the same bytes.
  std::optional<Location> Fixed;
};

llvm::SmallVector<Access, 0> findAccesses(llvm::Function &F,
                                          const Invariants &Invariant);

/// The pointers from which \p Pointer may be derived. Each is a local variable,
/// an invariant, or something that the iteration has loaded or computed.
llvm::SmallVector<llvm::Value *, 1> findRoots(llvm::Value *Pointer,
                                              const Invariants &Invariant);

/// Whether \p I is a load or a store that is neither atomic nor volatile.
bool isPlain(const llvm::Instruction &I);

/// \p Pointer without its subscripts and member selections.
llvm::Value *stripSteps(llvm::Value *Pointer);

/// Whether the two are computed in the same way from the same values. With
/// \p AndLoads they may load, though memory may have changed in between.
bool isSameExpression(llvm::Value *A, llvm::Value *B, bool AndLoads = true,
                      unsigned Depth = 0);

/// Whether \p Write changes bytes that it, or one of \p Others, also reads.
bool isUpdate(const Access &Write, llvm::ArrayRef<Access> Others);

/// Whether \p Root is a constant that travels inside the kernel.
bool isEmbedded(const llvm::Value *Root);

/// Whether the memory at \p Root belongs to the iteration or to the kernel.
bool isLocal(const llvm::Value *Root);

/// Whether \p I calls code whose accesses findAccesses cannot list.
bool isOpaqueCall(llvm::Instruction &I);

} // namespace gfx
