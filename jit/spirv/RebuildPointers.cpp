// SPIR-V's pointers have an address space and an element type. The host's have
// neither, and the back end's guesses fail where pointers meet. So all pointer
// arithmetic becomes integer arithmetic, and each access makes its own pointer.
//
//   %p = phi ptr [%a, ...], [%q, ...]        %o = phi i64 [0, ...], [%n, ...]
//   load float, ptr %p                  =>   %p = getelementptr i8, %a, %o
//   %q = getelementptr i8, %p, 4             load float, ptr addrspace(1) %p
//                                            %n = add i64 %o, 4
//
// The integer is an offset where a pointer has one possible base: an argument,
// a local or a global. Otherwise it is an address.
#include "jit/kernel/Target.h"
#include "jit/spirv/Legalize.h"
#include "passes/common/Compat.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gfx::spirv {
namespace {

constexpr unsigned ConstantSpace = 2;
constexpr unsigned GenericSpace = 4;

/// Whether \p Object is reached from among other memory only as generic.
bool isNearby(const Value *Object) {
  return isa<AllocaInst>(Object) ||
         (isa<GlobalVariable>(Object) &&
          Object->getType()->getPointerAddressSpace() == GroupSpace);
}

bool isPointer(const Value *V) { return V->getType()->isPtrOrPtrVectorTy(); }

class PointerRebuilder {
public:
  explicit PointerRebuilder(Function &F) : F(F), B(F.getContext()) {
    LocalsEscape = any_of(collect<AllocaInst>(F), [](AllocaInst *Local) {
      // Only math functions are still called, and they keep no pointer.
      return none_of(Local->users(), IsaPred<CallInst>) &&
             compat::mayBeCaptured(Local);
    });
    for (AddrSpaceCastInst *Cast : collect<AddrSpaceCastInst>(F))
      LocalsEscape |=
          isNearby(getUnderlyingObject(Cast, 0)) && compat::mayBeCaptured(Cast);
  }

  Error run() {
    SmallVector<Instruction *> Work;
    for (BasicBlock *Block : ReversePostOrderTraversal(&F))
      for (Instruction &I : *Block)
        if (!isa<AllocaInst, CallInst>(I) &&
            (isPointer(&I) || any_of(I.operand_values(), isPointer)))
          Work.push_back(&I);
    // Origins are found first, while the old pointers are still intact.
    for (Instruction *I : Work) {
      noteOrigin(I);
      for (Value *Operand : I->operand_values())
        noteOrigin(Operand);
    }

    for (Instruction *I : Work)
      if (!rewrite(*I))
        return refuse(Twine("SPIR-V cannot have a pointer in this '") +
                      I->getOpcodeName() + "'");
    for (Instruction *I : Work)
      if (auto *Phi = dyn_cast<PHINode>(I))
        completePhi(*Phi);
    for (Instruction *I : Dead)
      replace(I, PoisonValue::get(I->getType()));
    return Error::success();
  }

private:
  struct Origin {
    Value *Base;    ///< Null if there may be several, or it is unknown.
    unsigned Space; ///< Where an address without a base points.
  };

  void noteOrigin(Value *V) {
    if (isPointer(V) && !Origins.contains(V))
      Origins[V] = findOrigin(V);
  }

  Origin findOrigin(Value *Pointer) const {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
    auto IsBase = IsaPred<Argument, AllocaInst, GlobalVariable>;
    if (Objects.size() == 1 && IsBase(Objects.front()))
      return {const_cast<Value *>(Objects.front()), GlobalSpace};
    bool MayBeLocal = any_of(Objects, [&](const Value *Object) {
      return isNearby(Object) || (LocalsEscape && isa<Instruction>(Object));
    });
    return {nullptr, MayBeLocal ? GenericSpace : GlobalSpace};
  }

  /// A table's copy in an address space. Constant memory is the faster, but
  /// has no addresses in common with the others.
  Value *placed(Value *Base, unsigned Space) {
    auto *Table = dyn_cast<GlobalVariable>(Base);
    if (!Table || Table->getAddressSpace() != 0)
      return Base;
    GlobalVariable *&Copy = Tables[{Table, Space}];
    if (!Copy) {
      Copy = new GlobalVariable(*F.getParent(), Table->getValueType(), true,
                                GlobalValue::InternalLinkage,
                                Table->getInitializer(), "gfx_table", nullptr,
                                GlobalValue::NotThreadLocal, Space);
      Copy->setAlignment(Table->getAlign());
    }
    return Copy;
  }

  /// The offset from the pointer's base, or its address if it has none.
  Value *number(Value *Pointer) {
    Value *Known = Numbers.lookup(Pointer);
    if (Known)
      return Known;
    auto *Fixed = dyn_cast<ConstantExpr>(Pointer);
    if (Fixed && !Origins[Pointer].Base)
      return ConstantFoldCastOperand(Instruction::PtrToInt, Fixed,
                                     B.getInt64Ty(), F.getDataLayout());
    return B.getInt64(0);
  }

  Value *address(Value *Pointer) {
    Value *Base = Origins[Pointer].Base;
    if (!Base)
      return number(Pointer);
    Base = placed(Base, GlobalSpace);
    if (isNearby(Base))
      Base = B.CreateAddrSpaceCast(Base, B.getPtrTy(GenericSpace));
    Value *Start = B.Insert(new PtrToIntInst(Base, B.getInt64Ty()));
    return B.CreateAdd(Start, number(Pointer));
  }

  /// \p Operand, in the form that the pointer \p User is kept in.
  Value *numberFor(Value *User, Value *Operand) {
    return Origins[User].Base ? number(Operand) : address(Operand);
  }

  Value *materialize(Value *Pointer) {
    auto [Base, Space] = Origins[Pointer];
    if (!Base)
      return B.Insert(new IntToPtrInst(number(Pointer), B.getPtrTy(Space)));
    Base = placed(Base, ConstantSpace);
    return B.Insert(
        GetElementPtrInst::Create(B.getInt8Ty(), Base, number(Pointer)));
  }

  /// The number of the pointer that \p I gives, or null.
  Value *computeNumber(Instruction &I) {
    Value *First = I.getOperand(0);
    switch (I.getOpcode()) {
    case Instruction::GetElementPtr: {
      Value *Offset = emitGEPOffset(&B, F.getDataLayout(), &I);
      return B.CreateAdd(Offset, numberFor(&I, First));
    }
    case Instruction::AddrSpaceCast:
      return numberFor(&I, First);
    case Instruction::Select: {
      Value *IfTrue = numberFor(&I, I.getOperand(1));
      return B.CreateSelect(First, IfTrue, numberFor(&I, I.getOperand(2)));
    }
    case Instruction::PHI:
      return B.CreatePHI(B.getInt64Ty(), I.getNumOperands());
    case Instruction::IntToPtr:
      return B.CreateZExt(First, B.getInt64Ty());
    case Instruction::Load:
      return B.CreateAlignedLoad(B.getInt64Ty(), materialize(First),
                                 cast<LoadInst>(I).getAlign(), I.isVolatile());
    default:
      return nullptr;
    }
  }

  bool rewrite(Instruction &I) {
    B.SetInsertPoint(&I);
    if (isPointer(&I)) {
      Value *Number = I.getType()->isVectorTy() ? nullptr : computeNumber(I);
      Numbers[&I] = Number;
      Dead.push_back(&I);
      return Number;
    }
    if (compat::isPointerToInteger(I)) {
      I.replaceAllUsesWith(
          B.CreateTrunc(address(I.getOperand(0)), I.getType()));
      Dead.push_back(&I);
      return true;
    }
    if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
      rewriteCompare(*Compare);
      return true;
    }
    if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
      return false;
    unsigned Place = isa<StoreInst>(I) ? 1 : 0;
    if (isa<StoreInst>(I) && isPointer(I.getOperand(0)))
      I.setOperand(0, address(I.getOperand(0)));
    I.setOperand(Place, materialize(I.getOperand(Place)));
    return true;
  }

  void rewriteCompare(ICmpInst &Compare) {
    Value *Base = Origins[Compare.getOperand(0)].Base;
    bool SameBase = Base && Base == Origins[Compare.getOperand(1)].Base;
    // An argument may point into the middle of its object.
    if (SameBase)
      Compare.setPredicate(Compare.getSignedPredicate());
    Compare.dropPoisonGeneratingFlags();
    for (Use &Side : Compare.operands())
      Side = SameBase ? number(Side) : address(Side);
  }

  void completePhi(PHINode &Old) {
    auto *New = cast<PHINode>(Numbers[&Old]);
    for (auto [V, From] : zip(Old.incoming_values(), Old.blocks())) {
      B.SetInsertPoint(From->getTerminator());
      bool Repeated = New->getBasicBlockIndex(From) >= 0;
      New->addIncoming(Repeated ? New->getIncomingValueForBlock(From)
                                : numberFor(&Old, V),
                       From);
    }
  }

  Function &F;
  IRBuilder<> B;
  bool LocalsEscape;
  DenseMap<Value *, Origin> Origins;
  DenseMap<Value *, Value *> Numbers;
  DenseMap<std::pair<GlobalVariable *, unsigned>, GlobalVariable *> Tables;
  SmallVector<Instruction *> Dead;
};

} // namespace

Error rebuildPointers(Kernel &K) {
  SmallVector<Constant *> Globals;
  for (GlobalVariable &Global : K.M->globals()) {
    Global.removeDeadConstantUsers();
    if (!Global.use_empty() && Global.getInitializer()->needsRelocation())
      return refuse("SPIR-V cannot have the constant '" + Global.getName() +
                    "', which holds addresses");
    Globals.push_back(&Global);
  }
  convertUsersOfConstantsToInstructions(Globals);
  // A freeze would hide the base of its pointer.
  for (FreezeInst *Freeze : collect<FreezeInst>(*K.Entry))
    if (isPointer(Freeze))
      replace(Freeze, Freeze->getOperand(0));
  return PointerRebuilder(*K.Entry).run();
}

} // namespace gfx::spirv
