#include "passes/link/Exports.h"
#include "passes/clone/Accesses.h"
#include "passes/clone/Messages.h"
#include "passes/device/DeviceVersions.h"
#include "passes/kernel/Extract.h"
#include "passes/kernel/HostAddresses.h"
#include "passes/kernel/Image.h"
#include "passes/kernel/Legality.h"
#include "passes/launch/Register.h"
#include "passes/link/Unmarked.h"
#include "passes/loops/Marks.h"
#include "passes/loops/Teamwork.h"
#include "passes/support/Imports.h"
#include "passes/variables/Nest.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gfx {
namespace {

/// Before every constructor that a program can write.
constexpr int RegistrationPriority = 100;

/// Whoever calls an inline function has its body already.
bool isExported(const GlobalObject *Object) {
  return !Object->isDeclarationForLinker() && !Object->hasLocalLinkage() &&
         !Object->hasLinkOnceLinkage() && !Object->isThreadLocal();
}

/// A function's bitcode and what that refers to, or why there is none.
struct Body {
  std::string Bitcode;
  std::string Obstacle;
  SmallVector<GlobalValue *> Imports;
  SmallVector<GlobalValue *> Globals;
  uint32_t Flags = 0;
};

/// Declares what a body uses in the body's own module.
class Declarer final : public ValueMaterializer {
  Module &Piece;
  Body &Result;

public:
  Declarer(Module &Piece, Body &Result) : Piece(Piece), Result(Result) {}

  Value *materialize(Value *V) override {
    if (auto *Callee = dyn_cast<Function>(V))
      return Function::Create(Callee->getFunctionType(),
                              Function::ExternalLinkage, Callee->getName(),
                              Piece);
    auto *Global = dyn_cast<GlobalValue>(V);
    if (!Global)
      return nullptr;
    if (isEmbedded(Global))
      return copyTable(*cast<GlobalVariable>(Global), Piece);
    Result.Globals.push_back(Global);
    return new GlobalVariable(
        Piece, ArrayType::get(Type::getInt8Ty(V->getContext()), 0),
        /*isConstant=*/false, Function::ExternalLinkage, nullptr,
        "gfx.global." + Twine(Result.Globals.size() - 1));
  }
};

/// Takes the body of \p Flat, which is empty afterwards.
Body extractBody(Function &Flat) {
  Body Result;
  Result.Imports = findImports(Flat);
  Module Piece("export", Flat.getContext());
  Piece.setTargetTriple(Flat.getParent()->getTargetTriple());
  Piece.setDataLayout(Flat.getDataLayout());
  Function &Moved = *Function::Create(
      Flat.getFunctionType(), Function::ExternalLinkage, "gfx.export", Piece);

  stripDebugInfo(Flat);
  Moved.splice(Moved.end(), &Flat);
  for (auto [Old, New] : zip(Flat.args(), Moved.args()))
    Old.replaceAllUsesWith(&New);
  Declarer Declare(Piece, Result);
  makeSelfContained(Moved, Declare);
  numberImports(Piece, Result.Imports);
  Result.Bitcode = writeBitcode(Piece);
  return Result;
}

bool takesFunctionAddress(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  return any_of(Call ? Call->args() : I.operands(), IsaPred<Function>);
}

Body buildBody(Function &Definition) {
  if (Definition.isVarArg())
    return {"", "it takes a variable number of arguments", {}, {}};
  Clone C(Definition);
  // This body is used only if the linker keeps it, so a weak one is exact too.
  GlobalValue::LinkageTypes Linkage = Definition.getLinkage();
  Definition.setLinkage(GlobalValue::ExternalLinkage);
  C.flatten();
  Definition.setLinkage(Linkage);

  expandInnerLoops(C);
  Function &Flat = C.function();
  for (CallBase *Marker : callsTo(Flat, marker::Variable))
    eraseCall(*Marker);
  assumeImportsReturn(Flat);
  C.simplify();
  if (std::optional<Problem> Why = findObstacle(Flat))
    return {"", Why->Reason, {}, {}};
  if (any_of(instructions(Flat), isMessage))
    return {"", "it prints, asserts or traps outside the loop's file", {}, {}};
  exposeGlobals(Flat);
  if (any_of(instructions(Flat), takesFunctionAddress))
    return {"", "it takes the address of a function", {}, {}};

  Body Result = extractBody(Flat);
  if (differsOnDevice(Definition))
    Result.Flags = GFX_EXPORT_GPU_ONLY;
  return Result;
}

/// The address of this very definition, even if another takes over its name.
Constant *ownAddress(GlobalObject &Object) {
  // A variable may move into the program; the copies in a comdat are all alike.
  if (isa<GlobalVariable>(Object) || Object.hasComdat())
    return &Object;
  return GlobalAlias::create(GlobalValue::PrivateLinkage, "gfx.own", &Object);
}

/// The runtime finds a body by its function's address. So that a linker folds
/// no two functions with the same machine code, each gets bytes of its own.
void preventFolding(Function &F) {
  XXH128_hash_t Digest = xxh3_128bits(arrayRefFromStringRef(F.getName()));
  const uint64_t Words[] = {Digest.low64, Digest.high64};
  // The prefix comes after the padding, so it would undo a larger alignment.
  if (!F.hasPrefixData() && F.getAlign().valueOrOne() <= sizeof Words)
    F.setPrefixData(ConstantDataArray::get(F.getContext(), Words));
}

/// Returns a GfxExport.
Constant *describeExport(GlobalObject &Object) {
  Module &M = *Object.getParent();
  IRBuilder<> B(M.getContext());
  auto Text = [&](StringRef S) -> Constant * {
    if (S.empty())
      return ConstantPointerNull::get(B.getPtrTy());
    return B.CreateGlobalString(S, "gfx.text", 0, &M);
  };
  Body Code;
  uint64_t Size = 0;
  if (auto *Definition = dyn_cast<Function>(&Object)) {
    Code = buildBody(*Definition);
    if (Definition->hasFnAttribute(TeamworkAttribute))
      Code.Flags |= GFX_EXPORT_TEAMWORK;
    preventFolding(*Definition);
  } else if (!Object.hasWeakAnyLinkage()) {
    Size = M.getDataLayout().getTypeAllocSize(Object.getValueType());
  }

  Constant *Fields = ConstantStruct::getAnon(
      {B.getInt32(GFX_ABI_VERSION), B.getInt32(Code.Flags),
       B.getInt64(Code.Bitcode.size()), Text(sourceName(Object)),
       ownAddress(Object), B.getInt64(Size), Text(Code.Bitcode),
       Text(Code.Obstacle), listSymbols(M, Code.Imports),
       listSymbols(M, Code.Globals)});
  return new GlobalVariable(M, Fields->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Fields, "gfx.export");
}

} // namespace

bool hasExports(Module &M) {
  return M.getNamedMetadata(ExportAllMetadata) ||
         any_of(findMarked(M), isExported);
}

void exportDefinitions(Module &M) {
  SmallVector<GlobalObject *> Marked = findMarked(M);
  SetVector<GlobalObject *> Offered(Marked.begin(), Marked.end());
  std::optional<UnmarkedDefinitions> Unmarked;
  if (M.getNamedMetadata(ExportAllMetadata)) {
    Unmarked.emplace(M);
    for (GlobalObject &Object : M.global_objects())
      if (isExported(&Object) && Unmarked->mayServeKernels(Object))
        Offered.insert(&Object);
  }
  SmallVector<Constant *> Exports;
  for (GlobalObject *Object : Offered)
    if (isExported(Object))
      Exports.push_back(describeExport(*Object));
  registerWithRuntime(M, "export", Exports, RegistrationPriority);
}

} // namespace gfx
