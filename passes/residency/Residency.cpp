//===- Residency.cpp - Keeps data on the device between launches ----------===//

#include "passes/residency/Residency.h"
#include "passes/Compat.h"
#include "passes/launch/Launch.h"
#include "passes/residency/Plan.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include <deque>

using namespace llvm;

namespace gfx {
namespace {

void callRuntime(Instruction *Before, StringRef Name,
                 ArrayRef<Value *> Arguments = {}) {
  IRBuilder<> B(Before);
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments)
    Types.push_back(Argument->getType());
  FunctionCallee Entry = Before->getModule()->getOrInsertFunction(
      Name, FunctionType::get(B.getVoidTy(), Types, false));
  B.CreateCall(Entry, Arguments)->setDoesNotThrow();
}

void announce(Instruction *Before, const HostAccess &Access) {
  IRBuilder<> B(Before);
  callRuntime(Before, "__gfx_hold_access",
              {Access.Pointer, B.CreateZExt(Access.Size, B.getInt64Ty()),
               B.getInt32(Access.Kind)});
}

void release(Instruction *Before) { callRuntime(Before, "__gfx_hold_release"); }

/// Releasing twice does no harm, so an edge that cannot be split need not be.
void releaseOnEdge(BasicBlock *From, BasicBlock *To) {
  if (!To->isEHPad() && !To->getUniquePredecessor())
    if (BasicBlock *Between = SplitBlockPredecessors(To, From, ".release"))
      To = Between;
  release(&*To->getFirstInsertionPt());
}

/// Drops the promises that calls of the runtime would break.
template <typename FunctionOrCall> void forgetEffects(FunctionOrCall &Code) {
  for (Attribute::AttrKind Kind : {Attribute::Memory, Attribute::NoSync,
                                   Attribute::NoFree, Attribute::Speculatable})
    Code.removeFnAttr(Kind);
  for (unsigned I = 0; I < Code.arg_size(); ++I)
    for (Attribute::AttrKind Kind : {Attribute::ReadNone, Attribute::ReadOnly,
                                     Attribute::WriteOnly, Attribute::NoAlias})
      Code.removeParamAttr(I, Kind);
}

std::string describe(const Instruction &Blocker) {
  if (Blocker.isAtomic() || Blocker.isVolatile())
    return "an atomic or volatile access";
  const auto *Call = dyn_cast<CallBase>(&Blocker);
  if (!Call || isa<MemIntrinsic>(Call))
    return "a host loop whose accesses cannot be bounded";
  if (isLaunch(*Call))
    return "a region that is asynchronous or is not an offloaded loop";
  if (const Function *Callee = Call->getCalledFunction())
    return "the call of '" + sourceName(*Callee) + "'";
  return Call->isInlineAsm() ? "inline assembly" : "an indirect call";
}

void explain(const Plan &P) {
  LLVMContext &Context = P.F.getContext();
  for (Instruction *Blocker : P.Blockers)
    Context.diagnose(
        OptimizationRemarkMissed(RemarkName, "NotResident", Blocker)
        << "data returns to the host between offloaded loops because of "
        << describe(*Blocker));
  const auto *First = find_if(P.Held, [](const auto &Step) {
    return Step.second.Kind == Effect::Launch;
  });
  if (First != P.Held.end() && !P.CalledInHold)
    Context.diagnose(OptimizationRemark(RemarkName, "Resident", First->first)
                     << "data stays on the device from this offloaded loop to "
                        "the next");
}

class Residency {
public:
  explicit Residency(Module &M) : M(M), Known(M) {}
  void run();

private:
  void planCopiesFor(const Plan &Caller);
  void apply(Plan &P);

  Module &M;
  Effects Known;
  std::deque<Plan> Plans;
  /// The version of a function that is called while data is held.
  DenseMap<Function *, Function *> Copies;
};

void Residency::planCopiesFor(const Plan &Caller) {
  for (const auto &[I, Does] : Caller.Held) {
    if (Does.Kind != Effect::Call && Does.Kind != Effect::Launch)
      continue;
    auto &Call = cast<CallBase>(*I);
    Function *Callee = Call.getCalledFunction();
    if (isLaunch(Call) || Copies.contains(Callee))
      continue;
    ValueToValueMapTy Map;
    Function *Copy = CloneFunction(Callee, Map);
    Copy->setName(Callee->getName() + ".held");
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copy->setComdat(nullptr);
    forgetEffects(*Copy);
    Copies[Callee] = Copy;
    Plans.emplace_back(*Copy, Known, /*CalledInHold=*/true);
  }
}

void Residency::apply(Plan &P) {
  SCEVExpander Expander = compat::expander(P.Analyses.SE, "gfx.sweep", false);
  for (const Sweep &S : P.Sweeps)
    announce(S.Before,
             {Expander.expandCodeFor(S.Begin, nullptr, S.Before),
              Expander.expandCodeFor(S.Size, nullptr, S.Before), S.Kind});
  for (const auto &[I, Does] : P.Held) {
    for (const HostAccess &Access : Does.Accesses)
      announce(I, Access);
    if (Does.Kind == Effect::Wait)
      callRuntime(I, "__gfx_hold_wait");
    if (Does.Kind != Effect::Call && Does.Kind != Effect::Launch)
      continue;
    auto &Call = cast<CallBase>(*I);
    if (isLaunch(Call)) {
      markHeld(Call);
    } else {
      Call.setCalledFunction(Copies.lookup(Call.getCalledFunction()));
      forgetEffects(Call);
    }
  }
  for_each(P.ReleaseBefore, release);
  for (auto [From, To] : P.ReleaseOnEdge)
    releaseOnEdge(From, To);
}

void Residency::run() {
  for (Function &F : M)
    if (Known.launches(F))
      Plans.emplace_back(F, Known, /*CalledInHold=*/false);
  // Every copy is made before its original changes. This adds to Plans.
  for (size_t Done = 0; Done != Plans.size();)
    planCopiesFor(Plans[Done++]);
  for_each(Plans, explain);
  for (Plan &P : Plans)
    apply(P);
}

} // namespace

void keepDataResident(Module &M) { Residency(M).run(); }

} // namespace gfx
