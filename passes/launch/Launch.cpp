#include "passes/launch/Launch.h"
#include "gfx/abi.h"
#include "passes/common/Frontend.h"
#include "passes/kernel/Prepare.h"
#include "passes/launch/Register.h"
#include "passes/loops/Fetches.h"
#include "passes/loops/ForCall.h"
#include "passes/loops/Marks.h"
#include "passes/support/Imports.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

constexpr StringLiteral LaunchName = "gfx.launch";
constexpr StringLiteral HeldAttribute = "gfx-held";
/// Places in a GfxRegion.
enum RegionField {
  FlagsField = 1,
  HostField = 9,
  ImageField,
  ObstacleField = 12,
  ImportsField = 14,
  OnGpuField
};
enum LaunchOperand {
  RegionOperand,
  CountOperand,
  ClauseCountOperand,
  FirstClause
};

Constant *privateGlobal(Module &M, Constant *Contents, const Twine &Name,
                        bool IsConstant = true) {
  return new GlobalVariable(M, Contents->getType(), IsConstant,
                            GlobalValue::PrivateLinkage, Contents, Name);
}

Constant *describe(Module &M, const Region &R, unsigned CaptureCount) {
  IRBuilder<> B(M.getContext());
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  auto OrNull = [&](Constant *C) { return C ? C : Null; };
  auto Text = [&](StringRef S) -> Constant * {
    return B.CreateGlobalString(S, "gfx.text", 0, &M);
  };
  SmallVector<Constant *> Names;
  for (StringRef Name : R.ParamNames)
    Names.push_back(Text(Name));
  Constant *NameTable =
      R.Image ? privateGlobal(
                    M,
                    ConstantArray::get(
                        ArrayType::get(B.getPtrTy(), Names.size()), Names),
                    "gfx.names")
              : Null;
  return privateGlobal(
      M,
      ConstantStruct::getAnon(
          {B.getInt32(GFX_ABI_VERSION), B.getInt32(R.Flags), Text(R.Where.File),
           Text(R.Function), B.getInt32(R.Where.Line), B.getInt32(R.Rank),
           B.getInt32(CaptureCount * CaptureSlotSize),
           B.getInt32(R.VariableCount), OrNull(R.Prepare), OrNull(R.Host),
           OrNull(R.Image), NameTable,
           R.Obstacle.empty() ? Null : Text(R.Obstacle),
           privateGlobal(M, Null, "gfx.state", /*IsConstant=*/false),
           listSymbols(M, R.Imports),
           R.OnGpu ? describe(M, *R.OnGpu, R.GpuCaptures.size()) : Null}),
      "gfx.region");
}

/// Stores \p Values in a new stack object: in \p Slot bytes each, or else as
/// the members of a struct.
Value *pack(IRBuilderBase &B, ArrayRef<Value *> Values, unsigned Slot) {
  if (Values.empty())
    return ConstantPointerNull::get(B.getPtrTy());
  SmallVector<Type *> Types;
  for (Value *V : Values)
    Types.push_back(Slot ? B.getIntNTy(Slot * 8) : V->getType());
  auto *Layout = StructType::get(B.getContext(), Types);
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *Block = IRBuilder<>(&Entry.front()).CreateAlloca(Layout);
  Block->setAlignment(Align(16));
  for (auto [Index, V] : enumerate(Values))
    B.CreateStore(V, B.CreateStructGEP(Layout, Block, Index));
  return Block;
}

/// One operand of each clause of \p Launch.
SmallVector<Value *> clauseOperands(const CallBase &Launch, unsigned Which) {
  const uint64_t Count =
      cast<ConstantInt>(Launch.getArgOperand(ClauseCountOperand))
          ->getZExtValue();
  SmallVector<Value *> Found;
  for (uint64_t Clause : seq(Count))
    Found.push_back(Launch.getArgOperand(
        FirstClause + Clause * marker::ClauseOperandCount + Which));
  return Found;
}

/// The base of a GFX_CLAUSE_ORIGINAL, or null.
Value *originalFlagOf(const CallBase &Launch) {
  for (auto [Kind, Base] : zip(clauseOperands(Launch, marker::ClauseKind),
                               clauseOperands(Launch, marker::ClauseBase)))
    if (match(Kind, m_SpecificInt(GFX_CLAUSE_ORIGINAL)))
      return Base;
  return nullptr;
}

void lowerLaunch(CallBase &Launch) {
  IRBuilder<> B(&Launch);
  SmallVector<Value *> Operands(Launch.args());
  ArrayRef<Value *> Rest = ArrayRef(Operands).drop_front(FirstClause);
  unsigned Fields =
      cast<ConstantInt>(Operands[ClauseCountOperand])->getZExtValue() *
      marker::ClauseOperandCount;
  Value *ClauseBlock = pack(B, Rest.take_front(Fields), 0);
  Value *CaptureBlock = pack(B, Rest.drop_front(Fields), CaptureSlotSize);
  FunctionCallee Entry = Launch.getModule()->getOrInsertFunction(
      Launch.hasFnAttr(HeldAttribute) ? "__gfx_launch_held" : "__gfx_launch",
      B.getVoidTy(), B.getPtrTy(), B.getPtrTy(), B.getInt32Ty(), B.getPtrTy(),
      B.getInt64Ty());
  replaceCall(Launch, Entry,
              {Operands[RegionOperand], ClauseBlock,
               Operands[ClauseCountOperand], CaptureBlock,
               Operands[CountOperand]});
}

/// \p I if it is a clause that asks for a fetch, and otherwise null.
CallBase *asFetch(Instruction *I) {
  CallBase *Clause = I ? asCallTo(I, marker::Clause) : nullptr;
  auto *Kind =
      Clause ? dyn_cast<ConstantInt>(Clause->getArgOperand(marker::ClauseKind))
             : nullptr;
  return Kind && Kind->isNegative() ? Clause : nullptr;
}

/// Null unless \p I is the transfer of a fetch.
CallBase *clauseOfFetch(Instruction &I) {
  return asCallTo(&I, marker::Transfer) ? asFetch(I.getPrevNode()) : nullptr;
}

void emitFetch(CallBase &Transfer, CallBase &Clause) {
  Module &M = *Transfer.getModule();
  IRBuilder<> B(M.getContext());
  if (cast<ConstantInt>(Clause.getArgOperand(marker::ClauseKind))
          ->getSExtValue() == FetchAllClause) {
    replaceCall(Transfer,
                M.getOrInsertFunction("__gfx_fetch_all", B.getVoidTy()), {})
        .setDoesNotThrow();
  } else {
    replaceCall(Transfer,
                M.getOrInsertFunction("__gfx_fetch", B.getVoidTy(),
                                      B.getPtrTy(), B.getInt64Ty()),
                {Clause.getArgOperand(marker::ClauseBase),
                 Clause.getArgOperand(marker::ClauseSize)})
        .setDoesNotThrow();
  }
  Clause.eraseFromParent();
}

} // namespace

Clauses findClauses(CallBase &Call, const DominatorTree &DT) {
  if (CallBase *Fetch = clauseOfFetch(Call))
    return {Fetch};
  Clauses Found;
  for (Instruction *I = &Call; I;) {
    const DomTreeNode *Above = DT[I->getParent()]->getIDom();
    I = I->getPrevNode() ? I->getPrevNode()
        : Above          ? Above->getBlock()->getTerminator()
                         : nullptr;
    if (I && (asFetch(I) || clauseOfFetch(*I)))
      continue;
    if (!I || ForCall::from(I) || asCallTo(I, marker::Transfer))
      break;
    if (CallBase *Clause = asCallTo(I, marker::Clause))
      Found.push_back(Clause);
  }
  std::reverse(Found.begin(), Found.end());
  return Found;
}

CallBase *firstClause(const Clauses &Markers, ArrayRef<GfxClauseKind> Kinds,
                      std::optional<StringRef> Name) {
  for (CallBase *Clause : Markers) {
    auto *Kind =
        dyn_cast<ConstantInt>(Clause->getArgOperand(marker::ClauseKind));
    if (Kind && is_contained(Kinds, Kind->getZExtValue()) &&
        (!Name || stringOperand(*Clause, marker::ClauseName) == Name))
      return Clause;
  }
  return nullptr;
}

void emitLaunch(CallBase &Call, const Region &R, const Clauses &Markers) {
  if (CallBase *Fetch = clauseOfFetch(Call))
    return emitFetch(Call, *Fetch);
  Module &M = *Call.getModule();
  IRBuilder<> B(M.getContext());
  std::optional<ForCall> Loop = ForCall::from(&Call);
  SmallVector<Value *> Captures;
  if (Loop)
    Captures = Loop->captures();
  append_range(Captures, R.GpuCaptures);

  SmallVector<Value *> Operands{describe(M, R, Captures.size()),
                                Loop ? Loop->count() : B.getInt64(0),
                                B.getInt32(Markers.size())};
  for (CallBase *Clause : Markers) {
    append_range(Operands, Clause->args());
    Clause->eraseFromParent();
  }
  append_range(Operands, Captures);
  FunctionCallee Launch = M.getOrInsertFunction(
      LaunchName,
      FunctionType::get(B.getVoidTy(),
                        {B.getPtrTy(), B.getInt64Ty(), B.getInt32Ty()}, true));
  // Merging two launches would make the number of clauses a phi.
  replaceCall(Call, Launch, Operands).addFnAttr(Attribute::NoMerge);
}

bool isLaunch(const CallBase &Call) {
  return Call.getCalledOperand()->getName() == LaunchName;
}

SmallVector<CallBase *> launchesIn(Module &M) {
  SmallVector<CallBase *> Found;
  if (Function *Abstract = M.getFunction(LaunchName))
    for (User *Launch : Abstract->users())
      Found.push_back(cast<CallBase>(Launch));
  return Found;
}

bool canBeHeld(const CallBase &Call) {
  if (!isLaunch(Call))
    return false;
  auto *Described = dyn_cast<GlobalVariable>(Call.getArgOperand(RegionOperand));
  if (!Described)
    return false;
  const Constant *Fields = Described->getInitializer();
  uint64_t Flags = cast<ConstantInt>(Fields->getAggregateElement(FlagsField))
                       ->getZExtValue();
  if (!(Flags & GFX_REGION_OFFLOAD) || (Flags & GFX_REGION_KERNEL) ||
      Fields->getAggregateElement(HostField)->isNullValue())
    return false;
  for (auto [Kind, Count] : zip(clauseOperands(Call, marker::ClauseKind),
                                clauseOperands(Call, marker::ClauseCount))) {
    auto *Known = dyn_cast<ConstantInt>(Kind);
    if (!Known || Known->equalsInt(GFX_CLAUSE_SIGNAL) ||
        Known->equalsInt(GFX_CLAUSE_WAIT) ||
        (Known->equalsInt(GFX_CLAUSE_ORIGINAL)
             ? !match(Count, m_Zero())
             : Known->getZExtValue() >= GFX_CLAUSE_SOURCE &&
                   !Known->equalsInt(GFX_CLAUSE_UNPROVED)))
      return false;
  }
  return true;
}

bool isOriginalFlag(const Value &Variable) {
  return isa<AllocaInst>(Variable) &&
         any_of(Variable.users(), [&](const User *U) {
           const auto *Call = dyn_cast<CallBase>(U);
           return Call && isLaunch(*Call) && originalFlagOf(*Call) == &Variable;
         });
}

bool isNoWait(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && canBeHeld(*Call) &&
         any_of(clauseOperands(*Call, marker::ClauseFlags), [](Value *Operand) {
           auto *Flags = dyn_cast<ConstantInt>(Operand);
           return Flags && (Flags->getZExtValue() & GFX_CLAUSE_NOWAIT);
         });
}

void markHeld(CallBase &Launch) {
  Launch.addFnAttr(Attribute::get(Launch.getContext(), HeldAttribute));
}

/// The image that a GPU would run as it is, or null.
static Constant *findGpuImage(const Constant &Fields) {
  auto Has = [&](RegionField Field) {
    return !Fields.getAggregateElement(Field)->isNullValue();
  };
  if (Has(OnGpuField))
    return findGpuImage(
        *cast<GlobalVariable>(Fields.getAggregateElement(OnGpuField))
             ->getInitializer());
  return Has(ImageField) && !Has(ObstacleField) && !Has(ImportsField)
             ? Fields.getAggregateElement(ImageField)
             : nullptr;
}

/// Lets the runtime get ready for the launches that optimisation has left. An
/// image refers to nothing, so the linker can still drop a loop that is unused.
static void announceImages(Module &M) {
  SetVector<Constant *> Images;
  bool IsAsked = false;
  for (CallBase *Launch : launchesIn(M)) {
    auto *Region =
        dyn_cast<GlobalVariable>(Launch->getArgOperand(RegionOperand));
    const Constant *Fields = Region ? Region->getInitializer() : nullptr;
    if (!Fields || Fields->getAggregateElement(HostField)->isNullValue() ||
        !(cast<ConstantInt>(Fields->getAggregateElement(FlagsField))
              ->getZExtValue() &
          (GFX_REGION_OFFLOAD | GFX_REGION_KERNEL)))
      continue;
    if (Constant *Image = findGpuImage(*Fields))
      Images.insert(Image);
    IsAsked |= none_of(
        clauseOperands(*Launch, marker::ClauseFlags), [](Value *Operand) {
          auto *Flags = dyn_cast<ConstantInt>(Operand);
          return Flags && (Flags->getZExtValue() & GFX_CLAUSE_OPTIONAL);
        });
  }
  registerWithRuntime(M, "image", Images.getArrayRef(), EarlyPriority);
  if (IsAsked)
    callAtStart(M, "__gfx_expect_device");
}

bool lowerLaunches(Module &M) {
  Function *Abstract = M.getFunction(LaunchName);
  if (!Abstract)
    return false;
  announceImages(M);
  for (CallBase *Launch : launchesIn(M))
    lowerLaunch(*Launch);
  Abstract->eraseFromParent();
  return true;
}

} // namespace gfx
