#include "passes/loops/Marks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {

CallBase *asCallTo(Value *V, StringRef Name) {
  auto *Call = dyn_cast<CallBase>(V);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->getName() == Name ? Call : nullptr;
}

SmallVector<CallBase *> callsTo(Function &F, StringRef Name) {
  SmallVector<CallBase *> Calls;
  if (F.getParent()->getFunction(Name))
    for (Instruction &I : instructions(F))
      if (CallBase *Call = asCallTo(&I, Name))
        Calls.push_back(Call);
  return Calls;
}

void eraseCall(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  (Invoke ? changeToCall(Invoke) : &Call)->eraseFromParent();
}

StringRef stringOperand(const CallBase &Call, unsigned Index) {
  StringRef Text;
  getConstantStringInfo(Call.getArgOperand(Index), Text);
  return Text;
}

Place placeOperands(const CallBase &Marker) {
  unsigned First = Marker.arg_size() - 3;
  auto Number = [&](unsigned Index) -> unsigned {
    auto *Known = dyn_cast<ConstantInt>(Marker.getArgOperand(Index));
    return Known ? Known->getZExtValue() : 0;
  };
  return {stringOperand(Marker, First).str(), Number(First + 1),
          Number(First + 2)};
}

bool hasMark(MDNode *LoopId, StringRef Mark) {
  return findOptionMDForLoopID(LoopId, Mark);
}

bool isMarked(MDNode *LoopId) {
  return hasMark(LoopId, mark::Offload) || hasMark(LoopId, mark::Parallel);
}

bool hasMarkedLoop(const Function &F) {
  return any_of(F, [](const BasicBlock &Block) {
    return isMarked(Block.getTerminator()->getMetadata(LLVMContext::MD_loop));
  });
}

MDNode *withMark(LLVMContext &Context, MDNode *LoopId, StringRef Mark,
                 const Place &Where) {
  auto Number = [&](unsigned N) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(Context), N));
  };
  SmallVector<MDNode *> Entries{
      MDNode::get(Context, MDString::get(Context, Mark))};
  if (Where.Line)
    Entries.push_back(
        MDNode::get(Context, {MDString::get(Context, mark::Location),
                              MDString::get(Context, Where.File),
                              Number(Where.Line), Number(Where.Column)}));
  return makePostTransformationMetadata(Context, LoopId, {}, Entries);
}

void keepMarksApart(Function &F) {
  if (none_of(F, [](BasicBlock &Block) {
        MDNode *Id = Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
        return isMarked(Id) || hasMark(Id, mark::Simd);
      }))
    return;
  LoopInfo Loops{DominatorTree(F)};
  for (Loop *L : Loops.getLoopsInPreorder())
    if (MDNode *Id = L->getLoopID();
        !Id || all_of(drop_begin(Id->operands()), [](Metadata *Entry) {
          return isa_and_nonnull<DILocation>(Entry);
        }))
      L->setLoopID(withMark(F.getContext(), Id, "gfx.loop.serial"));
}

Place placeOf(MDNode *LoopId) {
  MDNode *Entry = findOptionMDForLoopID(LoopId, mark::Location);
  if (Entry && Entry->getNumOperands() == 4) {
    auto *File = dyn_cast_or_null<MDString>(Entry->getOperand(1));
    auto *Line =
        mdconst::dyn_extract_or_null<ConstantInt>(Entry->getOperand(2));
    auto *Column =
        mdconst::dyn_extract_or_null<ConstantInt>(Entry->getOperand(3));
    if (File && Line && Column)
      return {File->getString().str(), unsigned(Line->getZExtValue()),
              unsigned(Column->getZExtValue())};
  }
  for (const MDOperand &Operand : LoopId->operands())
    if (auto *Loc = dyn_cast_or_null<DILocation>(Operand))
      return Place::of(Loc);
  return {};
}

} // namespace gfx
