#include "passes/loops/LibraryCalls.h"
#include "passes/loops/Marks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr StringLiteral CallAttribute = "gfx-library-call";

/// Whether it is in std::__gfx_par, or is a lambda of a function there.
bool isInLibrary(const Function &F) {
  return F.getName().ltrim("_ZNK").starts_with("St9__gfx_par");
}

/// The library's functions that reach a marker through the library alone.
SetVector<Function *> findLaunching(Module &M) {
  SetVector<Function *> Found;
  auto AddCallers = [&](Function *Callee) {
    for (User *U : Callee->users())
      if (auto *Call = dyn_cast<CallBase>(U);
          Call && isInLibrary(*Call->getFunction()))
        Found.insert(Call->getFunction());
  };
  for (StringRef Name : {marker::Loop, marker::Offloads})
    if (Function *Marker = M.getFunction(Name))
      AddCallers(Marker);
  for (unsigned Next = 0; Next < Found.size(); ++Next)
    AddCallers(Found[Next]);
  return Found;
}

class CallCopier {
public:
  CallCopier(const SetVector<Function *> &Launching, CallBase &Call,
             unsigned Number)
      : Launching(Launching), Caller(*Call.getFunction()),
        Loc(Call.getDebugLoc()), Number(Number) {}

  Function *copy(Function &Original) {
    if (Function *Known = Copies.lookup(&Original))
      return Known;
    ValueToValueMapTy Map;
    Function &F = *(Copies[&Original] = CloneFunction(&Original, Map));
    F.setName(Caller.getName() + ".par");
    F.setLinkage(Function::InternalLinkage);
    F.setComdat(nullptr);
    F.addFnAttr(CallAttribute, std::to_string(Number));
    if (Loc)
      moveToCall(F);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Launching.contains(Call->getCalledFunction()))
        Call->setCalledFunction(copy(*Call->getCalledFunction()));
    return &F;
  }

private:
  void moveToCall(Function &F) const {
    stripDebugInfo(F);
    DISubprogram *Around = Loc->getScope()->getSubprogram();
    DIBuilder Builder(*F.getParent(), true, Around->getUnit());
    DISubprogram *Own = Builder.createFunction(
        Loc->getFile(), Around->getName(), "", Loc->getFile(), Loc->getLine(),
        Builder.createSubroutineType(Builder.getOrCreateTypeArray({})),
        Loc->getLine(), DINode::FlagArtificial,
        DISubprogram::SPFlagDefinition | DISubprogram::SPFlagLocalToUnit);
    Builder.finalizeSubprogram(Own);
    F.setSubprogram(Own);
    DILocation *Here =
        DILocation::get(F.getContext(), Loc->getLine(), Loc->getColumn(), Own);
    for (Instruction &I : instructions(F))
      I.setDebugLoc(Here);

    const Place Where = Place::of(Loc);
    for (CallBase *Marker : callsTo(F, marker::Loop)) {
      IRBuilder<> B(Marker);
      Marker->setArgOperand(2, B.CreateGlobalString(Where.File));
      Marker->setArgOperand(3, B.getInt32(Where.Line));
      Marker->setArgOperand(4, B.getInt32(Where.Column));
    }
  }

  const SetVector<Function *> &Launching;
  Function &Caller;
  const DILocation *Loc;
  unsigned Number;
  DenseMap<Function *, Function *> Copies;
};

} // namespace

void separateLibraryCalls(Module &M) {
  if (!M.getFunction(marker::Offloads))
    return;
  const SetVector<Function *> Launching = findLaunching(M);
  SmallVector<CallBase *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Launching.contains(&F) &&
          Launching.contains(Call->getCalledFunction()))
        Calls.push_back(Call);
  for (auto [Number, Call] : enumerate(Calls))
    Call->setCalledFunction(
        CallCopier(Launching, *Call, Number).copy(*Call->getCalledFunction()));

  // The originals would become kernels too.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Function &F : make_early_inc_range(M))
      if (F.use_empty() && F.isDiscardableIfUnused() &&
          Launching.contains(&F)) {
        F.eraseFromParent();
        Changed = true;
      }
}

std::optional<unsigned> libraryCallOf(const Function &F) {
  unsigned Number = 0;
  if (F.getFnAttribute(CallAttribute)
          .getValueAsString()
          .getAsInteger(10, Number))
    return std::nullopt;
  return Number;
}

std::string withoutLibraryNames(StringRef Name) {
  const std::string Rest = Regex("^(__[a-z]+(\\.|->))+").sub("", Name);
  return StringRef(Rest).starts_with("__") ? "data of the call" : Rest;
}

void answerLibraryCalls(Module &M,
                        function_ref<std::string(unsigned)> Obstacle) {
  Function *Marker = M.getFunction(marker::Offloads);
  if (!Marker)
    return;
  for (User *U : to_vector(Marker->users())) {
    auto &Call = cast<CallBase>(*U);
    std::string Reason = stringOperand(Call, 1).str();
    const std::optional<unsigned> Number = libraryCallOf(*Call.getFunction());
    if (Reason.empty())
      Reason = Number ? Obstacle(*Number) : "it is called through a pointer";
    if (StringRef(Reason).contains(marker::Offloads))
      Reason = "it calls another parallel algorithm";
    if (SmallVector<StringRef, 2> Quoted;
        Regex("'(__[a-z]+[.-][^']*)'").match(Reason, &Quoted))
      Reason.replace(Quoted[1].data() - Reason.data(), Quoted[1].size(),
                     withoutLibraryNames(Quoted[1]));
    if (!Reason.empty())
      OptimizationRemarkEmitter(Call.getFunction())
          .emit(OptimizationRemarkMissed(RemarkName, "InLibrary", &Call)
                << "this call is left to the standard library: "
                << ore::NV("Reason", Reason));
    Call.replaceAllUsesWith(ConstantInt::get(Call.getType(), Reason.empty()));
    eraseCall(Call);
  }
}

} // namespace gfx
