// Hides every difference between LLVM 19 and LLVM 22.
//
// No other file tests LLVM's version. Whatever concerns clang is a template, so
// that only the front end includes clang.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

// Headers that have moved.
#if LLVM_VERSION_MAJOR >= 22
#define GFX_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#define GFX_ORC_PROCESS_HEADER                                                 \
  "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#else
#define GFX_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#define GFX_ORC_PROCESS_HEADER                                                 \
  "llvm/ExecutionEngine/Orc/ExecutorProcessControl.h"
#endif

namespace gfx::compat {

#if LLVM_VERSION_MAJOR >= 22

/// A triple as Module and TargetRegistry take it.
inline llvm::Triple triple(llvm::StringRef Name) { return llvm::Triple(Name); }

/// What GEPOperator::collectOffset fills in.
using OffsetTerms = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;

inline llvm::SCEVExpander expander(llvm::ScalarEvolution &SE, const char *Name,
                                   bool PreserveLCSSA = true) {
  return llvm::SCEVExpander(SE, Name, PreserveLCSSA);
}

inline bool mayBeCaptured(const llvm::Value *Pointer) {
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true);
}

inline bool isPointerToInteger(const llvm::Instruction &I) {
  return llvm::isa<llvm::PtrToIntInst, llvm::PtrToAddrInst>(I);
}

/// The newest NVIDIA architecture that LLVM knows.
constexpr unsigned NewestSm = 120;

inline void emitPtxBarrier(llvm::IRBuilderBase &B, bool Aligned = true) {
  B.CreateIntrinsic(Aligned ? llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all
                            : llvm::Intrinsic::nvvm_barrier_cta_sync_all,
                    {B.getInt32(0)});
}

inline void annotatePtx(llvm::Function &Entry, llvm::StringRef Limit,
                        unsigned Number) {
  Entry.addFnAttr(("nvvm." + Limit).str(), llvm::utostr(Number));
}

/// Replaces the fences that the PTX back end cannot write.
inline void lowerPtxFences(llvm::Function & /*Entry*/) {}

/// Without this, libdevice's own square roots would be approximate.
inline void requirePreciseSqrt(llvm::Module &M) {
  M.addModuleFlag(llvm::Module::Override, "nvvm-reflect-prec-sqrt", 1);
}

/// A CompilerInstance that can read files and report errors.
template <typename Compiler, typename Invocation>
std::unique_ptr<Compiler> createCompiler(std::shared_ptr<Invocation> Options) {
  auto CI = std::make_unique<Compiler>(std::move(Options));
  CI->createVirtualFileSystem();
  CI->createDiagnostics();
  return CI;
}

#else // The same for LLVM 19.

inline std::string triple(llvm::StringRef Name) { return Name.str(); }

using OffsetTerms = llvm::MapVector<llvm::Value *, llvm::APInt>;

inline llvm::SCEVExpander expander(llvm::ScalarEvolution &SE, const char *Name,
                                   bool PreserveLCSSA = true) {
  return llvm::SCEVExpander(SE, SE.getDataLayout(), Name, PreserveLCSSA);
}

inline bool mayBeCaptured(const llvm::Value *Pointer) {
  return llvm::PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true,
                                    /*StoreCaptures=*/true);
}

inline bool isPointerToInteger(const llvm::Instruction &I) {
  return llvm::isa<llvm::PtrToIntInst>(I);
}

constexpr unsigned NewestSm = 90;

inline void emitPtxBarrier(llvm::IRBuilderBase &B, bool Aligned = true) {
  if (Aligned)
    B.CreateIntrinsic(B.getVoidTy(), llvm::Intrinsic::nvvm_barrier0, {});
  else
    B.CreateIntrinsic(B.getVoidTy(), llvm::Intrinsic::nvvm_barrier_sync,
                      {B.getInt32(0)});
}

inline void annotatePtx(llvm::Function &Entry, llvm::StringRef Limit,
                        unsigned Number) {
  llvm::IRBuilder<> B(Entry.getContext());
  llvm::Metadata *Fields[] = {
      llvm::ValueAsMetadata::get(&Entry),
      llvm::MDString::get(B.getContext(),
                          Limit == "maxntid" ? "maxntidx" : Limit),
      llvm::ValueAsMetadata::get(B.getInt32(Number))};
  Entry.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(B.getContext(), Fields));
}

inline void lowerPtxFences(llvm::Function &Entry) {
  for (llvm::Instruction &I : make_early_inc_range(instructions(Entry))) {
    if (!llvm::isa<llvm::FenceInst>(I))
      continue;
    llvm::IRBuilder<> B(&I);
    B.CreateIntrinsic(B.getVoidTy(), llvm::Intrinsic::nvvm_membar_gl, {});
    I.eraseFromParent();
  }
}

inline void requirePreciseSqrt(llvm::Module &M) {
  llvm::Function *Reflect = M.getFunction("__nvvm_reflect");
  if (!Reflect)
    return;
  for (llvm::User *U : make_early_inc_range(Reflect->users())) {
    auto *Call = llvm::dyn_cast<llvm::CallInst>(U);
    llvm::StringRef Question;
    if (Call && getConstantStringInfo(Call->getArgOperand(0), Question) &&
        Question == "__CUDA_PREC_SQRT") {
      Call->replaceAllUsesWith(llvm::ConstantInt::get(Call->getType(), 1));
      Call->eraseFromParent();
    }
  }
}

template <typename Compiler, typename Invocation>
std::unique_ptr<Compiler> createCompiler(std::shared_ptr<Invocation> Options) {
  auto CI = std::make_unique<Compiler>();
  CI->setInvocation(std::move(Options));
  CI->createDiagnostics();
  return CI;
}

#endif

} // namespace gfx::compat
