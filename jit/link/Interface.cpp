// Works out what a linked kernel needs from a launch.
//
//   body(ptr %p)                     body(ptr readonly %p, ptr %g, i64 %p.host)
//     store 1, @gfx.shared.0    =>     store 1, %g
//     icmp eq %p, null                 icmp eq %p.host, 0
//
// A pointer that is compared, converted or stored takes its value on the host.
// So any pointer that the body loads is a host address.
#include "jit/link/Link.h"
#include "passes/common/Hops.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr uint32_t ReadAndWritten = GFX_PARAM_READ | GFX_PARAM_WRITTEN;

bool isPointer(const Value *V) { return V->getType()->isPointerTy(); }

class InterfaceBuilder {
  Kernel &K;
  std::vector<LinkedParam> &Params;
  /// For each parameter, the value that stands for it in the body.
  SmallVector<Value *> Sources;
  DenseMap<Value *, unsigned> Numbers;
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

  SmallVector<Value *, 1> rootsOf(Value *Pointer) const {
    return findRoots(Pointer, [&](Value *V) { return Numbers.contains(V); });
  }

  void addHostAddresses() {
    auto AddressOf = [&](IRBuilderBase &B, Value *Pointer) {
      Value *StandIn = B.CreateFreeze(PoisonValue::get(B.getInt64Ty()));
      addParam(StandIn, LinkedParam::AddressOf, Numbers.lookup(Pointer));
      return StandIn;
    };
    useHostAddresses(
        *K.Body, [&](Value *V) { return Numbers.contains(V); }, AddressOf,
        [](Value *) { return false; });
  }

  void boundHops() {
    SmallPtrSet<Value *, 8> Tables;
    Needs |= findHops(
        *K.Body, [&](Value *V) { return Numbers.contains(V); },
        [&](Value *Root) {
          return Numbers.contains(Root) &&
                 K.Reductions.contains(Numbers.lookup(Root));
        },
        Tables);
    for (auto [Source, Number] : Numbers)
      if ((Needs & GFX_NEEDS_HOPS) && isPointer(Source) &&
          !Tables.contains(Source))
        Params[Number].Flags |= GFX_PARAM_LEAF;
  }

  /// Whether \p I may still show the address that a parameter has on a device.
  bool showsAddress(Instruction &I) const {
    auto MayMove = [&](Value *V) {
      return isPointer(V) && any_of(rootsOf(V), [&](Value *Root) {
               return Numbers.contains(Root);
             });
    };
    if (none_of(I.operand_values(), MayMove))
      return false;
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      return isPointer(I.getOperand(1));
    return !isa<LoadInst, StoreInst, MemIntrinsic, GetElementPtrInst, PHINode,
                SelectInst, FreezeInst, ICmpInst>(I);
  }

  void noteAccesses(Instruction &I) {
    forEachAccess(I, [&](Value *Pointer, Value *, bool Reads, bool Writes) {
      for (Value *Root : rootsOf(Pointer))
        if (Numbers.contains(Root))
          Params[Numbers.lookup(Root)].Flags |=
              (Reads ? GFX_PARAM_READ : 0) | (Writes ? GFX_PARAM_WRITTEN : 0);
        else if (!isa<AllocaInst, GlobalVariable>(Root))
          Needs |= GFX_NEEDS_HOST_ADDRESSES;
    });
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
    addHostAddresses();
    for (Instruction &I : instructions(*K.Body)) {
      if (showsAddress(I))
        Needs |= GFX_NEEDS_HOST_ADDRESSES;
      noteAccesses(I);
      noteArithmetic(I);
    }
    if (Needs & GFX_NEEDS_HOST_ADDRESSES)
      boundHops();
    findShapes(collect(*K.Body), [&](Value *V) {
      if (isa<Argument>(V) && Numbers.contains(V))
        Params[Numbers.lookup(V)].Flags |= GFX_PARAM_SHAPE;
      return false;
    });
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
