#include "passes/residency/Residency.h"
#include "passes/common/Compat.h"
#include "passes/launch/Launch.h"
#include "passes/remarks/LoopRemarks.h"
#include "passes/residency/HoldPoints.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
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

/// Adds the arrays of a launch, or of all that a call may make.
void addArrays(const CallBase &Call, SetVector<StringRef> &Names,
               SmallPtrSetImpl<const Function *> &Seen) {
  if (isLaunch(Call)) {
    for (StringRef Name : arraysOf(Call))
      Names.insert(Name);
  } else if (const Function *Callee = Call.getCalledFunction();
             Callee && Seen.insert(Callee).second) {
    for (const Instruction &I : instructions(*Callee))
      if (const auto *Inner = dyn_cast<CallBase>(&I))
        addArrays(*Inner, Names, Seen);
  }
}

/// Whether one of \p Launches can follow \p From before the data is released.
bool reachesLaunch(const HoldPoints &P, Instruction &From,
                   const SetVector<Instruction *> &Launches) {
  SetVector<Instruction *> Reached;
  auto Follow = [&](Instruction &I) {
    if (!I.isTerminator()) {
      Reached.insert(I.getNextNode());
      return;
    }
    for (BasicBlock *To : successors(&I))
      if (!is_contained(P.ReleaseOnEdge, std::pair(I.getParent(), To)))
        Reached.insert(&To->front());
  };
  Follow(From);
  for (size_t Done = 0; Done < Reached.size(); ++Done) {
    if (is_contained(P.ReleaseBefore, Reached[Done]))
      continue;
    if (Launches.contains(Reached[Done]))
      return true;
    Follow(*Reached[Done]);
  }
  return false;
}

void remarkOnResident(const CallBase &Launch) {
  SetVector<StringRef> Names;
  SmallPtrSet<const Function *, 8> Seen;
  addArrays(Launch, Names, Seen);
  OptimizationRemark Remark(RemarkName, "Resident", &Launch);
  Remark << "data stays on the device from this offloaded loop to the next";
  for (StringRef Name : Names)
    Remark << (Name == Names.front() ? ": '" : ", '") << ore::NV("Array", Name)
           << "'";
  Launch.getContext().diagnose(Remark);
}

void explain(const HoldPoints &P) {
  LLVMContext &Context = P.F.getContext();
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(Context, RemarkName))
    return;
  // Unrolling makes many instructions of one place.
  SmallPtrSet<const DILocation *, 8> Said;
  auto IsNew = [&](const Instruction *I) {
    return !I->getDebugLoc() || Said.insert(I->getDebugLoc()).second;
  };
  for (Instruction *Blocker : P.Blockers)
    if (IsNew(Blocker))
      Context.diagnose(
          OptimizationRemarkMissed(RemarkName, "NotResident", Blocker)
          << "data returns to the host between offloaded loops because of "
          << ore::NV("Barrier", describe(*Blocker)));
  SetVector<Instruction *> Launches;
  for (const auto &[I, Does] : P.Held)
    if (Does.Kind == Effect::Launch && !P.CalledInHold)
      Launches.insert(I);
  for (Instruction *Launch : Launches)
    if (reachesLaunch(P, *Launch, Launches) && IsNew(Launch))
      remarkOnResident(cast<CallBase>(*Launch));
}

class Residency {
public:
  explicit Residency(Module &M) : M(M), Known(M) {}
  void run();

private:
  void planCopiesFor(const HoldPoints &Caller);
  void apply(HoldPoints &P);

  Module &M;
  Effects Known;
  std::deque<HoldPoints> Plans;
  /// The version of a function that is called while data is held.
  DenseMap<Function *, Function *> Copies;
};

void Residency::planCopiesFor(const HoldPoints &Caller) {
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

void Residency::apply(HoldPoints &P) {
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
  for (HoldPoints &P : Plans)
    apply(P);
}

} // namespace

void keepDataResident(Module &M) { Residency(M).run(); }

} // namespace gfx
