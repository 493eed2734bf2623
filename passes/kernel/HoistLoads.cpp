#include "passes/kernel/HoistLoads.h"
#include "gfx/abi.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Names.h"
#include "passes/clone/Placeholders.h"
#include "passes/common/Team.h"
#include "passes/loops/ForCall.h"
#include "passes/loops/Marks.h"
#include "passes/support/Imports.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace gfx {
namespace {

/// Drivers limit the size of a kernel's parameters. Past this many, only
/// pointers are hoisted, since a kernel cannot use those otherwise.
constexpr unsigned MaxScalarPeeks = 48;

/// Whether \p Pointer varies only because it chooses, as std::max does, and one
/// of its choices is a fixed address.
bool mayChooseFixed(Value *Pointer, const Invariants &Invariant) {
  auto *Select = dyn_cast<SelectInst>(Pointer);
  return Select && !Invariant.contains(Select) &&
         any_of(drop_begin(Select->operands()), [&](Value *Choice) {
           return Invariant.contains(Choice) || isa<SelectInst>(Choice);
         });
}

/// *(c ? p : q)  ==>  c ? *p : *q
void splitChosenLoads(Function &F) {
  Invariants Invariant(F);
  SmallVector<LoadInst *> Pending;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple())
      Pending.push_back(Load);

  // Selects that share their operands have exponentially many paths.
  unsigned Budget = 4 * Pending.size();
  while (!Pending.empty() && Budget) {
    LoadInst *Load = Pending.pop_back_val();
    if (!mayChooseFixed(Load->getPointerOperand(), Invariant))
      continue;
    --Budget;
    auto *Select = cast<SelectInst>(Load->getPointerOperand());
    Instruction *Arms[2];
    SplitBlockAndInsertIfThenElse(Select->getCondition(), Load, &Arms[0],
                                  &Arms[1]);
    PHINode *Chosen = IRBuilder<>(Load).CreatePHI(Load->getType(), 2);
    for (auto [Arm, Choice] : zip(Arms, drop_begin(Select->operands()))) {
      auto *Copy = cast<LoadInst>(Load->clone());
      Copy->setOperand(0, Choice);
      Copy->insertBefore(Arm->getIterator());
      Chosen->addIncoming(Copy, Arm->getParent());
      Pending.push_back(Copy);
    }
    Load->replaceAllUsesWith(Chosen);
    Load->eraseFromParent();
  }
  for (BasicBlock *Block : post_order(&F))
    for (Instruction &I : make_early_inc_range(reverse(*Block)))
      if (isa<SelectInst>(I) && I.use_empty())
        I.eraseFromParent();
}

void hoistAddresses(Function &F) {
  Invariants Invariant(F);
  IRBuilder<> B(F.getEntryBlock().getTerminator());
  B.SetCurrentDebugLocation({});
  Evaluator Ahead(Invariant, B);
  SmallVector<std::pair<Instruction *, Value *>> Hoisted;
  for (BasicBlock &Block : drop_begin(F))
    for (Instruction &I : Block)
      if (Invariant.contains(&I) && (I.getType()->isPointerTy() ||
                                     placeholderKind(&I) != Placeholder::None))
        Hoisted.emplace_back(&I, Ahead.get(&I));
  for (auto [Old, New] : Hoisted) {
    Old->replaceAllUsesWith(New);
    Old->eraseFromParent();
  }
}

/// Decides which loads to hoist, given the addresses that are invariant so far.
class LoadChooser {
  Function &F;
  Invariants Invariant;
  PostDominatorTree PDT;
  SmallVector<Access, 0> Accesses;

  /// They may write through any pointer that reaches them.
  bool CallsImports = callsImports(F);
  bool HasInnerLoops = !ForCall::allIn(F).empty();
  SmallVector<Location> Written;
  SmallPtrSet<Value *, 8> WrittenRoots;
  /// Roots that will be on the device in any case.
  SmallPtrSet<Value *, 8> Arrays;
  /// Roots that a declaration makes private.
  SmallPtrSet<Value *, 8> Declared;
  DenseMap<BasicBlock *, Instruction *> FirstWrite;
  df_iterator_default_set<BasicBlock *> AfterWrite;

  void noteWrite(Instruction &I) {
    Instruction *&First = FirstWrite[I.getParent()];
    if (!First || I.comesBefore(First))
      First = &I;
    for (BasicBlock *Next : successors(I.getParent()))
      for ([[maybe_unused]] BasicBlock *Later :
           depth_first_ext(Next, AfterWrite))
        ;
  }

  bool mayFollowWrite(LoadInst &Load, Value *Root) const {
    auto *Capture = dyn_cast<Argument>(Root);
    if (Capture && Capture->hasNoAliasAttr() && !WrittenRoots.contains(Root) &&
        !CallsImports && !HasInnerLoops)
      return false;
    Instruction *First = FirstWrite.lookup(Load.getParent());
    return AfterWrite.contains(Load.getParent()) ||
           (First && First->comesBefore(&Load));
  }

  bool isCertainlyReadable(LoadInst &Load) const {
    return PDT.dominates(Load.getParent(), &F.getEntryBlock()) ||
           isDereferenceablePointer(Load.getPointerOperand(), Load.getType(),
                                    F.getDataLayout());
  }

  /// The flags of the peek that can replace \p A, if one can and should.
  std::optional<unsigned> judge(const Access &A, bool HasRoom) const {
    auto *Load = dyn_cast<LoadInst>(A.I);
    if (!Load || !Load->isSimple() || !A.Fixed || A.Roots.size() != 1 ||
        !fitsInRegister(Load->getType()))
      return std::nullopt;
    Value *Root = A.Roots.front();
    if (isLocal(Root) || Declared.contains(Root) ||
        placeholderKind(Root) == Placeholder::Accumulator ||
        any_of(Written, [&](Location L) { return L.overlaps(*A.Fixed); }))
      return std::nullopt;

    bool Guarded = mayFollowWrite(*Load, Root);
    // It is not yet known what an inner loop writes.
    if (Guarded && HasInnerLoops)
      return std::nullopt;
    // An element of an array is cheap to load in place, and may be costly to
    // fetch. But an integer may well be a size.
    bool IsWorthIt =
        !Arrays.contains(Root) || (Load->getType()->isIntegerTy() && !Guarded);
    if (!Load->getType()->isPointerTy() && !(HasRoom && IsWorthIt))
      return std::nullopt;
    return (Guarded ? GFX_PEEK_GUARDED : 0) |
           (isCertainlyReadable(*Load) ? 0 : GFX_PEEK_SPECULATIVE);
  }

public:
  explicit LoadChooser(Function &F)
      : F(F), Invariant(F), PDT(F), Accesses(findAccesses(F, Invariant)) {
    for (const Access &A : Accesses) {
      if (!A.Fixed)
        Arrays.insert(A.Roots.begin(), A.Roots.end());
      if (A.Writes && A.Fixed)
        Written.push_back(*A.Fixed);
      if (A.Writes && !all_of(A.Roots, isLocal)) {
        WrittenRoots.insert(A.Roots.begin(), A.Roots.end());
        noteWrite(*A.I);
      }
    }
    for (Instruction &I : instructions(F))
      if (isOpaqueCall(I) || I.isAtomic() || isBarrier(&I))
        noteWrite(I);
    for (CallBase *Marker : callsTo(F, marker::Variable))
      if (!Marker->hasFnAttr(marker::MemberAttribute))
        Declared.insert(Marker->getArgOperand(marker::VariableBase));
  }

  bool hoist() {
    BasicBlock &Entry = F.getEntryBlock();
    IRBuilder<> B(Entry.getTerminator());
    unsigned Peeks = count_if(Entry, [](Instruction &I) {
      return placeholderKind(&I) == Placeholder::Peek;
    });
    SmallVector<std::pair<Instruction *, Value *>> Hoisted;
    for (const Access &A : Accesses)
      if (std::optional<unsigned> Flags = judge(A, Peeks < MaxScalarPeeks)) {
        B.SetCurrentDebugLocation(A.I->getDebugLoc());
        Instruction *Last = Entry.getTerminator()->getPrevNode();
        CallInst *Peek =
            getOrCreatePeek(B, A.I->getType(), A.Pointer, *Flags, "");
        namePeek(*Peek, *cast<LoadInst>(A.I));
        Hoisted.emplace_back(A.I, Peek);
        Peeks += Last != Entry.getTerminator()->getPrevNode();
      }
    for (auto [Load, Peek] : Hoisted) {
      Load->replaceAllUsesWith(Peek);
      Load->eraseFromParent();
    }
    return !Hoisted.empty();
  }
};

} // namespace

void hoistInvariantLoads(Function &Clone) {
  // A new entry block holds the allocas and what is hoisted, and nothing else.
  BasicBlock &Old = Clone.getEntryBlock();
  auto *Entry = BasicBlock::Create(Clone.getContext(), "ahead", &Clone, &Old);
  for (Instruction &I : make_early_inc_range(Old))
    if (isa<AllocaInst>(I) && isa<Constant>(I.getOperand(0)))
      I.moveBefore(*Entry, Entry->end());
  BranchInst::Create(&Old, Entry);

  splitChosenLoads(Clone);
  do
    hoistAddresses(Clone);
  while (LoadChooser(Clone).hoist());
}

} // namespace gfx
