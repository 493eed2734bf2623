// Finds the calls that print or stop, and checks them.
#include "passes/clone/Messages.h"
#include "passes/clone/Endings.h"
#include "passes/clone/Tables.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr StringLiteral MessageName = "gfx.message";
constexpr StringLiteral EndingName = "gfx.ending";

struct MessageFunction {
  StringLiteral Name;
  GfxRecordKind Kind;
  /// A letter for each fixed argument: 'v' goes into the record, 's' is the
  /// stream, and '-' is ignored. Variable arguments go into the record.
  StringLiteral Arguments;
  /// For a function that takes no format, the one that it amounts to.
  const char *Format = nullptr;
};

constexpr MessageFunction Functions[] = {
    {"printf", GFX_RECORD_STDOUT, "v"},
    {"__printf_chk", GFX_RECORD_STDOUT, "-v"},
    {"fprintf", GFX_RECORD_STDOUT, "sv"},
    {"__fprintf_chk", GFX_RECORD_STDOUT, "s-v"},
    {"puts", GFX_RECORD_STDOUT, "v", "%s\n"},
    {"fputs", GFX_RECORD_STDOUT, "vs", "%s"},
    {"putchar", GFX_RECORD_STDOUT, "v", "%c"},
    {"putc", GFX_RECORD_STDOUT, "vs", "%c"},
    {"fputc", GFX_RECORD_STDOUT, "vs", "%c"},
    {"__assert_fail", GFX_RECORD_ASSERT, "vvvv"},
    {"abort", GFX_RECORD_ABORT, "", ""},
    {"_ZSt21__glibcxx_assert_failPKciS0_S0_", GFX_RECORD_ABORT, "vvvv",
     "%s:%d: %s: Assertion '%s' failed.\n"},
    {"llvm.trap", GFX_RECORD_TRAP, ""},
    {"llvm.ubsantrap", GFX_RECORD_TRAP, "-"}};

const MessageFunction *findFunction(StringRef Name) {
  const MessageFunction *Found = find_if(
      Functions, [&](const MessageFunction &F) { return F.Name == Name; });
  return Found == std::end(Functions) ? nullptr : Found;
}

std::optional<GfxRecordKind> kindOfStream(Value *Stream) {
  auto *Load = dyn_cast<LoadInst>(Stream);
  auto *Global = Load ? dyn_cast<GlobalVariable>(Load->getOperand(0)) : nullptr;
  if (Global && Global->getName() == "stdout")
    return GFX_RECORD_STDOUT;
  if (Global && Global->getName() == "stderr")
    return GFX_RECORD_STDERR;
  return std::nullopt;
}

FunctionCallee declareMessage(IRBuilderBase &B) {
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      MessageName, FunctionType::get(B.getVoidTy(), B.getInt32Ty(), true));
  auto *F = cast<Function>(Callee.getCallee());
  F->setOnlyAccessesInaccessibleMemory();
  F->setDoesNotThrow();
  F->addFnAttr(Attribute::NoMerge);
  return Callee;
}

bool mark(CallBase *Call, const MessageFunction &Known) {
  if (!Call->use_empty() ||
      Call->getFunctionType()->getNumParams() != Known.Arguments.size())
    return false;
  std::optional<GfxRecordKind> Kind = Known.Kind;
  SmallVector<Value *> Values;
  for (auto [Index, Arg] : enumerate(Call->args())) {
    char Role = Index < Known.Arguments.size() ? Known.Arguments[Index] : 'v';
    if (Role == 's')
      Kind = kindOfStream(Arg);
    else if (Role == 'v')
      Values.push_back(Arg);
  }
  if (!Kind)
    return false;

  if (auto *Invoke = dyn_cast<InvokeInst>(Call))
    Call = changeToCall(Invoke);
  IRBuilder<> B(Call);
  SmallVector<Value *> Operands{B.getInt32(*Kind)};
  if (Known.Format)
    Operands.push_back(B.CreateGlobalString(Known.Format, "gfx.format"));
  append_range(Operands, Values);
  CallInst *Message = B.CreateCall(declareMessage(B), Operands);
  if (*Kind >= GFX_RECORD_ASSERT)
    Message->setDoesNotReturn();
  else
    Message->addFnAttr(Attribute::WillReturn);
  Call->eraseFromParent();
  return true;
}

/// The values among which selects and phis choose \p V.
SmallVector<Value *> findChoices(Value *V) {
  SmallVector<Value *> Choices;
  SetVector<Value *> Seen;
  Seen.insert(V);
  for (unsigned Index = 0; Index < Seen.size(); ++Index) {
    if (auto *Select = dyn_cast<SelectInst>(Seen[Index]))
      Seen.insert(Select->op_begin() + 1, Select->op_end());
    else if (auto *Phi = dyn_cast<PHINode>(Seen[Index]))
      Seen.insert(Phi->op_begin(), Phi->op_end());
    else
      Choices.push_back(Seen[Index]);
  }
  return Choices;
}

/// What is wrong with printing \p Values by \p Format later, or null.
const char *checkFormat(StringRef Format, ArrayRef<Use> Values) {
  while (Format.contains('%')) {
    Format = Format.split('%').second;
    StringRef Options = Format.take_while(
        [](char C) { return StringRef(GFX_FORMAT_OPTIONS).contains(C); });
    StringRef Letter = Format.substr(Options.size(), 1);
    Format = Format.substr(Options.size() + 1);
    if (Letter == "%" && Options.empty())
      continue;
    if (Letter.empty() || !StringRef("diouxXbBcspaAeEfFgG").contains(Letter))
      return "it prints with a conversion that only the host has";
    if (Values.size() <= Options.count('*'))
      return "it prints with too few arguments for the format";
    Values = Values.drop_front(Options.count('*'));
    if (Letter == "s" && !pointsToConstant(Values.front()))
      return "it prints a string that is not a constant";
    Values = Values.drop_front();
  }
  return nullptr;
}

const char *findFault(CallInst &Message) {
  ArrayRef<Use> Values(Message.arg_begin() + 1, Message.arg_end());
  if (Values.size() > GFX_MAX_RECORD_VALUES)
    return "it prints too many values in one call";
  for (Value *V : Values)
    if (V->getType()->isVectorTy() ||
        Message.getDataLayout().getTypeSizeInBits(V->getType()) > 64)
      return V->getType()->isX86_FP80Ty()
                 ? "it uses 'long double'"
                 : "it prints a value that fits no conversion";

  uint64_t Kind = cast<ConstantInt>(Message.getOperand(0))->getZExtValue();
  if (Kind == GFX_RECORD_ENDING) {
    bool AllReach = all_of(Values, [](Value *V) {
      return !V->getType()->isPointerTy() || leadsToHost(V);
    });
    return AllReach ? nullptr : "it exits or throws with a local's address";
  }
  if (Kind == GFX_RECORD_ASSERT || Kind == GFX_RECORD_TRAP) {
    bool AllConstant = all_of(Values, [](Value *V) {
      return !V->getType()->isPointerTy() || pointsToConstant(V);
    });
    return AllConstant ? nullptr : "it prints a string that is not a constant";
  }
  for (Value *Choice : findChoices(Values.front())) {
    StringRef Format;
    if (!getConstantStringInfo(Choice, Format))
      return "it prints with a format that is not a constant";
    if (const char *Fault = checkFormat(Format, Values.drop_front()))
      return Fault;
  }
  return nullptr;
}

} // namespace

bool markMessages(Function &Clone) {
  SmallVector<std::pair<CallBase *, const MessageFunction *>> Calls;
  for (Instruction &I : instructions(Clone)) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (Callee && Callee->isDeclaration())
      if (const MessageFunction *Known = findFunction(Callee->getName()))
        Calls.emplace_back(Call, Known);
  }
  bool Changed = false;
  for (auto [Call, Known] : Calls) {
    // One that stays is reported under the name that the user wrote.
    Call->addFnAttr(Attribute::NoBuiltin);
    Changed |= mark(Call, *Known);
  }
  return Changed;
}

void createEnding(IRBuilderBase &B, Function &Rest, ArrayRef<Value *> Values) {
  // Unlike other messages it may read memory, so every store before it stays.
  FunctionCallee Callee = Rest.getParent()->getOrInsertFunction(
      EndingName, FunctionType::get(B.getVoidTy(), B.getInt32Ty(), true));
  SmallVector<Value *> Operands{B.getInt32(GFX_RECORD_ENDING), &Rest};
  append_range(Operands, Values);
  CallInst *Message = B.CreateCall(Callee, Operands);
  Message->setDoesNotReturn();
  Message->setCannotMerge();
}

bool isMessage(const Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call &&
         (Call->getCalledOperand()->getName() == MessageName || isEnding(I));
}

bool isEnding(const Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand()->getName() == EndingName;
}

bool isMessageFunction(StringRef Name) { return findFunction(Name); }

std::optional<Problem> checkMessage(CallInst &Message) {
  if (const char *Fault = findFault(Message))
    return Problem{Fault, Place::of(Message), "the call is here"};
  return std::nullopt;
}

} // namespace gfx
