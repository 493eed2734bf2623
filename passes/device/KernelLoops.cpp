#include "passes/device/KernelLoops.h"
#include "passes/device/Compare.h"
#include "passes/device/DeviceVersions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;

namespace gfx {
namespace {

/// The operands of a gfx.for that precede its captures.
constexpr unsigned FirstCapture = 2;

/// Whether \p V only reads a variable in order to pass it to a loop.
bool isCaptureLoad(Value &V) {
  auto *Load = dyn_cast<LoadInst>(&V);
  return Load && isa<AllocaInst>(Load->getPointerOperand()) &&
         all_of(Load->uses(), [](Use &U) {
           return ForCall::from(U.getUser()) &&
                  U.getOperandNo() >= FirstCapture;
         });
}

/// The instructions of \p F that do not depend on the bodies of its loops.
SmallVector<Instruction *> surroundings(Function &F) {
  SmallVector<Instruction *> Found;
  for (Instruction &I : instructions(F)) {
    auto *Local = dyn_cast<AllocaInst>(&I);
    if (!(Local && Local->isStaticAlloca()) && !isCaptureLoad(I))
      Found.push_back(&I);
  }
  return Found;
}

bool haveSameSize(const AllocaInst &A, const AllocaInst &B) {
  return A.getAllocationSize(A.getDataLayout()) ==
         B.getAllocationSize(A.getDataLayout());
}

class Matcher {
  Function &Host, &Device;
  Comparator Compare{&Host, &Device};
  DenseMap<Value *, Value *> ToHost, ToDevice;

  /// Pairs two values, unless one has another partner.
  bool pair(Value *H, Value *D) {
    return ToHost.try_emplace(D, H).first->second == H &&
           ToDevice.try_emplace(H, D).first->second == D;
  }

  bool sameValue(Value *H, Value *D) {
    if (auto *Callee = dyn_cast<Function>(H);
        Callee && differsOnDevice(*Callee))
      return false;
    if (H == D)
      return true;
    if (isa<Constant>(H) && isa<Constant>(D))
      return Compare.same(*cast<Constant>(H), *cast<Constant>(D));
    if (isa<AllocaInst>(H) && isa<AllocaInst>(D) &&
        !haveSameSize(*cast<AllocaInst>(H), *cast<AllocaInst>(D)))
      return false;
    return H->getValueID() == D->getValueID() && pair(H, D);
  }

  bool sameInstruction(Instruction &H, Instruction &D) {
    if (!pair(&H, &D) || !pair(H.getParent(), D.getParent()))
      return false;
    auto HostLoop = ForCall::from(&H), DeviceLoop = ForCall::from(&D);
    if (HostLoop && DeviceLoop)
      return sameValue(HostLoop->count(), DeviceLoop->count());
    return Compare.same(H, D) &&
           all_of(zip(H.operands(), D.operands()), [&](auto Operands) {
             return sameValue(std::get<0>(Operands), std::get<1>(Operands));
           });
  }

  /// For a variable that only loops use, which can only be known by its name.
  Value *findVariable(AllocaInst &D) {
    auto *H = dyn_cast_or_null<AllocaInst>(
        Host.getValueSymbolTable()->lookup(D.getName()));
    if (H && haveSameSize(*H, D) && !ToDevice.contains(H))
      return H;
    return IRBuilder<>(&Host.getEntryBlock().front())
        .Insert(D.clone(), D.getName());
  }

public:
  Matcher(Function &Host, Function &Device) : Host(Host), Device(Device) {}

  /// Returns the first of the host's instructions that differs, or null.
  Instruction *run() {
    SmallVector<Instruction *> H = surroundings(Host), D = surroundings(Device);
    if (Host.arg_size() != Device.arg_size())
      return H.front();
    for (auto [HostArg, DeviceArg] : zip(Host.args(), Device.args()))
      pair(&HostArg, &DeviceArg);
    for (auto [First, Second] : zip(H, D))
      if (!sameInstruction(*First, *Second))
        return First;
    return H.size() == D.size() ? nullptr : H.back();
  }

  ForCall partnerOf(const ForCall &Loop) const {
    return *ForCall::from(ToDevice.lookup(&Loop.call()));
  }

  /// The host's value for an operand of the device's loop.
  Value *translate(IRBuilderBase &B, Value *D) {
    if (isa<Constant>(D))
      return D;
    if (Value *Known = ToHost.lookup(D))
      return Known;
    if (auto *Local = dyn_cast<AllocaInst>(D))
      return findVariable(*Local);
    return B.CreateLoad(D->getType(),
                        translate(B, cast<LoadInst>(D)->getPointerOperand()));
  }
};

} // namespace

std::optional<ForCall> insertDeviceLoop(const ForCall &Loop, Function &Device,
                                        Place &Difference) {
  Matcher Match(*Loop.call().getFunction(), Device);
  if (Instruction *First = Match.run()) {
    Difference = Place::of(*First);
    return std::nullopt;
  }
  IRBuilder<> B(&Loop.call());
  CallBase &Partner = Match.partnerOf(Loop).call();
  SmallVector<Value *> Operands;
  for (Value *Operand : Partner.args())
    Operands.push_back(Match.translate(B, Operand));
  return ForCall::from(B.CreateCall(Partner.getCalledFunction(), Operands));
}

} // namespace gfx
