// All that the shared stages know about the machine they compile for.
#pragma once

#include "jit/kernel/Kernel.h"
#include "passes/common/MathFunctions.h"
#include "llvm/Target/TargetMachine.h"

namespace gfx {

/// Both GPU targets number these address spaces alike.
constexpr unsigned GlobalSpace = 1;
constexpr unsigned GroupSpace = 3;

/// One step of the compilation, under the name that --ir-after takes.
struct Stage {
  const char *Name;
  std::function<llvm::Error(Kernel &)> Run;
};

class Target {
public:
  explicit Target(std::unique_ptr<llvm::TargetMachine> Machine)
      : Machine(std::move(Machine)) {}
  virtual ~Target() = default;

  /// The steps from the kernel as it was read to IR that write() accepts.
  virtual std::vector<Stage> stages() const = 0;
  /// Gives \p M this target's triple and data layout.
  virtual void adoptLayout(llvm::Module &M) const;
  virtual llvm::Expected<std::string> write(llvm::Module &M) const;

protected:
  virtual llvm::CodeGenFileType fileType() const {
    return llvm::CodeGenFileType::ObjectFile;
  }
  /// A target that overrides adoptLayout() and write() need not have one.
  llvm::TargetMachine &machine() const { return *Machine; }

private:
  std::unique_ptr<llvm::TargetMachine> Machine;
};

class GpuTarget : public Target {
public:
  using Target::Target;

  // Positions in the one-dimensional grid, each an i32 below 2^31.
  virtual llvm::Value *threadId(llvm::IRBuilder<> &B) const = 0;
  virtual llvm::Value *groupId(llvm::IRBuilder<> &B) const = 0;
  virtual llvm::Value *groupCount(llvm::IRBuilder<> &B) const = 0;
  virtual uint32_t maxGroups(unsigned GroupSize) const = 0;

  /// Waits for the group, and makes its writes to group memory visible.
  virtual void barrier(llvm::IRBuilder<> &B) const = 0;
  /// The same for all of its writes. Only independent threads may get here by
  /// different paths, or finish instead, which \p InStep rules out.
  virtual void synchronizeGroup(llvm::IRBuilder<> &B,
                                bool InStep = true) const = 0;
  virtual bool hasIndependentThreads() const { return false; }
  /// Uninitialised memory that the threads of a group share.
  llvm::Constant *groupMemory(llvm::Module &M, uint64_t Bytes) const;

  /// How many threads can exchange values without memory; 1 if none can.
  virtual unsigned subGroupSize() const { return 1; }
  /// The fewest threads that may exchange values and wait for one another while
  /// the threads beside them go another way.
  virtual unsigned smallestCluster() const { return 2; }
  /// The \p V of the thread whose number differs by the bit \p Distance, among
  /// a cluster of adjacent \p ClusterSize that all take part, or have
  /// ended.
  llvm::Value *exchange(llvm::IRBuilder<> &B, llvm::Value *V, unsigned Distance,
                        unsigned ClusterSize) const;
  /// Whether all threads of a sub-group run this together; null if the device
  /// cannot tell.
  virtual llvm::Value *isSubGroupWhole(llvm::IRBuilder<> & /*B*/) const {
    return nullptr;
  }
  /// Waits for such a cluster, and makes its writes visible to it. A cluster of
  /// more than subGroupSize() is a whole group.
  virtual void synchronizeCluster(llvm::IRBuilder<> &B,
                                  unsigned ClusterSize) const = 0;

  /// The words that a thread's iterations may carry round a loop, and that it
  /// may hold on their way to a tile, before it runs out of registers.
  virtual unsigned carriedWords() const { return 64; }
  virtual unsigned prefetchedWords() const { return 32; }

  /// Whether a pointer argument is followed by a byte offset.
  virtual bool passesOffsets() const = 0;
  /// Makes \p Entry a kernel, for groups of exactly the planned size.
  virtual void markEntry(llvm::Function &Entry, const Mapping &Map) const = 0;

  /// Calls the device's version of a function of <math.h>.
  virtual llvm::Value *callMath(llvm::IRBuilder<> &B, const MathFunction &Math,
                                llvm::Type *Result,
                                llvm::ArrayRef<llvm::Value *> Args) const = 0;
  /// The same for a float whose source allows approximate functions, or null.
  virtual llvm::Value *
  approximateMath(llvm::IRBuilder<> & /*B*/, const MathFunction & /*Math*/,
                  llvm::ArrayRef<llvm::Value *> /*Args*/) const {
    return nullptr;
  }
  /// Whether the device adds floats atomically, without a loop.
  virtual bool hasAtomicFloatAdd() const = 0;

protected:
  virtual llvm::Value *exchangeWord(llvm::IRBuilder<> & /*B*/,
                                    llvm::Value *Word, unsigned /*Distance*/,
                                    unsigned /*ClusterSize*/) const {
    return Word;
  }
};

} // namespace gfx
