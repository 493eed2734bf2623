#include "passes/kernel/Extract.h"
#include "passes/common/Team.h"
#include "passes/support/Pipeline.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace gfx {
namespace {

/// Gives the kernel's module its own copy of each global that the body uses.
class GlobalCopier final : public ValueMaterializer {
  Module &Kernel;

public:
  explicit GlobalCopier(Module &Kernel) : Kernel(Kernel) {}

  Value *materialize(Value *V) override {
    if (auto *Callee = dyn_cast<Function>(V)) {
      Function *New =
          Function::Create(Callee->getFunctionType(), Function::ExternalLinkage,
                           Callee->getName(), Kernel);
      if (any_of(Callee->users(),
                 [](User *U) { return teamCallOf(U) != TeamCall::None; })) {
        New->setAttributes(Callee->getAttributes());
      } else if (!New->isIntrinsic()) {
        New->setDoesNotThrow();
        New->setWillReturn();
        New->setOnlyAccessesArgMemory();
      }
      return New;
    }
    auto *Table = dyn_cast<GlobalVariable>(V);
    return Table ? copyTable(*Table, Kernel) : nullptr;
  }
};

void addAttributes(Argument &Arg, const GfxParam &P) {
  constexpr const char *Ops[] = {"private", "",     "add",  "mul",   "and",
                                 "or",      "xor",  "land", "lor",   "min",
                                 "max",     "fmin", "fmax", "record"};
  constexpr const char *Types[] = {"",    "i8",  "u8",  "i16", "u16", "i32",
                                   "u32", "i64", "u64", "f32", "f64"};
  if (P.Kind == GFX_PARAM_REDUCTION) {
    Arg.addAttr(Attribute::NoAlias);
    Arg.addAttr(Attribute::get(
        Arg.getContext(), "gfx-reduction",
        (Twine(Ops[P.Op]) + " " + Types[P.Type] + " " + Twine(P.Count)).str()));
  } else if (P.Kind == GFX_PARAM_POINTER && !(P.Flags & GFX_PARAM_WRITTEN)) {
    Arg.addAttr(Attribute::ReadOnly);
  } else if (P.Kind == GFX_PARAM_POINTER && !(P.Flags & GFX_PARAM_READ)) {
    Arg.addAttr(Attribute::WriteOnly);
  }
}

} // namespace

GlobalVariable *copyTable(GlobalVariable &Table, Module &Into) {
  auto *New = new GlobalVariable(Into, Table.getValueType(),
                                 /*isConstant=*/true, Function::PrivateLinkage,
                                 Table.getInitializer(), "table");
  New->setAlignment(Table.getPointerAlignment(Into.getDataLayout()));
  return New;
}

void makeSelfContained(Function &Body, ValueMaterializer &Globals) {
  ValueToValueMapTy Copies;
  for (Instruction &I : instructions(Body)) {
    RemapInstruction(&I, Copies,
                     RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, nullptr,
                     &Globals);
    I.setName("");
    I.getParent()->setName("");
  }
}

std::unique_ptr<Module> extractKernel(Clone &C, const Interface &Inputs) {
  Function &Old = C.function();
  LLVMContext &Context = Old.getContext();
  auto Kernel = std::make_unique<Module>("kernel", Context);
  Kernel->setTargetTriple(Old.getParent()->getTargetTriple());
  Kernel->setDataLayout(Old.getDataLayout());

  SmallVector<Value *> Sources;
  for (unsigned D = 0; D < C.rank(); ++D)
    Sources.push_back(C.index(D));
  for (const Parameter &P : Inputs.Parameters)
    Sources.push_back(P.Source);
  SmallVector<Type *> Types;
  for (Value *Source : Sources)
    Types.push_back(Source->getType());
  Function &Body = *Function::Create(
      FunctionType::get(Type::getVoidTy(Context), Types, false),
      Function::ExternalLinkage, "gfx.body", *Kernel);
  Body.addFnAttr("gfx-rank", std::to_string(C.rank()));
  Body.setDoesNotThrow();
  for (auto [Arg, P] :
       zip(drop_begin(Body.args(), C.rank()), Inputs.Parameters)) {
    addAttributes(Arg, P.Description);
    if (P.Source->hasName())
      Arg.setName(sourceName(*P.Source));
  }

  stripDebugInfo(Old);
  if (C.isTeam()) {
    IRBuilder<> B(&*Old.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    C.thread()->replaceAllUsesWith(emitTeamCall(B, TeamCall::Thread));
  }
  Body.splice(Body.end(), &Old);
  for (auto [Source, Arg] : zip(Sources, Body.args()))
    Source->replaceUsesWithIf(&Arg, [&](Use &U) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      return I && I->getFunction() == &Body;
    });
  runPipeline(Body, "adce");

  GlobalCopier Copier(*Kernel);
  makeSelfContained(Body, Copier);
  return Kernel;
}

} // namespace gfx
