// Finds the functions that mean something else when a team calls them: those
// that ask about it, wait at a barrier or use a static variable of the team's.
#pragma once

#include "passes/common/Frontend.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"

namespace gfx {

/// On such a function, and on each that may call one, however indirectly.
inline constexpr llvm::StringLiteral TeamworkAttribute = "gfx-teamwork";

template <typename Op>
std::optional<Op> operatorOf(const llvm::CallBase &Marker) {
  auto *Known = llvm::dyn_cast<llvm::ConstantInt>(Marker.getArgOperand(0));
  return Known ? std::optional(Op(Known->getZExtValue())) : std::nullopt;
}
bool isTeamOp(llvm::Value *V, TeamOp Op);

/// Without its parameters, which a static function's symbol has in C++.
std::string plainName(const llvm::Function &F);
/// Whether \p F is a function of <omp.h> that a team answers.
bool isTeamQuery(const llvm::Function &F);

class Teamwork {
public:
  /// Gives the functions of \p M their attribute.
  explicit Teamwork(llvm::Module &M);

  /// Whether \p Call may reach such a function through a pointer.
  bool mayBeHiddenIn(const llvm::CallBase &Call) const {
    return Call.isIndirectCall() && Addressed.contains(Call.getFunctionType());
  }

private:
  /// The types of those whose address is taken.
  llvm::SmallPtrSet<const llvm::Type *, 4> Addressed;
};

/// In unoptimised code, makes \p Call direct if its pointer is a variable that
/// only ever holds one function. Returns whether it has.
bool callDirectly(llvm::CallBase &Call);

} // namespace gfx
