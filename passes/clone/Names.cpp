#include "passes/clone/Names.h"
#include "passes/loops/ForCall.h"
#include "passes/support/Diagnostics.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr StringLiteral ContainerAttribute = "gfx-container";

bool isMember(const GEPOperator &Step) {
  return Step.getSourceElementType()->isStructTy() &&
         Step.getNumIndices() == 2 && !Step.getName().starts_with("arrayidx");
}

std::string spellIndex(Value *Index) {
  while (auto *Cast = dyn_cast<CastInst>(Index))
    Index = Cast->getOperand(0);
  if (auto *Number = dyn_cast<ConstantInt>(Index))
    return std::to_string(Number->getSExtValue());
  return isa<Argument>(Index) && Index->hasName() ? sourceName(*Index) : "...";
}

/// Whether \p Address is that of a named object, and not a pointer's value.
bool isObject(Value *Address) {
  auto *Capture = dyn_cast<Argument>(Address);
  return isa<GEPOperator, GlobalVariable>(Address) ||
         (Capture && Capture->getDereferenceableBytes());
}

std::string spellMember(Value *Owner, StringRef Member);

/// The object at \p Address, or else the pointer that holds that address. A
/// library's own members are left out: a vector's name, not "_M_start".
std::string spellObject(Value *Address) {
  auto *Step = dyn_cast<GEPOperator>(Address);
  if (!Step)
    return sourceName(*Address);
  Value *Owner = Step->getPointerOperand();
  if (Step->getName().starts_with("arrayidx"))
    return spellObject(Owner) + "[" + spellIndex(*std::prev(Step->idx_end())) +
           "]";
  if (isMember(*Step) && isUsersName(*Step) &&
      !Step->getName().starts_with("_"))
    return spellMember(Owner, sourceName(*Step));
  return spellObject(Owner);
}

std::string spellMember(Value *Owner, StringRef Member) {
  std::string Object = spellObject(Owner);
  if (Object == "this")
    return Member.str();
  return Object + (isObject(Owner) ? "." : "->") + Member.str();
}

/// Whether \p Load stands in the text of a marked loop, and not in a callee.
bool isInLoopsText(const LoadInst &Load) {
  const DISubprogram *Scope = Load.getDebugLoc()->getScope()->getSubprogram();
  return any_of(*Load.getModule(), [&](const Function &F) {
    return F.getSubprogram() == Scope && ForCall::isIteration(F);
  });
}

/// For a load in the user's own code. IR forgets the first member of a struct,
/// the members of a global, and what a lambda has captured; the source does
/// not.
std::string spellPointer(LoadInst &Load) {
  Value *Address = Load.getPointerOperand();
  auto *Step = dyn_cast<GEPOperator>(Address);
  std::string Object = spellObject(Address);
  std::string Text = spellingAt(Load.getDebugLoc());
  if (Text.empty() || (Step && Step->getName().starts_with("arrayidx") &&
                       Step->getResultElementType()->isPointerTy()))
    return Object;
  // A subscript of 0 has left no step, and its place is that of the array.
  if (Text == Object)
    return isa<Argument>(Address) && !isObject(Address) ? Object + "[0]"
                                                        : Object;
  if (isInLoopsText(Load))
    return Text;
  StringRef Last = StringRef(Text).substr(Text.find_last_of(".>") + 1);
  return Step && sourceName(*Step) == Last ? Object
                                           : spellMember(Address, Last);
}

} // namespace

void namePeek(CallInst &Peek, LoadInst &Load) {
  if (Peek.hasName())
    return;
  bool IsLibrarys = isInSystemHeader(Load.getDebugLoc());
  if (IsLibrarys && Load.getType()->isPointerTy())
    Peek.addFnAttr(Attribute::get(Peek.getContext(), ContainerAttribute));
  Peek.setName(encodeName(IsLibrarys ? spellObject(Load.getPointerOperand())
                                     : spellPointer(Load)));
}

bool isInContainer(const Value *Pointer) {
  const auto *Call = dyn_cast<CallInst>(Pointer);
  return Call && Call->hasFnAttr(ContainerAttribute);
}

} // namespace gfx
