#include "passes/kernel/Legality.h"
#include "passes/clone/Clone.h"
#include "passes/clone/Messages.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/MathFunctions.h"
#include "passes/common/Team.h"
#include "passes/support/Imports.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

Problem problem(const Instruction &I, const Twine &Reason, const Twine &Note) {
  return {Reason.str(), Place::of(I), Note.str()};
}

bool startsWithAny(StringRef Name, ArrayRef<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

Problem describeCall(CallBase &Call, Function &Callee) {
  StringRef Symbol = Callee.getName();
  std::string Name = sourceName(Callee);
  auto IsInCallee = [&](User *U) {
    return isa<CallBase>(U) && cast<CallBase>(U)->getFunction() == &Callee;
  };
  if (Call.getAttributes().hasFnAttr(RecursiveAttribute) ||
      any_of(Callee.users(), IsInCallee))
    return problem(Call, "it calls '" + Name + "', which is recursive",
                   "the call is here");
  if (ForCall::from(&Call))
    return problem(Call, "its parallel loops are recursive, or nest too deeply",
                   "this loop is one of them");
  if (!Callee.isDeclaration() && !Callee.isInterposable() &&
      !Callee.isVarArg() && isInlineViable(Callee).isSuccess()) {
    // Otherwise its target came to light only after inlining.
    if (!Call.getFunction()->hasFnAttribute(TooLargeAttribute))
      return problem(Call, "it makes a virtual or indirect call",
                     "the call is here");
    return problem(Call,
                   "with its callees it has more than " +
                       Twine(MaxInlinedInstructions) + " instructions",
                   "this call of '" + Name + "' could not be inlined");
  }
  if (startsWithAny(Symbol, {"__cxa_throw", "__cxa_allocate_exception",
                             "__cxa_rethrow", "__cxa_begin_catch"}) ||
      StringRef(Name).starts_with("std::__throw_"))
    return problem(Call, "it may throw an exception", "it is thrown here");
  if (isMessageFunction(Symbol))
    return problem(Call,
                   Call.use_empty()
                       ? "it prints to a stream other than stdout or stderr"
                       : "it uses the result of '" + Name + "'",
                   "the call is here");
  if (Symbol.starts_with("__cxa_guard"))
    return problem(Call, "it initialises a static local variable",
                   "the variable is initialised here");
  if (startsWithAny(Symbol, {"_Znw", "_Zna", "_Zdl", "_Zda"}) ||
      is_contained({"malloc", "calloc", "realloc", "free", "aligned_alloc",
                    "posix_memalign"},
                   Symbol))
    return problem(Call, "it allocates or frees memory",
                   "'" + Name + "' is called here");
  if (StringRef(Name).starts_with("std::") &&
      (StringRef(Name).contains("stream") || StringRef(Name).contains("_ios<")))
    return problem(Call, "it uses an I/O stream", "the stream is used here");
  StringRef Advice =
      Callee.isVarArg() || !Callee.isDeclaration()
          ? ""
          : "; if it is your own, mark it '__declspec(target(gfx))'";
  return problem(Call,
                 "it calls '" + Name + "', which a GPU cannot run" + Advice,
                 "the call is here");
}

std::optional<Problem> checkIntrinsic(IntrinsicInst &Call) {
  Function &Callee = *Call.getCalledFunction();
  switch (Call.getIntrinsicID()) {
  case Intrinsic::threadlocal_address:
    return problem(Call,
                   "it uses the thread-local variable '" +
                       sourceName(*Call.getArgOperand(0)) + "'",
                   "it is used here");
  case Intrinsic::stacksave:
  case Intrinsic::stackrestore:
    return problem(Call, "it has a local array of variable length",
                   "it is declared here");
  default:
    if (!Callee.isTargetIntrinsic() &&
        (Call.hasFnAttr(Attribute::Speculatable) || isa<MemIntrinsic>(Call) ||
         Call.isAssumeLikeIntrinsic()))
      return std::nullopt;
    return problem(Call,
                   "it uses '" + Callee.getName() + "', which needs the CPU",
                   "it is used here");
  }
}

std::optional<Problem> checkCall(CallBase &Call) {
  if (Call.isInlineAsm())
    return problem(Call, "it has inline assembly", "the assembly is here");
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return problem(Call, "it makes a virtual or indirect call",
                   "the call is here");
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(&Call))
    return checkIntrinsic(*Intrinsic);
  if (isMessage(Call))
    return checkMessage(cast<CallInst>(Call));
  if (isMathCall(Call) || isImportCall(Call) ||
      teamCallOf(&Call) != TeamCall::None ||
      placeholderKind(&Call) != Placeholder::None)
    return std::nullopt;
  return describeCall(Call, *Callee);
}

bool isExtendedPrecision(const Value *V) {
  Type *T = V->getType()->getScalarType();
  return T->isX86_FP80Ty() || T->isFP128Ty();
}

std::optional<Problem> check(Instruction &I) {
  if (isExtendedPrecision(&I) || any_of(I.operands(), isExtendedPrecision))
    return problem(I, "it uses 'long double'", "it is used here");
  if (auto *Call = dyn_cast<CallBase>(&I))
    return checkCall(*Call);
  if (auto *Local = dyn_cast<AllocaInst>(&I);
      Local && !Local->isStaticAlloca() &&
      placeholderKind(Local->getArraySize()) != Placeholder::Required)
    return problem(I, "it has a local array of variable length",
                   "it is declared here");
  if (I.isEHPad() || isa<ResumeInst>(I))
    return problem(I, "it handles exceptions", "the handler is here");
  if (isa<IndirectBrInst, VAArgInst>(I))
    return problem(I, "it uses '" + Twine(I.getOpcodeName()) + "'",
                   "it is used here");
  return std::nullopt;
}

bool isOnlyRead(const Value &Address) {
  return all_of(Address.users(), [](const User *U) {
    return isa<LoadInst>(U) || (isa<GetElementPtrInst>(U) && isOnlyRead(*U));
  });
}

} // namespace

void assumeRecursionReturns(Function &Clone) {
  for (BasicBlock &Block : Clone)
    if (auto *Call = dyn_cast<InvokeInst>(Block.getTerminator());
        Call && Call->getAttributes().hasFnAttr(RecursiveAttribute))
      changeToCall(Call);
}

std::optional<Problem> findObstacle(Function &Clone) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Clone))
    for (Instruction &I : *Block)
      if (std::optional<Problem> Found = check(I))
        return Found;
  return std::nullopt;
}

std::optional<Problem> findThreadDependence(Function &Clone) {
  MapVector<Value *, Instruction *> Read;
  SmallPtrSet<Value *, 4> Changed;
  for (Instruction &I : instructions(Clone))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address) {
      if (isOnlyRead(I))
        Read.insert({Call->getArgOperand(0), &I});
      else
        Changed.insert(Call->getArgOperand(0));
    }
  for (auto [Variable, Use] : Read)
    if (!Changed.contains(Variable))
      return problem(*Use,
                     "it reads the thread-local variable '" +
                         sourceName(*Variable) + "'",
                     "copy it to a local variable before the loop");
  return std::nullopt;
}

} // namespace gfx
