// The functions of <math.h> that a kernel may call, and what each is called on
// each kind of GPU.
#pragma once

#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"

namespace gfx {

struct MathFunction {
  /// For double, in C. LLVM's intrinsic, if there is one, has the same name.
  llvm::StringRef Name;
  /// The result and then the parameters: 'f' for the floating-point type, 'i'
  /// for int, 'l' for long, and a capital for a pointer to a further result.
  llvm::StringRef Signature;
  /// The intrinsic that is an exact instruction in PTX, if any is.
  llvm::Intrinsic::ID Instruction = llvm::Intrinsic::not_intrinsic;
  llvm::StringRef OpenClName = Name;
  llvm::StringRef LibdeviceName = Name;
};

const MathFunction *findMathFunction(llvm::StringRef Name);

/// The entry for a declaration from <math.h>, or for an intrinsic.
const MathFunction *findMathFunction(const llvm::Function &Callee);

/// Whether \p Call is to the C library, and not to an intrinsic.
bool isMathCall(const llvm::CallBase &Call);

} // namespace gfx
