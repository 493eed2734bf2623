#include "passes/loops/DebugInfo.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfx {
namespace {

bool isUsableIn(const DbgVariableRecord &Record, const Function &F) {
  return !Record.isDbgAssign() && all_of(Record.location_ops(), [&](Value *V) {
    if (auto *I = dyn_cast_or_null<Instruction>(V))
      return I->getFunction() == &F;
    auto *Arg = dyn_cast_or_null<Argument>(V);
    return !Arg || Arg->getParent() == &F;
  });
}

class Adopter {
  DISubprogram &Subprogram;
  DenseMap<const MDNode *, MDNode *> Scopes;

  /// The scopes are new, so equal variables give one uniqued node.
  DILocalVariable *adopt(const DILocalVariable &Old) {
    TempDILocalVariable New = Old.clone();
    New->replaceOperandWith(
        0, DILocalScope::cloneScopeForSubprogram(*Old.getScope(), Subprogram,
                                                 Old.getContext(), Scopes));
    return MDNode::replaceWithUniqued(std::move(New));
  }

public:
  explicit Adopter(DISubprogram &Subprogram) : Subprogram(Subprogram) {}

  DebugLoc adopt(const DebugLoc &Loc) {
    if (!Loc || Loc->getInlinedAtScope()->getSubprogram() == &Subprogram)
      return Loc;
    return DebugLoc::replaceInlinedAtSubprogram(
        Loc, Subprogram, Subprogram.getContext(), Scopes);
  }

  void adopt(Instruction &I) {
    for (DbgRecord &Record : make_early_inc_range(I.getDbgRecordRange())) {
      auto *Variable = dyn_cast<DbgVariableRecord>(&Record);
      if (!Variable || !isUsableIn(*Variable, *I.getFunction())) {
        Record.eraseFromParent();
        continue;
      }
      if (!Record.getDebugLoc().getInlinedAt())
        Variable->setVariable(adopt(*Variable->getVariable()));
      Record.setDebugLoc(adopt(Record.getDebugLoc()));
    }
    I.setDebugLoc(adopt(I.getDebugLoc()));
    I.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    updateLoopMetadataDebugLocations(I, [&](Metadata *Entry) -> Metadata * {
      auto *Loc = dyn_cast_or_null<DILocation>(Entry);
      return Loc ? adopt(DebugLoc(Loc)).get() : Entry;
    });
  }
};

} // namespace

DebugLoc describeFunction(Function &New, const Function &Origin,
                          unsigned Line) {
  DISubprogram *Old = Origin.getSubprogram();
  if (!Old)
    return {};
  DIBuilder Builder(*New.getParent(), /*AllowUnresolved=*/false,
                    Old->getUnit());
  DISubprogram *Subprogram = Builder.createFunction(
      Old->getUnit(), New.getName(), New.getName(), Old->getFile(), Line,
      Builder.createSubroutineType(Builder.getOrCreateTypeArray({})), Line,
      DINode::FlagArtificial,
      DISubprogram::toSPFlags(/*IsLocalToUnit=*/true, /*IsDefinition=*/true,
                              Old->isOptimized()));
  Builder.finalizeSubprogram(Subprogram);
  New.setSubprogram(Subprogram);
  return DILocation::get(New.getContext(), Line, 0, Subprogram);
}

void adoptDebugInfo(Function &F) {
  if (!F.getSubprogram())
    return;
  Adopter Adopt(*F.getSubprogram());
  for (Instruction &I : instructions(F))
    Adopt.adopt(I);
}

void showLinesToGcov(Function &F) {
  if (!F.getParent()->getNamedMetadata("llvm.gcov"))
    return;
  auto Flatten = [&](auto &Code) {
    if (const DILocation *Loc = Code.getDebugLoc().get())
      Code.setDebugLoc(DILocation::get(F.getContext(), Loc->getLine(),
                                       Loc->getColumn(), Loc->getScope()));
  };
  for (Instruction &I : instructions(F)) {
    Flatten(I);
    for_each(I.getDbgRecordRange(), Flatten);
  }
  adoptDebugInfo(F);
}

void redeclareVariable(Value &Original, Value &Copy, BasicBlock &Block) {
  for (DbgVariableRecord *Declare : findDVRDeclares(&Original)) {
    DbgVariableRecord *New = Declare->clone();
    New->replaceVariableLocationOp(&Original, &Copy);
    Block.insertDbgRecordBefore(New, Block.getTerminator()->getIterator());
  }
}

} // namespace gfx
