#include "passes/clone/Clone.h"
#include "passes/clone/Endings.h"
#include "passes/clone/Instrumentation.h"
#include "passes/clone/Library.h"
#include "passes/clone/Messages.h"
#include "passes/clone/PureMath.h"
#include "passes/clone/Reducers.h"
#include "passes/common/Team.h"
#include "passes/device/DeviceVersions.h"
#include "passes/loops/DebugInfo.h"
#include "passes/loops/Marks.h"
#include "passes/support/Pipeline.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {
namespace {

/// Each round may reveal the targets of indirect calls.
constexpr unsigned MaxInliningRounds = 8;

/// One level of a recursive function is inlined, since the recursion may then
/// prove dead, as that of std::sort does on a short array.
bool isViable(Function &Callee) {
  InlineResult Verdict = isInlineViable(Callee);
  return Verdict.isSuccess() ||
         StringRef(Verdict.getFailureReason()) == "recursive call";
}

bool canInline(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
         !Call.getAttributes().hasFnAttr(RecursiveAttribute) &&
         isViable(*Callee);
}

bool isIndirectCall(const Instruction &I) {
  return isa<CallBase>(I) && cast<CallBase>(I).isIndirectCall();
}

void callDeviceVersion(CallBase &Call) {
  if (Function *Variant = deviceVariant(Call)) {
    Call.setCalledOperand(Variant);
    Call.setMetadata(DeviceMetadata, nullptr);
  }
  if (auto *Callee = dyn_cast<Function>(Call.getCalledOperand()))
    if (Function *Device = deviceVersion(*Callee))
      Call.setCalledOperand(Device);
}

/// Whether \p Call only serves the host's compiler or data clauses.
bool isIrrelevant(CallBase &Call) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::prefetch:
  case Intrinsic::sideeffect:
  case Intrinsic::var_annotation:
    return true;
  default:
    return asCallTo(&Call, marker::Clause) || asCallTo(&Call, marker::Transfer);
  }
}

void dropIrrelevant(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.dropDbgRecords();
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (auto *Call = dyn_cast<CallInst>(&I); Call && isIrrelevant(*Call))
      Call->eraseFromParent();
  }
}

/// Promotion ignores where a variable's life starts. So one that some path
/// leaves unset would seem to carry its value from trip to trip of a loop.
void blankNewVariables(Function &F) {
  constexpr uint64_t MostStoredBytes = 128;
  for (Instruction &I : instructions(F)) {
    auto *Start = dyn_cast<LifetimeIntrinsic>(&I);
    if (!Start || Start->getIntrinsicID() != Intrinsic::lifetime_start)
      continue;
    auto *Local = dyn_cast<AllocaInst>(*std::prev(Start->arg_end()));
    const auto Size =
        Local ? Local->getAllocationSize(F.getDataLayout()) : std::nullopt;
    if (!Size)
      continue;
    // Promotion makes a constant of a fill, which would then count in spans.
    IRBuilder<> B(I.getNextNode());
    if (*Size <= MostStoredBytes)
      B.CreateAlignedStore(UndefValue::get(Local->getAllocatedType()), Local,
                           Local->getAlign());
    else
      B.CreateMemSet(Local, UndefValue::get(B.getInt8Ty()), *Size,
                     Local->getAlign());
  }
}

void dropBlanks(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<MemSetInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic() &&
        isa<UndefValue>(I.getOperand(isa<StoreInst>(I) ? 0 : 1)))
      I.eraseFromParent();
}

} // namespace

Clone::Clone(ForCall Loop, bool OnDevice)
    : Loop(Loop), Nest{&Loop.iteration()}, OnDevice(OnDevice) {
  Function &Iteration = Loop.iteration();
  LLVMContext &Context = Iteration.getContext();
  SmallVector<Type *> Params(FirstCapture, Type::getInt64Ty(Context));
  append_range(Params, drop_begin(Iteration.getFunctionType()->params()));
  F = Function::Create(
      FunctionType::get(Type::getVoidTy(Context), Params, false),
      Function::InternalLinkage, "gfx.clone", Iteration.getParent());

  SmallVector<Value *> Args{index(0)};
  for (auto [Old, New] :
       zip(drop_begin(Iteration.args()), drop_begin(F->args(), FirstCapture))) {
    AttrBuilder Known(Context,
                      Iteration.getAttributes().getParamAttrs(Old.getArgNo()));
    New.addAttrs(Known);
    New.setName(Old.getName());
    Args.push_back(&New);
  }
  IRBuilder<> B(BasicBlock::Create(Context, "entry", F));
  B.SetCurrentDebugLocation(describeFunction(*F, Iteration, 0));
  B.CreateCall(&Iteration, Args);
  B.CreateRetVoid();
}

Clone::Clone(Function &Whole)
    : F(Function::Create(Whole.getFunctionType(), Function::InternalLinkage,
                         "gfx.clone", Whole.getParent())),
      OnDevice(true) {
  IRBuilder<> B(BasicBlock::Create(F->getContext(), "entry", F));
  B.SetCurrentDebugLocation(describeFunction(*F, Whole, 0));
  SmallVector<Value *> Args(make_pointer_range(F->args()));
  CallInst *Call = B.CreateCall(&Whole, Args);
  Call->setCallingConv(Whole.getCallingConv());
  B.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
}

Clone::Clone(const Clone &Other)
    : Loop(Other.Loop), Nest(Other.Nest), Inlined(Other.Inlined),
      OnDevice(Other.OnDevice), IsTeam(Other.IsTeam) {
  ValueToValueMapTy Map;
  F = CloneFunction(Other.F, Map);
}

Clone::~Clone() { F->eraseFromParent(); }

Value *Clone::outside(Value *V) const {
  auto *Capture = dyn_cast<Argument>(V);
  return Capture && Capture->getArgNo() >= FirstCapture
             ? Loop->captures()[Capture->getArgNo() - FirstCapture]
             : V;
}

void Clone::absorb(ForCall Inner) {
  Nest.push_back(&Inner.iteration());
  Inner.inlineIteration(index(rank() - 1));
}

Value *Clone::teamSize() const {
  return findTeamCalls(*F, TeamCall::Size).front()->getArgOperand(0);
}

void Clone::makeTeam(Value *Size) {
  IsTeam = true;
  IRBuilder<> B(F->getEntryBlock().getTerminator());
  emitTeamCall(B, TeamCall::Size, Size);
  thread()->addAttr(Attribute::get(
      F->getContext(), Attribute::Range,
      ConstantRange(APInt(64, 0), APInt(64, GFX_MAX_TEAM_SIZE))));
  // LLVM would take it that no barrier changes what these point to.
  for (Argument &Arg : F->args())
    Arg.removeAttr(Attribute::NoAlias);
}

bool Clone::mayHaveEndings() const {
  // The host does not have the functions that only __GFX__ defines.
  return Loop && !OnDevice &&
         (Loop->wantsOffload() ||
          Loop->call().getFunction()->hasFnAttribute(KernelAttribute));
}

bool Clone::inlineCalls(bool AndFatal) {
  // Each entry is an inlined function and the entry that it was called from.
  SmallVector<std::pair<Function *, int>> History;
  SmallVector<std::pair<WeakVH, int>> Pending;
  for (Instruction &I : instructions(*F))
    if (isa<CallBase>(I))
      Pending.emplace_back(&I, -1);

  while (!Pending.empty()) {
    auto [Handle, Caller] = Pending.pop_back_val();
    auto *Call = cast_or_null<CallBase>(Handle);
    if (Call && OnDevice)
      callDeviceVersion(*Call);
    if (!Call || !canInline(*Call) || (!AndFatal && Call->doesNotReturn()))
      continue;
    Function *Callee = Call->getCalledFunction();
    int Ancestor = Caller;
    while (Ancestor >= 0 && History[Ancestor].first != Callee)
      Ancestor = History[Ancestor].second;
    if (Ancestor >= 0) {
      Call->addFnAttr(Attribute::get(F->getContext(), RecursiveAttribute));
      continue;
    }
    Inlined += Callee->getInstructionCount();
    if (Inlined > MaxInlinedInstructions && !ForCall::isIteration(*Callee)) {
      F->addFnAttr(TooLargeAttribute);
      break;
    }
    InlineFunctionInfo Info;
    if (!InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                        /*InsertLifetime=*/false)
             .isSuccess())
      continue;
    History.emplace_back(Callee, Caller);
    for (CallBase *New : Info.InlinedCallSites)
      Pending.emplace_back(New, History.size() - 1);
  }
  return !History.empty();
}

bool Clone::replaceCalls() {
  bool Changed = mayHaveEndings() && outlineEndings(*F, Loop->iteration());
  Changed |= markMessages(*F);
  Changed |= inlineLibraryCalls(*F);
  return inlineCalls(/*AndFatal=*/true) || Changed;
}

void Clone::flatten() {
  inlineCalls(/*AndFatal=*/!mayHaveEndings());
  unsigned Round = 0;
  do {
    keepMarksApart(*F);
    dropInstrumentation(*F);
    dropIrrelevant(*F);
    declareMathPure(*F);
    blankNewVariables(*F);
    runPipeline(*F,
                "lower-expect,sroa<modify-cfg>,lower-constant-intrinsics,"
                "instsimplify,simplifycfg,sroa<modify-cfg>,simplifycfg,adce");
    dropBlanks(*F);
    // A virtual call keeps its object in memory, where the class may be known.
    if (any_of(instructions(*F), isIndirectCall))
      runPipeline(*F, "early-cse<memssa>");
  } while (++Round < MaxInliningRounds &&
           (replaceCalls() || exposeReducers(*F)));
}

void Clone::simplify() {
  keepMarksApart(*F);
  // Eliminating partial redundancy would turn an index into a choice of them.
  runPipeline(*F, "sroa<modify-cfg>,early-cse<memssa>,sccp,"
                  "instcombine<no-verify-fixpoint>,simplifycfg,"
                  "loop-mssa(loop-rotate,licm),sroa<modify-cfg>,gvn<no-pre>,"
                  "correlated-propagation,instcombine<no-verify-fixpoint>,"
                  "dse,adce,simplifycfg");
  // instcombine may have replaced one library function with another.
  declareMathPure(*F);
}

} // namespace gfx
