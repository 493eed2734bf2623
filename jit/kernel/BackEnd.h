// LLVM's passes from IR to code, in a time that grows with the kernel.
#pragma once

#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"

namespace gfx {

class BackEndPasses final : public llvm::legacy::PassManager {
public:
  explicit BackEndPasses(llvm::Module &M);

  void add(llvm::Pass *Next) override;

private:
  const bool IsLarge;
};

} // namespace gfx
