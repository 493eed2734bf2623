// Structured control flow and other idioms for the stages that write IR. The
// builder must stand before an instruction, and is left before the same one.
#pragma once

#include "jit/kernel/Kernel.h"

namespace gfx {

/// if (Condition) Then(); else Else();
void emitIf(llvm::IRBuilder<> &B, llvm::Value *Condition,
            llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else = nullptr);

/// for (I = Begin; I < End; I += Step) Body(I); unsigned, and without wrapping.
/// Returns the branch that carries the loop's metadata.
llvm::Instruction *emitLoop(llvm::IRBuilder<> &B, llvm::Value *Begin,
                            llvm::Value *End, llvm::Value *Step,
                            llvm::function_ref<void(llvm::Value *)> Body);

/// Adds an entry to the metadata of the loop that \p Latch closes.
void addLoopOption(llvm::Instruction &Latch, llvm::StringRef Name,
                   std::optional<unsigned> Number = std::nullopt);

/// Makes the always-inline pass inline \p F and then drop it.
void prepareToInline(llvm::Function &F);

/// Body(I) for each i32 I below Count.
void emitTimes(llvm::IRBuilder<> &B, uint32_t Count,
               llvm::function_ref<void(llvm::Value *)> Body);

/// Memory of one thread, allocated on entry to the function.
llvm::AllocaInst *emitLocal(llvm::IRBuilder<> &B, llvm::Type *Ty);

/// A value of type \p Ty from the low bits of an integer, and the reverse.
llvm::Value *fromBits(llvm::IRBuilder<> &B, llvm::Value *Bits, llvm::Type *Ty);
llvm::Value *toBits(llvm::IRBuilder<> &B, llvm::Value *V, llvm::Type *Integer);

/// Gives \p New a module for the host of \p Like, with an empty Body, and
/// leaves the builder in that.
void startKernel(Kernel &New, const Kernel &Like, llvm::IRBuilder<> &B,
                 unsigned Rank, llvm::ArrayRef<llvm::Type *> Params);

/// Creates an empty Kernel::Entry, and leaves the builder in it.
void createEntry(Kernel &K, llvm::IRBuilder<> &B,
                 llvm::ArrayRef<llvm::Type *> Arguments);

/// Tells the optimiser how the pointers among \p Params are aligned.
void assumeAlignments(const Kernel &K, llvm::IRBuilder<> &B,
                      llvm::ArrayRef<llvm::Value *> Params);

/// Runs one iteration. Indices have Kernel::indexType().
llvm::CallInst *emitIteration(const Kernel &K, llvm::IRBuilder<> &B,
                              llvm::ArrayRef<llvm::Value *> Indices,
                              llvm::ArrayRef<llvm::Value *> Params);

/// Calls a function that the device provides, declaring it if need be.
llvm::CallInst *emitCall(llvm::IRBuilder<> &B, const llvm::Twine &Name,
                         llvm::Type *Result,
                         llvm::ArrayRef<llvm::Value *> Args);

} // namespace gfx
