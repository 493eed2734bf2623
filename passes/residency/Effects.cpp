#include "passes/residency/Effects.h"
#include "gfx/abi.h"
#include "passes/common/Compat.h"
#include "passes/launch/Launch.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {
namespace {

/// These write at most a timespec through each pointer.
constexpr StringLiteral Timers[] = {"clock",
                                    "clock_gettime",
                                    "gettimeofday",
                                    "time",
                                    "timespec_get",
                                    "omp_get_wtime",
                                    "_ZNSt6chrono3_V212steady_clock3nowEv",
                                    "_ZNSt6chrono3_V212system_clock3nowEv",
                                    "_ZNSt3__16chrono12steady_clock3nowEv",
                                    "_ZNSt3__16chrono12system_clock3nowEv"};
constexpr uint64_t TimespecSize = 16;

/// These leave held data as it is.
constexpr StringLiteral Unrelated[] = {"__gfx_fetch",
                                       "__gfx_omp_has_one_thread",
                                       "__gfx_omp_get_max_threads",
                                       "omp_get_max_threads",
                                       "__gfx_omp_get_max_teams",
                                       "__gfx_omp_get_teams_thread_limit",
                                       "__gfx_omp_to_host",
                                       "__gfx_require_clause",
                                       "__gfx_omp_is_device"};

/// These reach the program's memory only through their arguments.
constexpr StringLiteral SelfContained[] = {
    "printf", "fprintf", "__printf_chk", "__fprintf_chk", "puts",
    "fputs",  "putchar", "putc",         "fputc",         "fwrite",
    "fflush", "rand",    "drand48"};

Value *sizeValue(const Value &Near, uint64_t Size) {
  return ConstantInt::get(Type::getInt64Ty(Near.getContext()), Size);
}

bool isConstantMemory(const Value *Object) {
  const auto *Global = dyn_cast<GlobalVariable>(Object);
  return isa<ConstantPointerNull>(Object) || (Global && Global->isConstant());
}

bool isScalarTextOrStream(const Value *Argument) {
  if (!Argument->getType()->isPointerTy())
    return true;
  if (const auto *Load = dyn_cast<LoadInst>(Argument)) {
    const auto *Stream = dyn_cast<GlobalVariable>(Load->getPointerOperand());
    return Stream &&
           (Stream->getName() == "stdout" || Stream->getName() == "stderr");
  }
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Argument, Objects);
  return all_of(Objects, isConstantMemory);
}

bool isMath(const Function &F, const TargetLibraryInfo &Library) {
  LibFunc Known{};
  return Library.getLibFunc(F, Known) &&
         F.getReturnType()->isFloatingPointTy() &&
         none_of(F.args(),
                 [](const Argument &A) { return A.getType()->isPointerTy(); });
}

/// Whether a private copy can stand in for \p F, and can tell the runtime when
/// each of its variables ends.
bool canCopy(const Function &F) {
  if (F.isDeclaration() || F.isInterposable() || F.isVarArg() ||
      F.hasFnAttribute(Attribute::Naked) || F.isPresplitCoroutine() ||
      any_of(F.args(), [](const Argument &A) { return A.hasByValAttr(); }))
    return false;
  return none_of(instructions(F), [](const Instruction &I) {
    const auto *Variable = dyn_cast<AllocaInst>(&I);
    // Assembly may define a symbol.
    const auto *Call = dyn_cast<CallBase>(&I);
    return isa<IndirectBrInst>(I) || (Call && Call->isInlineAsm()) ||
           (Variable && !Variable->isStaticAlloca());
  });
}

} // namespace

Effects::Effects(Module &M) {
  SmallVector<const Function *> Work;
  auto Note = [&](const CallBase &Call) {
    if (Launching.insert(Call.getFunction()).second)
      Work.push_back(Call.getFunction());
  };
  for (CallBase *Launch : launchesIn(M))
    if (canBeHeld(*Launch))
      Note(*Launch);
  while (!Work.empty()) {
    const Function *Callee = Work.pop_back_val();
    for (const User *U : Callee->users())
      if (const auto *Call = dyn_cast<CallBase>(U);
          Call && Call->getCalledFunction() == Callee)
        Note(*Call);
  }
}

/// A parameter marked noescape hides its launches from mayBeCaptured.
void Effects::findArgumentsOfLaunches(const Function &F) {
  SmallVector<const Value *> Objects;
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && Launching.contains(Call->getCalledFunction()))
      for (const Value *Argument : Call->args())
        if (Argument->getType()->isPointerTy())
          getUnderlyingObjects(Argument, Objects, nullptr, /*MaxLookup=*/0);
  for (const Value *Object : Objects)
    Escapes[Object] = true;
}

/// Whether no launch can write it, nor have a copy that the host outdates.
bool Effects::isOutOfReach(const Value *Pointer) {
  const Value *Object = getUnderlyingObject(Pointer);
  const auto *Variable = dyn_cast<AllocaInst>(Object);
  if (!Variable)
    return isConstantMemory(Object);
  // The runtime sets this one on the host, before the launch returns.
  if (isOriginalFlag(*Variable))
    return true;
  if (Searched.insert(Variable->getFunction()).second)
    findArgumentsOfLaunches(*Variable->getFunction());
  auto [Entry, IsNew] = Escapes.try_emplace(Object);
  if (IsNew)
    Entry->second = compat::mayBeCaptured(Object);
  return !Entry->second;
}

void Effects::add(Effect &To, HostAccess Access) {
  if (Access.Pointer->getType()->getPointerAddressSpace() != 0)
    To.Kind = Effect::Barrier;
  else if (!isOutOfReach(Access.Pointer))
    To.Accesses.push_back(Access);
}

Effect Effects::ofEnding(AllocaInst &Variable) {
  std::optional<TypeSize> Size =
      Variable.getAllocationSize(Variable.getModule()->getDataLayout());
  if (!Size)
    return {Effect::Barrier, {}};
  Effect Result;
  add(Result, {&Variable, sizeValue(Variable, *Size), GFX_ACCESS_END});
  return Result;
}

Effect Effects::ofIntrinsic(CallBase &Call) {
  Effect Result;
  if (auto *Fill = dyn_cast<MemIntrinsic>(&Call)) {
    if (auto *Copy = dyn_cast<MemTransferInst>(Fill))
      add(Result, {Copy->getRawSource(), Copy->getLength(), GFX_ACCESS_READ});
    add(Result, {Fill->getRawDest(), Fill->getLength(), GFX_ACCESS_WRITE});
    return Result;
  }
  switch (Call.getIntrinsicID()) {
  case Intrinsic::lifetime_end:
    if (auto *Variable = dyn_cast<AllocaInst>(
            getUnderlyingObject(Call.getArgOperand(Call.arg_size() - 1))))
      return ofEnding(*Variable);
    return {Effect::Barrier, {}};
  case Intrinsic::readcyclecounter:
    return {Effect::Wait, {}};
  default:
    bool Harmless = cast<IntrinsicInst>(Call).isAssumeLikeIntrinsic() ||
                    Call.doesNotAccessMemory();
    return {Harmless ? Effect::Plain : Effect::Barrier, {}};
  }
}

Effect Effects::ofCall(CallBase &Call, const TargetLibraryInfo &Library) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.isMustTailCall())
    return {Effect::Barrier, {}};
  if (Callee->isIntrinsic())
    return ofIntrinsic(Call);
  if (canBeHeld(Call))
    return {Effect::Launch, {}};
  if (Call.doesNotAccessMemory() && Call.doesNotThrow())
    return {};
  if (canCopy(*Callee))
    return {launches(*Callee) ? Effect::Launch : Effect::Call, {}};
  if (!Callee->isDeclaration())
    return {Effect::Barrier, {}};
  if (isMath(*Callee, Library) || is_contained(Unrelated, Callee->getName()))
    return {};

  Effect Result{Effect::Wait, {}};
  if (is_contained(Timers, Callee->getName())) {
    for (Value *Argument : Call.args())
      if (Argument->getType()->isPointerTy())
        add(Result,
            {Argument, sizeValue(Call, TimespecSize), GFX_ACCESS_WRITE});
  } else if (!is_contained(SelfContained, Callee->getName()) ||
             !all_of(Call.args(), isScalarTextOrStream)) {
    Result.Kind = Effect::Barrier;
  }
  return Result;
}

Effect Effects::of(Instruction &I, const TargetLibraryInfo &Library) {
  if (I.isAtomic() || I.isVolatile() || isa<IndirectBrInst, ResumeInst>(I))
    return {Effect::Barrier, {}};
  if (auto *Call = dyn_cast<CallBase>(&I))
    return ofCall(*Call, Library);
  Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer)
    return {I.mayReadOrWriteMemory() ? Effect::Barrier : Effect::Plain, {}};
  uint64_t Size =
      I.getModule()->getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
  Effect Result;
  add(Result, {Pointer, sizeValue(I, Size),
               isa<LoadInst>(I) ? GFX_ACCESS_READ : GFX_ACCESS_WRITE});
  return Result;
}

} // namespace gfx
