// Adds the code that __GFX__ selects to a module.
//
//   define @f() { host }             define @f() !gfx.device !{@f.device}
//   !gfx.device = !{bitcode}   ==>   define internal @f.device() { device }
//
// Device code names the host's functions and variables, wherever the host has
// them. A clone for the GPU takes a callee's device version as it inlines it.
//
// The two modules are matched by name. A loop that reaches a function whose two
// bodies differ gets a second region, GfxRegion::OnGpu, with its own image.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Keeps the device's code in a module for as long as it lives.
class DeviceVersions {
  llvm::Module &M;
  llvm::SmallVector<llvm::GlobalObject *> Added;

  void adopt(llvm::GlobalObject &Device);
  void mergeVariables(llvm::ArrayRef<llvm::GlobalVariable *> Variables);
  void merge(llvm::Module &Device);

public:
  /// The loops of \p M must be outlined already.
  explicit DeviceVersions(llvm::Module &M);
  DeviceVersions(const DeviceVersions &) = delete;
  ~DeviceVersions();
};

/// What a GPU runs in place of \p F, or null if it runs F itself.
llvm::Function *deviceVersion(const llvm::Function &F);

/// What a GPU calls in \p Call, if 'declare variant' makes that another
/// function.
llvm::Function *deviceVariant(const llvm::Instruction &Call);

/// Whether \p F, or anything that it may call, has a device version.
bool differsOnDevice(llvm::Function &F);

} // namespace gfx
