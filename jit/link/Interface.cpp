// Works out what a linked kernel needs from a launch.
//
//   body(ptr %p)                     body(ptr readonly %p, ptr %g, i64 %p.host)
//     store 1, @gfx.shared.0    =>     store 1, %g
//     icmp eq %p, null                 icmp eq %p.host, 0
//
// A pointer that is compared, converted or stored takes its value on the host.
// So any pointer that the body loads is a host address.
#include "jit/link/Link.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr uint32_t ReadAndWritten = GFX_PARAM_READ | GFX_PARAM_WRITTEN;

bool isPointer(const Value *V) { return V->getType()->isPointerTy(); }

/// The pointers from which \p Pointer may be derived.
SmallVector<Value *, 1> findRoots(Value *Pointer) {
  SmallVector<Value *, 1> Roots;
  SmallSetVector<Value *, 8> Seen;
  Seen.insert(Pointer);
  for (unsigned Index = 0; Index < Seen.size(); ++Index) {
    Value *V = Seen[Index];
    if (isa<GEPOperator, FreezeInst, PHINode, SelectInst>(V))
      Seen.set_union(to_vector(
          make_filter_range(cast<User>(V)->operand_values(), isPointer)));
    else if (!isa<ConstantPointerNull, UndefValue>(V))
      Roots.push_back(V);
  }
  return Roots;
}

class InterfaceBuilder {
  Kernel &K;
  std::vector<LinkedParam> &Params;
  /// For each parameter, the value that stands for it in the body.
  SmallVector<Value *> Sources;
  DenseMap<Value *, unsigned> Numbers;
  DenseMap<Value *, Value *> HostAddresses;
  uint32_t Needs = 0;

  void addParam(Value *Source, LinkedParam::Origin From, uint32_t Number) {
    Numbers[Source] = Params.size();
    Sources.push_back(Source);
    Params.push_back({From, Number, 0});
  }

  void addGlobals() {
    for (GlobalVariable &Global : K.M->globals()) {
      StringRef Name = Global.getName();
      uint32_t Number = 0;
      if (!Name.consume_front("gfx.shared.") || Name.getAsInteger(10, Number))
        continue;
      convertUsersOfConstantsToInstructions({&Global});
      addParam(&Global, LinkedParam::Global, Number);
    }
  }

  bool mayMove(Value *V) const {
    return isPointer(V) && any_of(findRoots(V), [&](Value *Root) {
             return Numbers.contains(Root);
           });
  }

  Value *computeHostAddress(Value *Pointer) {
    auto *I = dyn_cast<Instruction>(Pointer);
    IRBuilder<> B(K.M->getContext());
    B.SetInsertPoint(I ? *I->getInsertionPointAfterDef()
                       : K.Body->getEntryBlock().getFirstInsertionPt());
    Type *Long = B.getInt64Ty();
    if (Numbers.contains(Pointer)) {
      Value *StandIn = B.CreateFreeze(PoisonValue::get(Long));
      addParam(StandIn, LinkedParam::AddressOf, Numbers.lookup(Pointer));
      return StandIn;
    }
    if (isa<GetElementPtrInst>(Pointer))
      return B.CreateAdd(hostAddress(I->getOperand(0)),
                         emitGEPOffset(&B, K.M->getDataLayout(), I));
    if (isa<SelectInst>(Pointer))
      return B.CreateSelect(I->getOperand(0), hostAddress(I->getOperand(1)),
                            hostAddress(I->getOperand(2)));
    if (isa<FreezeInst>(Pointer))
      return B.CreateFreeze(hostAddress(I->getOperand(0)));
    auto *Phi = dyn_cast<PHINode>(Pointer);
    if (!Phi)
      return B.CreatePtrToInt(Pointer, Long);
    B.SetInsertPoint(Phi);
    PHINode *Twin = B.CreatePHI(Long, Phi->getNumIncomingValues());
    HostAddresses[Phi] = Twin;
    for (auto [Incoming, From] : zip(Phi->incoming_values(), Phi->blocks()))
      Twin->addIncoming(hostAddress(Incoming), From);
    return Twin;
  }

  Value *hostAddress(Value *Pointer) {
    if (Value *Known = HostAddresses.lookup(Pointer))
      return Known;
    Value *Address = computeHostAddress(Pointer);
    return HostAddresses[Pointer] = Address;
  }

  static bool haveOneRoot(Value *Left, Value *Right) {
    auto Roots = findRoots(Left);
    return Roots.size() == 1 && Roots == findRoots(Right);
  }

  /// Leaves what it replaces in place, without uses.
  void useHostAddresses(Instruction &I) {
    if (none_of(I.operand_values(), [&](Value *V) { return mayMove(V); }))
      return;
    IRBuilder<> B(&I);
    Value *First = I.getOperand(0);
    if (isa<PtrToIntInst>(I)) {
      I.replaceAllUsesWith(
          B.CreateZExtOrTrunc(hostAddress(First), I.getType()));
    } else if (auto *Compare = dyn_cast<ICmpInst>(&I)) {
      if (!haveOneRoot(First, I.getOperand(1)))
        I.replaceAllUsesWith(B.CreateICmp(Compare->getPredicate(),
                                          hostAddress(First),
                                          hostAddress(I.getOperand(1))));
    } else if (isa<StoreInst>(I)) {
      if (mayMove(First))
        I.setOperand(0, hostAddress(First));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      if (isPointer(I.getOperand(1)))
        Needs |= GFX_NEEDS_HOST_ADDRESSES;
    } else if (!isa<LoadInst, MemIntrinsic, GetElementPtrInst, PHINode,
                    SelectInst, FreezeInst>(I)) {
      Needs |= GFX_NEEDS_HOST_ADDRESSES;
    }
  }

  void noteAccess(Value *Pointer, uint32_t Flags) {
    for (Value *Root : findRoots(Pointer))
      if (Numbers.contains(Root))
        Params[Numbers.lookup(Root)].Flags |= Flags;
      else if (!isa<AllocaInst, GlobalVariable>(Root))
        Needs |= GFX_NEEDS_HOST_ADDRESSES;
  }

  void noteAccesses(Instruction &I) {
    if (isa<LoadInst>(I))
      noteAccess(I.getOperand(0), GFX_PARAM_READ);
    else if (isa<StoreInst>(I))
      noteAccess(I.getOperand(1), GFX_PARAM_WRITTEN);
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      noteAccess(I.getOperand(0), ReadAndWritten);
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      noteAccess(Copy->getRawSource(), GFX_PARAM_READ);
    if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
      noteAccess(Fill->getRawDest(), GFX_PARAM_WRITTEN);
  }

  void noteArithmetic(Instruction &I) {
    SmallVector<Value *> Values(I.operand_values());
    Values.push_back(&I);
    for (Value *V : Values) {
      if (V->getType()->getScalarType()->isDoubleTy())
        Needs |= GFX_NEEDS_FP64;
      if (I.isAtomic() && V->getType()->getPrimitiveSizeInBits() == 64)
        Needs |= GFX_NEEDS_INT64_ATOMICS;
    }
  }

  /// Marks the integers that addresses, divisors and inner loops depend on.
  void findShapes() {
    DominatorTree DT(*K.Body);
    LoopInfo Loops(DT);
    SetVector<Value *> Slice;
    for (Instruction &I : instructions(*K.Body)) {
      Loop *Around = Loops.getLoopFor(I.getParent());
      if (isa<GetElementPtrInst>(I) ||
          (I.isTerminator() && Around && Around->isLoopExiting(I.getParent())))
        Slice.insert(I.value_op_begin(), I.value_op_end());
      else if (I.isIntDivRem())
        Slice.insert(I.getOperand(1));
    }
    for (unsigned Index = 0; Index < Slice.size(); ++Index) {
      Value *V = Slice[Index];
      if (!V->getType()->isIntegerTy() || isa<LoadInst>(V))
        continue;
      if (auto *I = dyn_cast<Instruction>(V))
        Slice.insert(I->value_op_begin(), I->value_op_end());
      else if (Numbers.contains(V))
        Params[Numbers.lookup(V)].Flags |= GFX_PARAM_SHAPE;
    }
  }

  void rebuildSignature() {
    Function &Old = *K.Body;
    SmallVector<Value *> All(make_pointer_range(Old.args()));
    append_range(All, drop_begin(Sources, K.paramCount()));
    SmallVector<Type *> Types;
    for (Value *V : All)
      Types.push_back(V->getType());
    K.Body =
        Function::Create(FunctionType::get(Old.getReturnType(), Types, false),
                         Function::ExternalLinkage, "", *K.M);
    K.Body->takeName(&Old);
    K.Body->setAttributes(Old.getAttributes());
    K.Body->splice(K.Body->end(), &Old);
    for (auto [V, Arg] : zip(All, K.Body->args())) {
      V->replaceUsesWithIf(
          &Arg, [](Use &U) { return isa<Instruction>(U.getUser()); });
      if (auto *StandIn = dyn_cast<Instruction>(V))
        StandIn->eraseFromParent();
    }
    Old.eraseFromParent();
  }

  void describePointer(unsigned P) {
    if (Needs & GFX_NEEDS_HOST_ADDRESSES)
      Params[P].Flags |= ReadAndWritten;
    Argument &Arg = *K.param(P);
    Arg.removeAttr(Attribute::ReadOnly);
    Arg.removeAttr(Attribute::WriteOnly);
    if (!(Params[P].Flags & GFX_PARAM_WRITTEN))
      Arg.addAttr(Attribute::ReadOnly);
    else if (!(Params[P].Flags & GFX_PARAM_READ))
      Arg.addAttr(Attribute::WriteOnly);
  }

public:
  InterfaceBuilder(Kernel &K, std::vector<LinkedParam> &Params)
      : K(K), Params(Params) {}

  uint32_t run() {
    for (unsigned P = 0; P < K.paramCount(); ++P)
      addParam(K.param(P), LinkedParam::Own, P);
    addGlobals();
    for (Instruction *I : collect(*K.Body)) {
      useHostAddresses(*I);
      noteAccesses(*I);
      noteArithmetic(*I);
    }
    for (Instruction *I : collect(*K.Body))
      if (isa<PtrToIntInst, ICmpInst>(I) && I->use_empty())
        I->eraseFromParent();
    findShapes();
    rebuildSignature();
    for (unsigned P = 0; P < K.paramCount(); ++P)
      if (isPointer(K.param(P)) && !K.Reductions.contains(P))
        describePointer(P);
    if ((Needs & GFX_NEEDS_HOST_ADDRESSES) &&
        none_of(instructions(*K.Body), std::mem_fn(&Instruction::isAtomic)))
      Needs |= GFX_NEEDS_NO_ATOMICS;
    return Needs;
  }
};

} // namespace

uint32_t completeInterface(Kernel &K, std::vector<LinkedParam> &Params) {
  return InterfaceBuilder(K, Params).run();
}

} // namespace gfx
