// Once a marked loop has been outlined, one call stands for it. This is a view
// of that call.
#pragma once

#include "passes/common/Frontend.h"
#include "passes/support/Diagnostics.h"
#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace gfx {

/// A call, or an invoke, of the form
///
///   call @gfx.for(ptr @iteration, i64 %count, captures...)
///
/// It stands for iteration(index, captures...) with each index below count, in
/// any order. A capture is an integer of up to 64 bits, a float, a double or a
/// pointer.
class ForCall {
  llvm::CallBase *Call;

  explicit ForCall(llvm::CallBase &Call) : Call(&Call) {}

public:
  static std::optional<ForCall> from(llvm::Value *V);
  static llvm::SmallVector<ForCall, 4> allIn(llvm::Function &F);

  /// Emits a call. \p LoopId supplies the marks and the place.
  static ForCall create(llvm::IRBuilderBase &B, llvm::Function &Iteration,
                        llvm::MDNode *LoopId, llvm::Value *Count,
                        llvm::ArrayRef<llvm::Value *> Captures);

  /// Whether \p F is the iteration of some loop.
  static bool isIteration(const llvm::Function &F);

  llvm::CallBase &call() const { return *Call; }
  llvm::Function &iteration() const {
    return *llvm::cast<llvm::Function>(Call->getArgOperand(0));
  }
  llvm::Value *count() const { return Call->getArgOperand(1); }
  llvm::SmallVector<llvm::Value *> captures() const {
    return llvm::SmallVector<llvm::Value *>(llvm::drop_begin(Call->args(), 2));
  }
  /// The iteration's argument that receives the operand \p U.
  llvm::Argument &argumentFor(const llvm::Use &U) const {
    return *iteration().getArg(U.getOperandNo() - 1);
  }
  bool wantsOffload() const;
  Place place() const;
  /// Whether each iteration is the team, thread or group that \p Begin begins.
  bool hasRole(TeamOp Begin) const;
  static void setRole(llvm::Function &Iteration, TeamOp Begin);

  /// Replaces the call with the one iteration \p Index, inlined.
  void inlineIteration(llvm::Value *Index);

  /// Replaces the call with a serial loop over [Begin, End), and returns the
  /// loop's back edge.
  llvm::Instruction &expand(llvm::Value *Begin, llvm::Value *End);
  llvm::Instruction &expand();
  /// Replaces the call with serial code that runs all its iterations, even if
  /// they are threads that wait for one another.
  void serialize();
};

/// Whether a value of type \p T can be captured, or be a kernel's parameter.
bool fitsInRegister(const llvm::Type *T);

/// Emits a call that unwinds to where \p Old does, if anywhere, and erases Old.
llvm::CallBase &replaceCall(llvm::CallBase &Old, llvm::FunctionCallee Callee,
                            llvm::ArrayRef<llvm::Value *> Args);

} // namespace gfx
