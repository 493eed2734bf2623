#include "passes/loops/ReadMarkers.h"
#include "gfx/abi.h"
#include "passes/loops/CountedLoop.h"
#include "passes/loops/Marks.h"
#include "passes/loops/ScalarRule.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

FunctionType *transferType(LLVMContext &Context) {
  IRBuilder<> B(Context);
  return FunctionType::get(
      B.getVoidTy(), {B.getPtrTy(), B.getInt32Ty(), B.getInt32Ty()}, false);
}

/// Whether \p Address names a member, or a struct that starts with one.
bool isMember(Value *Address) {
  while (auto *Step = dyn_cast<GEPOperator>(Address)) {
    if (Step->getSourceElementType()->isStructTy() || isa<Constant>(Step))
      return true;
    Address = Step->getPointerOperand();
  }
  auto *Global = dyn_cast<GlobalVariable>(Address);
  return Global && Global->getValueType()->isStructTy();
}

/// Whether two addresses in unoptimised code name the same variable.
bool isSameVariable(Value *A, Value *B) {
  if (A == B)
    return true;
  auto *First = dyn_cast<Instruction>(A), *Second = dyn_cast<Instruction>(B);
  return First && Second && isa<LoadInst, GetElementPtrInst>(First) &&
         First->isSameOperationAs(Second) &&
         std::equal(First->op_begin(), First->op_end(), Second->op_begin(),
                    isSameVariable);
}

/// Lets the operations that accumulate into a declared reduction, and no
/// others, be reordered.
void allowReordering(const Loop &L, Value *Variable) {
  auto IsOldValue = [&](Value *V) {
    auto *Load = dyn_cast<LoadInst>(V);
    return Load && isSameVariable(Load->getPointerOperand(), Variable);
  };
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      Instruction *Update;
      Value *Address;
      if (match(&I, m_Store(m_Instruction(Update), m_Value(Address))) &&
          isSameVariable(Address, Variable) && isa<FPMathOperator>(Update) &&
          any_of(Update->operands(), IsOldValue))
        Update->setHasAllowReassoc(true);
    }
}

class MarkerReader {
  Function &F;
  DominatorTree DT;
  LoopInfo LI;

  /// The loop that counts in \p Counter.
  Loop *findLoop(AllocaInst &Counter) const {
    for (User *U : Counter.users())
      if (auto *Load = dyn_cast<LoadInst>(U);
          Load && LI.isLoopHeader(Load->getParent()))
        return LI.getLoopFor(Load->getParent());
    return nullptr;
  }

  /// clang allocates variables in the order of their declarations, and without
  /// optimisation nothing else tells that their scope is the body.
  void moveLocalsIntoBody(const CountedLoop &C, ArrayRef<AllocaInst *> Later) {
    BlockSet Blocks = C.iterationBlocks(DT);
    auto IsInside = [&](User *U) {
      return Blocks.contains(cast<Instruction>(U)->getParent());
    };
    for (AllocaInst *Local : reverse(Later))
      if (!Local->use_empty() && all_of(Local->users(), IsInside))
        Local->moveBefore(*C.Body, C.Body->begin());
  }

  /// A body that never completes is no loop, but its clauses still hold.
  void replaceWithTransfer(CallBase &Marker) {
    if (match(Marker.getArgOperand(0), m_Zero()))
      return;
    FunctionCallee Transfer = F.getParent()->getOrInsertFunction(
        marker::Transfer, transferType(F.getContext()));
    IRBuilder<>(&Marker).CreateCall(
        Transfer, SmallVector<Value *>(drop_begin(Marker.args(), 2)));
  }

  void readLoop(CallBase &Marker) {
    auto *Start =
        Marker.hasOneUse() ? dyn_cast<StoreInst>(Marker.user_back()) : nullptr;
    auto *Counter =
        Start ? dyn_cast<AllocaInst>(Start->getPointerOperand()) : nullptr;
    Marker.replaceAllUsesWith(Constant::getNullValue(Marker.getType()));
    Loop *L = Counter ? findLoop(*Counter) : nullptr;
    if (!L || !isAllocaPromotable(Counter))
      return replaceWithTransfer(Marker);

    SmallVector<AllocaInst *> Later;
    for (Instruction *I = Counter->getNextNode(); I; I = I->getNextNode())
      if (auto *Local = dyn_cast<AllocaInst>(I))
        Later.push_back(Local);
    PromoteMemToReg(Counter, DT);

    ICmpInst *Test = nullptr;
    for (Instruction &I : *L->getHeader())
      if (auto *Compare = dyn_cast<ICmpInst>(&I))
        Test = Compare;
    if (Test) {
      Value *Reloaded = Test->getOperand(1);
      Test->setOperand(1, Marker.getArgOperand(1));
      RecursivelyDeleteTriviallyDeadInstructions(Reloaded);
    }

    bool Offload = !match(Marker.getArgOperand(0), m_Zero());
    L->setLoopID(withMark(F.getContext(), L->getLoopID(),
                          Offload ? mark::Offload : mark::Parallel,
                          placeOperands(Marker)));
    if (std::optional<CountedLoop> Counted = CountedLoop::match(*L))
      moveLocalsIntoBody(*Counted, Later);
  }

  void readSimd(CallBase &Marker) {
    if (Loop *L = LI.getLoopFor(Marker.getParent()))
      L->setLoopID(withMark(F.getContext(), L->getLoopID(), mark::Simd));
  }

  /// Returns whether a marked loop still needs the marker.
  bool readVariable(CallBase &Marker) {
    Loop *L = LI.getLoopFor(Marker.getParent());
    if (!L)
      return false;
    Value *Base = Marker.getArgOperand(marker::VariableBase);
    if (!match(Marker.getArgOperand(marker::VariableOp),
               m_SpecificInt(GFX_OP_PRIVATE)))
      allowReordering(*L, Base);
    if (isMember(Base))
      Marker.addFnAttr(Attribute::get(F.getContext(), marker::MemberAttribute));
    return isMarked(L->getLoopID());
  }

public:
  explicit MarkerReader(Function &F) : F(F), DT(F), LI(DT) {}

  void run() {
    // Inner loops come first, so that each variable moves to the innermost.
    SmallVector<CallBase *> Loops = callsTo(F, marker::Loop);
    for (CallBase *Marker : reverse(Loops))
      readLoop(*Marker);
    applyScalarRule(F, LI);

    SmallVector<CallBase *> Spent;
    for (CallBase *Marker : callsTo(F, marker::Simd)) {
      readSimd(*Marker);
      Spent.push_back(Marker);
    }
    for (CallBase *Marker : callsTo(F, marker::Variable))
      if (!readVariable(*Marker))
        Spent.push_back(Marker);
    for (CallBase *Marker : callsTo(F, marker::Clause))
      if (match(Marker->getArgOperand(marker::ClauseKind),
                m_SpecificInt(GFX_CLAUSE_NONE)))
        Spent.push_back(Marker);

    for (CallBase *Marker : Spent) {
      SmallVector<WeakTrackingVH> Operands(Marker->args());
      eraseCall(*Marker);
      RecursivelyDeleteTriviallyDeadInstructionsPermissive(Operands);
    }
  }
};

} // namespace

bool checkMarkerTypes(Module &M) {
  IRBuilder<> B(M.getContext());
  Type *Void = B.getVoidTy(), *Int = B.getInt32Ty(), *Long = B.getInt64Ty(),
       *Ptr = B.getPtrTy();
  const std::pair<StringRef, FunctionType *> Markers[] = {
      {marker::Loop,
       FunctionType::get(Long, {Int, Long, Ptr, Int, Int}, false)},
      {marker::Simd, FunctionType::get(Void, false)},
      {marker::Serial, FunctionType::get(Void, false)},
      {marker::Offloads, FunctionType::get(Int, {Int, Ptr}, false)},
      {marker::Clause,
       FunctionType::get(Void, {Int, Int, Ptr, Ptr, Long, Long, Long}, false)},
      {marker::Transfer, transferType(M.getContext())},
      {marker::Team,
       FunctionType::get(Long, {Int, Long, Long, Long, Long}, false)},
      {marker::TeamMemory, FunctionType::get(Ptr, {Int, Ptr, Long}, false)},
      {marker::Variable,
       FunctionType::get(Void, {Int, Int, Ptr, Long, Long, Long}, false)}};
  for (auto [Name, Expected] : Markers) {
    Function *Declared = M.getFunction(Name);
    if (!Declared || Declared->getFunctionType() == Expected)
      continue;
    std::string Text;
    raw_string_ostream(Text) << *Expected;
    report(M.getContext(), Severity::Error, {},
           "the marker '" + Name + "' must have the type '" + Text + "'");
    return false;
  }
  return true;
}

bool readMarkers(Function &F) {
  if (all_of(marker::All,
             [&](StringRef Name) { return callsTo(F, Name).empty(); }))
    return false;
  for (StringRef Name : drop_begin(marker::All))
    for (CallBase *Marker : callsTo(F, Name)) {
      Marker->getCalledFunction()->setDoesNotThrow();
      if (auto *Invoke = dyn_cast<InvokeInst>(Marker))
        changeToCall(Invoke);
    }
  for (CallBase *Marker : callsTo(F, marker::Serial))
    Marker->getCalledFunction()->setOnlyAccessesInaccessibleMemory();
  EliminateUnreachableBlocks(F);
  MarkerReader(F).run();
  return true;
}

} // namespace gfx
