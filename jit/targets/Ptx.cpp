// NVIDIA's GPUs, through PTX and the user's own libdevice.
//
// sqrt, fabs, fma, fmin, fmax, copysign and the rounding functions are
// instructions. Only the rest of <math.h> needs libdevice.
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"
#include "jit/targets/Targets.h"
#include "jit/transforms/Transforms.h"
#include "passes/common/Compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr unsigned WarpSize = 32;
constexpr StringLiteral LibdevicePrefix = "__nv_";

/// Each architecture with the first version of PTX that has both it and the
/// instructions that we use. A GPU runs the PTX of any older architecture.
struct Architecture {
  unsigned Sm;
  unsigned Ptx;
};
constexpr Architecture Architectures[] = {
    {120, 87}, {100, 86}, {90, 78}, {89, 78}, {86, 71},
    {80, 70},  {75, 63},  {70, 60}, {60, 60}, {50, 60}};

/// libdevice gives the sine and the cosine of an angle for the price of one.
void pairSinesWithCosines(Function &F, StringRef Suffix) {
  auto Name = [&](StringRef Word) {
    return (LibdevicePrefix + Word + Suffix).str();
  };
  auto Calls = [&](const User *U, StringRef Word) {
    const auto *Call = dyn_cast<CallInst>(U);
    return Call && Call->getCalledOperand()->getName() == Name(Word);
  };
  SmallVector<CallInst *> Sines = collect<CallInst>(F);
  erase_if(Sines, [&](CallInst *Call) { return !Calls(Call, "sin"); });
  for (CallInst *Sine : Sines) {
    Value *Angle = Sine->getArgOperand(0);
    if (isa<Constant>(Angle))
      continue;
    auto Found = find_if(Angle->users(), [&](User *U) {
      return Calls(U, "cos") &&
             cast<CallInst>(U)->getParent() == Sine->getParent();
    });
    if (Found == Angle->user_end())
      continue;
    auto *Cosine = cast<CallInst>(*Found);
    IRBuilder<> B(&F.getEntryBlock().front());
    Value *Results[] = {B.CreateAlloca(Angle->getType()),
                        B.CreateAlloca(Angle->getType())};
    B.SetInsertPoint(Sine->comesBefore(Cosine) ? Sine : Cosine);
    B.CreateCall(F.getParent()->getOrInsertFunction(
                     Name("sincos"), B.getVoidTy(), Angle->getType(),
                     B.getPtrTy(), B.getPtrTy()),
                 {Angle, Results[0], Results[1]});
    Value *Values[] = {B.CreateLoad(Angle->getType(), Results[0]),
                       B.CreateLoad(Angle->getType(), Results[1])};
    replace(Sine, Values[0]);
    replace(Cosine, Values[1]);
  }
}

/// libdevice's own is right only for a positive base. A branch to the exact
/// function would keep the trips of a loop from overlapping.
Value *roughPower(IRBuilder<> &B, Value *Base, Value *Exponent) {
  Type *Ty = B.getFloatTy();
  auto Number = [&](double N) { return ConstantFP::get(Ty, N); };
  auto IsWhole = [&](Value *V) {
    return B.CreateFCmpOEQ(V, B.CreateUnaryIntrinsic(Intrinsic::trunc, V));
  };
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, Base);
  Value *Power = B.CreateSelect(
      B.CreateOr(B.CreateFCmpOEQ(Exponent, Number(0)),
                 B.CreateFCmpOEQ(Size, Number(1))),
      Number(1),
      emitCall(B, LibdevicePrefix + "fast_powf", Ty, {Size, Exponent}));
  Value *IfNegative = B.CreateSelect(
      IsWhole(B.CreateFMul(Exponent, Number(0.5))), Number(1),
      B.CreateSelect(IsWhole(Exponent), Number(-1), ConstantFP::getQNaN(Ty)));
  return B.CreateSelect(B.CreateFCmpOLT(Base, Number(0)),
                        B.CreateFMul(Power, IfNegative), Power);
}

Value *seedInverse(IRBuilder<> &B, Value *X, bool OfRoot) {
  return B.CreateIntrinsic(X->getType(),
                           OfRoot ? Intrinsic::nvvm_rsqrt_approx_ftz_f
                                  : Intrinsic::nvvm_rcp_approx_ftz_f,
                           {X});
}

class PtxTarget final : public GpuTarget {
public:
  PtxTarget(std::unique_ptr<TargetMachine> Machine, unsigned Sm,
            StringRef Libdevice)
      : GpuTarget(std::move(Machine)), Sm(Sm), Libdevice(Libdevice) {}

  std::vector<Stage> stages() const override {
    std::vector<Stage> Stages = gpuStages(*this);
    Stages.push_back(
        {"math", [this](Kernel &K) { return lowerMath(K, *this); }});
    Stages.push_back({"libdevice", [this](Kernel &K) { return link(K); }});
    Stages.push_back({"optimize", [this](Kernel &K) {
                        unrollConvergentLoops(*K.Entry);
                        compat::lowerPtxFences(*K.Entry);
                        return runPasses(K, "default<O3>", &machine());
                      }});
    // For older GPUs, NVIDIA's own steps from the seed may be others.
    Stages.push_back({"quotients", [this](Kernel &K) {
                        return Sm >= 75 ? hastenQuotients(K, seedInverse)
                                        : Error::success();
                      }});
    Stages.push_back({"wide", expandWideOperations});
    return Stages;
  }

  CodeGenFileType fileType() const override {
    return CodeGenFileType::AssemblyFile;
  }

  Value *threadId(IRBuilder<> &B) const override {
    return B.CreateIntrinsic(B.getInt32Ty(),
                             Intrinsic::nvvm_read_ptx_sreg_tid_x, {});
  }
  Value *groupId(IRBuilder<> &B) const override {
    return B.CreateIntrinsic(B.getInt32Ty(),
                             Intrinsic::nvvm_read_ptx_sreg_ctaid_x, {});
  }
  Value *groupCount(IRBuilder<> &B) const override {
    return B.CreateIntrinsic(B.getInt32Ty(),
                             Intrinsic::nvvm_read_ptx_sreg_nctaid_x, {});
  }
  uint32_t maxGroups(unsigned /*GroupSize*/) const override {
    return INT32_MAX;
  }

  void barrier(IRBuilder<> &B) const override { compat::emitPtxBarrier(B); }

  void synchronizeGroup(IRBuilder<> &B, bool InStep) const override {
    compat::emitPtxBarrier(B, InStep);
  }
  bool hasIndependentThreads() const override { return Sm >= 70; }

  /// Before sm_70, the clusters of a warp cannot go separate ways.
  unsigned subGroupSize() const override { return Sm >= 70 ? WarpSize : 1; }
  Value *exchangeWord(IRBuilder<> &B, Value *Word, unsigned Distance,
                      unsigned ClusterSize) const override {
    return B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::nvvm_shfl_sync_bfly_i32,
                             {clusterMask(B, ClusterSize), Word,
                              B.getInt32(Distance), B.getInt32(WarpSize - 1)});
  }
  Value *isSubGroupWhole(IRBuilder<> &B) const override {
    if (Sm < 75)
      return nullptr;
    return B.CreateICmpEQ(
        B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::nvvm_activemask, {}),
        clusterMask(B, WarpSize));
  }
  void synchronizeCluster(IRBuilder<> &B, unsigned ClusterSize) const override {
    if (ClusterSize > subGroupSize())
      barrier(B);
    else
      B.CreateIntrinsic(B.getVoidTy(), Intrinsic::nvvm_bar_warp_sync,
                        {clusterMask(B, ClusterSize)});
  }

  bool passesOffsets() const override { return false; }
  void markEntry(Function &Entry, const Mapping &Map) const override {
    Entry.setCallingConv(CallingConv::PTX_Kernel);
    Entry.setConvergent();
    compat::annotatePtx(Entry, "maxntid", Map.Grid.GroupSize);
    if (Map.LeastResidentGroups > 1)
      compat::annotatePtx(Entry, "minctasm", Map.LeastResidentGroups);
  }

  Value *callMath(IRBuilder<> &B, const MathFunction &Math, Type *Result,
                  ArrayRef<Value *> Args) const override {
    if (Math.Instruction)
      return B.CreateIntrinsic(Result, Math.Instruction, Args);
    StringRef Suffix = Args.front()->getType()->isFloatTy() ? "f" : "";
    return emitCall(B, LibdevicePrefix + Math.LibdeviceName + Suffix, Result,
                    Args);
  }

  /// These err about as much as the rounding of their argument already has. A
  /// rough sine would lose the digits of a small angle. Near 1, a logarithm's
  /// error is about 2^-21 in absolute terms.
  Value *approximateMath(IRBuilder<> &B, const MathFunction &Math,
                         ArrayRef<Value *> Args) const override {
    if (Math.Name == "pow")
      return roughPower(B, Args[0], Args[1]);
    if (!is_contained({"exp", "exp10", "log", "log2", "log10"}, Math.Name))
      return nullptr;
    return emitCall(B, LibdevicePrefix + "fast_" + Math.Name + "f",
                    B.getFloatTy(), Args);
  }

  bool hasAtomicFloatAdd() const override { return Sm >= 60; }

private:
  Value *clusterMask(IRBuilder<> &B, unsigned ClusterSize) const {
    Value *Cluster = B.getInt32(maskTrailingOnes<uint32_t>(ClusterSize));
    return ClusterSize == WarpSize
               ? Cluster
               : B.CreateShl(Cluster,
                             B.CreateAnd(threadId(B), WarpSize - ClusterSize));
  }

  static const Function *findUnresolved(const Module &M) {
    for (const Function &F : M)
      if (F.isDeclaration() && !F.use_empty() &&
          F.getName().starts_with(LibdevicePrefix))
        return &F;
    return nullptr;
  }

  /// Reads only the functions that the kernel calls, and nothing if none.
  Error link(Kernel &K) const {
    for (StringRef Suffix : {"", "f"})
      pairSinesWithCosines(*K.Entry, Suffix);
    const Function *Needed = findUnresolved(*K.M);
    if (!Needed)
      return Error::success();
    if (Libdevice.empty())
      return refuse("'" + Needed->getName().substr(LibdevicePrefix.size()) +
                    "' needs libdevice.10.bc from the CUDA toolkit, which was "
                    "not found");
    SMDiagnostic Diagnostic;
    std::unique_ptr<Module> Library =
        getLazyIRFileModule(Libdevice, Diagnostic, K.M->getContext());
    if (!Library)
      return refuse("cannot read " + Libdevice + ": " +
                    Diagnostic.getMessage());
    Library->setTargetTriple(K.M->getTargetTriple());
    Library->setDataLayout(K.M->getDataLayout());
    if (Linker::linkModules(*K.M, std::move(Library), Linker::LinkOnlyNeeded))
      return refuse("cannot link " + Libdevice);
    if (const Function *Missing = findUnresolved(*K.M))
      return refuse(Libdevice + " lacks " + Missing->getName());

    for (GlobalValue &Global : K.M->global_values())
      if (!Global.isDeclaration() && &Global != K.Entry)
        Global.setLinkage(GlobalValue::InternalLinkage);
    compat::requirePreciseSqrt(*K.M);
    return Error::success();
  }

  unsigned Sm;
  std::string Libdevice;
};

} // namespace

TargetOrError createPtxTarget(unsigned Sm, StringRef Libdevice) {
  const Architecture *Best =
      find_if(Architectures, [&](const Architecture &Known) {
        return Known.Sm <= std::min(Sm, compat::NewestSm);
      });
  if (Best == std::end(Architectures))
    return refuse("sm_" + Twine(Sm) + " is too old: the oldest is sm_50");

  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  auto Machine =
      createMachine("nvptx64-nvidia-cuda", "sm_" + utostr(Best->Sm),
                    "+ptx" + utostr(Best->Ptx), CodeGenOptLevel::Aggressive);
  if (!Machine)
    return Machine.takeError();
  return std::make_unique<PtxTarget>(std::move(*Machine), Best->Sm, Libdevice);
}

} // namespace gfx
