// Builds the function that fills in a launch's frame.
//
// See GfxRegion::Prepare. Each fact that the analysis of a clone finds is added
// as soon as it is found, while the Values that express it still exist.
#pragma once

#include "passes/clone/Clone.h"
#include "passes/clone/Invariants.h"

namespace gfx {

/// The fields of a GfxArg, as i64 values. Spans are relative to the pointer.
struct ArgFields {
  struct Span {
    llvm::Value *Begin = nullptr;
    llvm::Value *End = nullptr;
  };
  llvm::Value *Flags = nullptr;
  Span Read, Written;
};

class PrepareBuilder {
  llvm::Function &F;
  llvm::IRBuilder<> B;
  llvm::Value *Frame;
  llvm::Function *Witness = nullptr;
  llvm::SmallVector<llvm::Value *> Arguments;
  llvm::SmallVector<llvm::WeakVH> Keepers;
  unsigned Rank = 1, VariableCount = 0, ArgCount = 0;

  void store(llvm::Value *V, llvm::Value *Base, size_t Offset);
  llvm::Value *element(size_t ArrayOffset, size_t ElementOffset);
  llvm::Value *toBits(llvm::Value *V);
  void offerWitness();
  void tell(llvm::StringRef Callee, llvm::SmallVector<llvm::Value *> Operands);

public:
  explicit PrepareBuilder(const ForCall &Loop);

  llvm::IRBuilderBase &builder() { return B; }

  /// Computes a clone's invariants here. It is valid until the clone changes.
  Evaluator evaluator(Invariants &Invariant) {
    return {Invariant, B, Arguments};
  }

  /// The first and the last index of a dimension that spans are to cover.
  std::pair<llvm::Value *, llvm::Value *> indices(unsigned D);

  /// The operands of these are values of this function.
  void addDimension(llvm::Value *Count);
  void addVariable(GfxOp Op, GfxType Type, llvm::Value *Address,
                   llvm::Value *Size);
  void addArg(llvm::Value *V, const ArgFields &Fields);
  void addSeed(GfxSeedRule Rule, GfxType Type, llvm::Value *Address,
               llvm::Value *Size);
  void addConflict(llvm::Value *Condition, const llvm::Twine &Reason);
  /// Has the launch make this peek, even if nothing comes to use its value.
  void keep(llvm::Value *Peek);
  void setWitness(llvm::Function *New) { Witness = New; }
  void setCost(llvm::Value *Cost);

  llvm::Function &finish();
};

/// Loads the captures of \p Loop from the block that its launch packs.
llvm::SmallVector<llvm::Value *>
loadCaptures(llvm::IRBuilderBase &B, const ForCall &Loop, llvm::Value *Block);

/// Each capture has a slot of this many bytes.
inline constexpr unsigned CaptureSlotSize = 8;

} // namespace gfx
