#include "passes/device/DeviceVersions.h"
#include "passes/device/Compare.h"
#include "passes/loops/ForCall.h"
#include "passes/loops/Outline.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gfx {
namespace {

/// Null if the module has no device version, or after an error.
std::unique_ptr<Module> takeDeviceModule(Module &M) {
  NamedMDNode *List = M.getNamedMetadata(DeviceMetadata);
  if (!List)
    return nullptr;
  StringRef Bitcode;
  if (List->getNumOperands() == 1 && List->getOperand(0)->getNumOperands() == 1)
    if (auto *Text =
            dyn_cast_or_null<MDString>(List->getOperand(0)->getOperand(0)))
      Bitcode = Text->getString();
  List->eraseFromParent();
  auto Device = parseBitcodeFile({Bitcode, DeviceMetadata}, M.getContext());
  if (Device)
    return std::move(*Device);
  report(M.getContext(), Severity::Error, {},
         "cannot read '!gfx.device': " + toString(Device.takeError()));
  return nullptr;
}

/// Lists of constructors and the like, and aliases, serve only the linker.
void dropLinkerInformation(Module &Device) {
  for (GlobalVariable &Global : make_early_inc_range(Device.globals()))
    if (Global.hasAppendingLinkage())
      Global.eraseFromParent();
  for (GlobalAlias &Alias : Device.aliases())
    Alias.replaceAllUsesWith(Alias.getAliasee());
}

bool isTable(const GlobalVariable &Global) {
  return Global.isConstant() && Global.hasInitializer();
}

/// The device's constructors never run.
bool needsConstructor(const Value &Address) {
  return any_of(Address.users(), [](const User *U) {
    if (auto *I = dyn_cast<Instruction>(U))
      return I->getFunction()->getName().starts_with("__cxx_global_var_init");
    return isa<ConstantExpr>(U) && needsConstructor(*U);
  });
}

uint64_t sizeOf(const GlobalVariable &Global) {
  return Global.getDataLayout().getTypeAllocSize(Global.getValueType());
}

MDNode *linkTo(Function &F) {
  return MDNode::get(F.getContext(), ValueAsMetadata::get(&F));
}

SmallVector<CallBase *> findCalls(ForCall Loop) {
  SmallVector<CallBase *> Calls;
  for (Instruction &I : instructions(Loop.iteration()))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->getIntrinsicID())
      Calls.push_back(Call);
  return Calls;
}

/// Notes each call in a loop of \p Host for which \p Device has chosen another
/// variant of the function.
void pairVariants(Function &Host, Function &Device) {
  for (auto [HostLoop, DeviceLoop] :
       zip(ForCall::allIn(Host), ForCall::allIn(Device))) {
    const SmallVector<CallBase *> Calls = findCalls(HostLoop),
                                  Others = findCalls(DeviceLoop);
    if (Calls.size() != Others.size())
      return report(Host.getContext(), Severity::Error, HostLoop.place(),
                    "this region makes other calls on a device, so their "
                    "variants cannot be chosen");
    for (auto [Call, Other] : zip(Calls, Others))
      if (Function *Variant = Other->getCalledFunction();
          Variant && Variant != Call->getCalledFunction() &&
          Variant->getFunctionType() == Call->getFunctionType())
        Call->setMetadata(DeviceMetadata, linkTo(*Variant));
    pairVariants(HostLoop.iteration(), DeviceLoop.iteration());
  }
}

} // namespace

void DeviceVersions::adopt(GlobalObject &Device) {
  Device.removeFromParent();
  Device.setComdat(nullptr);
  if (!Device.isDeclaration() && !Device.isInterposable())
    Device.setLinkage(GlobalValue::InternalLinkage);
  if (M.getNamedValue(Device.getName()))
    Device.setName(Device.getName() + ".device");
  if (auto *Variable = dyn_cast<GlobalVariable>(&Device)) {
    Variable->clearMetadata();
    M.insertGlobalVariable(Variable);
  } else {
    M.getFunctionList().push_back(cast<Function>(&Device));
  }
  Added.push_back(&Device);
}

/// There is one of each variable, but a constant may have two values.
void DeviceVersions::mergeVariables(ArrayRef<GlobalVariable *> Variables) {
  // Literals are numbered as they appear, so their names tell nothing.
  DenseMap<Constant *, GlobalVariable *> Literals;
  for (GlobalVariable &Host : M.globals())
    if (isTable(Host) && Host.hasPrivateLinkage() && !Host.hasSection())
      Literals.try_emplace(Host.getInitializer(), &Host);

  // Any function will do, to tell it the data layout.
  Comparator Compare(&*M.begin(), &*M.begin());
  for (GlobalVariable *Device : Variables) {
    GlobalVariable *Host = M.getNamedGlobal(Device->getName());
    if (isTable(*Device)) {
      Constant *Value = Device->getInitializer();
      if (!Host || !isTable(*Host) ||
          !Compare.same(*Host->getInitializer(), *Value))
        Host = Device->hasPrivateLinkage() ? Literals.lookup(Value) : nullptr;
    } else if (Host && Host->hasInitializer() && Device->hasInitializer() &&
               sizeOf(*Host) != sizeOf(*Device)) {
      report(M.getContext(), Severity::Error, {},
             "the size of '" + sourceName(*Host) + "' depends on __GFX__, " +
                 "but the host and the device share that variable");
    } else if (!Host && Device->hasInitializer() && needsConstructor(*Device)) {
      report(M.getContext(), Severity::Error, {},
             "'" + sourceName(*Device) +
                 "' exists only under __GFX__, so it needs a constant "
                 "initialiser");
    }
    if (Host)
      Device->replaceAllUsesWith(Host);
    else
      adopt(*Device);
  }
}

void DeviceVersions::merge(Module &Device) {
  SmallVector<std::pair<Function *, Function *>> Pairs;
  for (Function &F : make_early_inc_range(Device)) {
    GlobalValue *Host = M.getNamedValue(F.getName());
    if (!Host || ForCall::isIteration(F)) {
      adopt(F);
      continue;
    }
    F.replaceAllUsesWith(Host);
    if (isa<Function>(Host) && !F.isDeclaration())
      Pairs.emplace_back(cast<Function>(Host), &F);
  }
  mergeVariables(to_vector(make_pointer_range(Device.globals())));

  for (auto [Host, F] : Pairs) {
    if (M.getNamedMetadata(VariantsMetadata))
      pairVariants(*Host, *F);
    if (!Host->isDeclaration() && Comparator(Host, F).compare() == 0)
      continue;
    adopt(*F);
    Host->setMetadata(DeviceMetadata, linkTo(*F));
  }
}

DeviceVersions::DeviceVersions(Module &M) : M(M) {
  std::unique_ptr<Module> Device = takeDeviceModule(M);
  if (!Device || M.empty())
    return;
  dropLinkerInformation(*Device);
  outlineModule(*Device);
  merge(*Device);
}

DeviceVersions::~DeviceVersions() {
  for (Function &F : M)
    F.setMetadata(DeviceMetadata, nullptr);
  for (GlobalObject *Global : Added)
    if (auto *F = dyn_cast<Function>(Global); F && !F->isDeclaration()) {
      F->deleteBody();
      F->replaceAllUsesWith(Constant::getNullValue(F->getType()));
    }

  // A variable stays if a launch passes it to its kernel.
  auto EraseIfUnused = [](GlobalObject *Global) {
    Global->removeDeadConstantUsers();
    if (!Global->use_empty())
      return false;
    Global->eraseFromParent();
    return true;
  };
  for (size_t Before = 0; Before != Added.size();) {
    Before = Added.size();
    erase_if(Added, EraseIfUnused);
  }
}

Function *deviceVersion(const Function &F) {
  MDNode *Link = F.getMetadata(DeviceMetadata);
  return Link ? mdconst::extract<Function>(Link->getOperand(0)) : nullptr;
}

Function *deviceVariant(const Instruction &Call) {
  MDNode *Link =
      isa<CallBase>(Call) ? Call.getMetadata(DeviceMetadata) : nullptr;
  return Link ? mdconst::extract_or_null<Function>(Link->getOperand(0))
              : nullptr;
}

bool differsOnDevice(Function &F) {
  SmallSetVector<Constant *, 16> Reached;
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operands())
      if (auto *C = dyn_cast<Constant>(Operand); C && !isa<ConstantData>(C))
        Reached.insert(C);
  };
  Reached.insert(&F);
  for (unsigned Index = 0; Index < Reached.size(); ++Index) {
    auto *Callee = dyn_cast<Function>(Reached[Index]);
    if (!Callee)
      AddOperands(*Reached[Index]);
    else if (deviceVersion(*Callee) ||
             any_of(instructions(*Callee), deviceVariant))
      return true;
    else
      for_each(instructions(*Callee), AddOperands);
  }
  return false;
}

} // namespace gfx
