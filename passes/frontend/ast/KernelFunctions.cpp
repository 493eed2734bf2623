#include "passes/frontend/ast/KernelFunctions.h"
#include "gfx/abi.h"
#include "passes/common/Frontend.h"
#include "passes/frontend/ast/BodyChecks.h"
#include "passes/frontend/tokens/Tokens.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Sema/Sema.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace gfx {
namespace {

/// Whether \p Test holds for a part of \p Body that is in no parallel loop.
bool anyOutsideLoops(const Stmt *Body, bool (*Test)(const Stmt *)) {
  std::vector<const Stmt *> Work = {Body};
  while (!Work.empty()) {
    const Stmt *S = Work.back();
    Work.pop_back();
    if (S && Test(S))
      return true;
    if (S && !isa<LambdaExpr>(S) && !isParallelLoop(S))
      llvm::append_range(Work, S->children());
  }
  return false;
}

bool runsDestructor(const Decl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  return Variable && (Variable->getType().isDestructedType() ||
                      Variable->hasAttr<CleanupAttr>());
}

/// Whether \p S itself may call anything, or touch what is not a local.
bool reachesOut(const Stmt *S) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (!Variable)
      return isa<BindingDecl>(Name->getDecl());
    return !Name->isNonOdrUse() && (Variable->hasGlobalStorage() ||
                                    Variable->getType()->isReferenceType());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(S))
    return Member->isArrow() || !isa<FieldDecl>(Member->getMemberDecl()) ||
           Member->getMemberDecl()->getType()->isReferenceType();
  if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    return Unary->getOpcode() == UO_Deref;
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isPtrMemOp();
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
    return !Construction->getConstructor()->isTrivial();
  if (const auto *Declaration = dyn_cast<DeclStmt>(S))
    return llvm::any_of(Declaration->decls(), runsDestructor);
  return isa<ArraySubscriptExpr, AsmStmt, AtomicExpr, CallExpr,
             CXXBindTemporaryExpr, CXXDefaultInitExpr, CXXDeleteExpr,
             CXXDynamicCastExpr, CXXNewExpr, CXXThrowExpr, LambdaExpr,
             VAArgExpr>(S);
}

/// Completes "a gfx_kernel ...", or is empty if all is well.
StringRef findFault(const Decl &D) {
  const auto *Kernel = dyn_cast<FunctionDecl>(&D);
  if (!Kernel)
    return "must be a function";
  if (isa<CXXMethodDecl>(Kernel))
    return "cannot be a member function or a lambda";
  QualType Result = Kernel->getReturnType();
  if (!Result->isVoidType() && !Result->isDependentType() &&
      !Result->isUndeducedType())
    return "must return void";
  if (Kernel->isVariadic())
    return "cannot be variadic";
  // An error may have cost the function its loop.
  if (Kernel->doesThisDeclarationHaveABody() &&
      !Kernel->isTemplateInstantiation() &&
      !D.getASTContext().getDiagnostics().hasErrorOccurred() &&
      !anyOutsideLoops(Kernel->getBody(), isParallelLoop))
    return "must contain a cilk_for";
  return "";
}

GfxType typeOf(const ASTContext &Context, QualType T) {
  if (T->isSpecificBuiltinType(BuiltinType::Float))
    return GFX_TYPE_F32;
  if (T->isSpecificBuiltinType(BuiltinType::Double))
    return GFX_TYPE_F64;
  if (!T->isIntegralOrEnumerationType() || Context.getTypeSize(T) > 64)
    return GFX_TYPE_OTHER;
  return GfxType(GFX_TYPE_I8 + 2 * llvm::Log2_64(Context.getTypeSize(T) / 8) +
                 T->isUnsignedIntegerOrEnumerationType());
}

GfxFormal describeFormal(const ASTContext &Context, QualType T) {
  GfxFormal Formal = {GFX_FORMAL_BYTES, 0, GFX_TYPE_OTHER, 0};
  bool Indirect = T->isReferenceType();
  if (Indirect)
    Formal.Flags |= GFX_FORMAL_REFERENCE;
  T = T.getNonReferenceType();

  if (T->isObjectPointerType()) {
    Formal.Kind = GFX_FORMAL_POINTER;
    T = Context.getBaseElementType(T->getPointeeType());
    Indirect = true;
  } else if (T->isBooleanType()) {
    Formal.Kind = GFX_FORMAL_BOOL;
  } else if (typeOf(Context, T) != GFX_TYPE_OTHER) {
    Formal.Kind = GFX_FORMAL_NUMBER;
  }
  if (Indirect && Context.getBaseElementType(T).isConstQualified())
    Formal.Flags |= GFX_FORMAL_CONST;
  if (!T->isIncompleteType() && !T->isFunctionType()) {
    Formal.Type = typeOf(Context, T);
    Formal.Size = Context.getTypeSizeInChars(T).getQuantity();
  }
  return Formal;
}

/// *(T *)Arguments[Index]
Expr *buildArgument(Sema &S, ParmVarDecl *Arguments, unsigned Index,
                    QualType Formal) {
  ASTContext &C = S.Context;
  SourceLocation Loc = Arguments->getLocation();
  // Sema would evaluate the bounds of a variably modified type.
  QualType T = Formal->isVariablyModifiedType() ? C.VoidPtrTy
                                                : Formal.getNonReferenceType();
  Expr *Array =
      S.BuildDeclRefExpr(Arguments, Arguments->getType(), VK_LValue, Loc);
  Expr *Slot = S.CreateBuiltinArraySubscriptExpr(
                    Array, Loc, S.ActOnIntegerConstant(Loc, Index).get(), Loc)
                   .get();
  Expr *Address = S.ImpCastExprToType(S.DefaultLvalueConversion(Slot).get(),
                                      C.getPointerType(T), CK_BitCast)
                      .get();
  Expr *Value = S.CreateBuiltinUnaryOp(Loc, UO_Deref, Address).get();
  if (Formal->isVariablyModifiedType())
    return S
        .ImpCastExprToType(S.DefaultLvalueConversion(Value).get(), Formal,
                           CK_BitCast)
        .get();
  bool Moves = Formal->isRValueReferenceType() || Formal->isRecordType();
  return Moves ? ImplicitCastExpr::Create(C, T, CK_NoOp, Value, nullptr,
                                          VK_XValue, {})
               : Value;
}

/// Null after an error.
FunctionDecl *buildThunk(Sema &S, FunctionDecl &Kernel, StringRef Name) {
  ASTContext &C = S.Context;
  SourceLocation Loc = Kernel.getLocation();
  QualType Array = C.getPointerType(C.VoidPtrTy.withConst());
  auto *Thunk = FunctionDecl::Create(
      C, C.getTranslationUnitDecl(), Loc, Loc, &C.Idents.get(Name),
      C.getFunctionType(C.VoidTy, Array, {}), nullptr, SC_Static);
  auto *Arguments = ParmVarDecl::Create(C, Thunk, Loc, Loc, nullptr, Array,
                                        nullptr, SC_None, nullptr);
  Arguments->setScopeInfo(0, 0);
  Thunk->setParams(Arguments);
  Thunk->setImplicit();
  Thunk->addAttr(NoDebugAttr::CreateImplicit(C));

  Sema::SynthesizedFunctionScope Inside(S, Thunk);
  SmallVector<Expr *> Values;
  for (auto [Index, Formal] : llvm::enumerate(Kernel.parameters()))
    Values.push_back(buildArgument(S, Arguments, Index, Formal->getType()));
  Expr *Callee = S.BuildDeclRefExpr(
      &Kernel, Kernel.getType(),
      C.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue, Loc);
  ExprResult Call = S.BuildCallExpr(nullptr, Callee, Loc, Values, Loc);
  if (Call.isInvalid())
    return nullptr;
  Stmt *Body = S.MaybeCreateExprWithCleanups(Call.get());
  Thunk->setBody(CompoundStmt::Create(C, Body, {}, Loc, Loc));
  return Thunk;
}

llvm::GlobalVariable *define(llvm::Module &M, llvm::Constant *Contents) {
  return new llvm::GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                                  llvm::GlobalValue::PrivateLinkage, Contents,
                                  KernelMetadata);
}

llvm::Constant *defineFormals(llvm::Module &M, const FunctionDecl &Kernel) {
  SmallVector<uint32_t> Fields;
  for (const ParmVarDecl *Param : Kernel.parameters()) {
    GfxFormal Formal = describeFormal(Kernel.getASTContext(), Param->getType());
    Fields.append({Formal.Kind, Formal.Flags, Formal.Type, Formal.Size});
  }
  return define(M, llvm::ConstantDataArray::get(M.getContext(), Fields));
}

std::string fullName(const FunctionDecl &Kernel) {
  PrintingPolicy Policy = Kernel.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Kernel.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Name;
}

/// The value of __BASE_FILE__.
std::string baseFile(const ASTContext &C) {
  const SourceManager &SM = C.getSourceManager();
  SmallString<256> File(
      SM.getPresumedLoc(SM.getLocForEndOfFile(SM.getMainFileID()))
          .getFilename());
  Preprocessor::processPathForFileMacro(File, C.getLangOpts(),
                                        C.getTargetInfo());
  return File.str().str();
}

} // namespace

bool checkKernel(Sema &S, const Decl &D) {
  Preprocessor &PP = S.getPreprocessor();
  if (StringRef Fault = findFault(D); !Fault.empty())
    return fail(PP, D.getLocation(), "a gfx_kernel " + Fault);
  for (const ParmVarDecl *Param : cast<FunctionDecl>(D).parameters()) {
    QualType T = Param->getType();
    if (T->isRecordType() && !T->isDependentType() && !T->isIncompleteType() &&
        !T.isTriviallyCopyConstructibleType(S.Context) &&
        !T.isTriviallyCopyableType(S.Context))
      return fail(PP, Param->getLocation(),
                  "a gfx_kernel cannot take '" + T.getAsString() +
                      "' by value, because it is not trivially copyable");
  }
  return true;
}

void describeKernel(Sema &S, CodeGenerator &Generator, FunctionDecl &Kernel,
                    bool Offload) {
  llvm::Module &M = *Generator.GetModule();
  llvm::LLVMContext &Context = M.getContext();
  FunctionDecl *Thunk = buildThunk(
      S, Kernel, ("__gfx_call_" + Generator.GetMangledName(&Kernel)).str());
  if (!Thunk)
    return;
  S.PerformPendingInstantiations();
  Generator.HandleTopLevelDecl(DeclGroupRef(Thunk));

  unsigned Flags =
      anyOutsideLoops(Kernel.getBody(), reachesOut) ? 0 : GFX_KERNEL_ONLY_LOOPS;
  auto Number = [&](unsigned Bits, unsigned N) {
    return llvm::ConstantInt::get(llvm::Type::getIntNTy(Context, Bits), N);
  };
  auto Text = [&](StringRef Value) -> llvm::Constant * {
    return define(M, llvm::ConstantDataArray::getString(Context, Value));
  };
  llvm::Constant *Null =
      llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(Context));
  llvm::GlobalVariable *Descriptor = define(
      M, llvm::ConstantStruct::getAnon(
             {Number(32, GFX_ABI_VERSION), Number(16, Kernel.getNumParams()),
              Number(16, Flags), defineFormals(M, Kernel),
              Text(Kernel.getNameAsString()), Text(fullName(Kernel)),
              Kernel.isExternallyVisible() ? Null : Text(baseFile(S.Context)),
              Generator.GetAddrOfGlobal(&Kernel, /*isForDefinition=*/false),
              Generator.GetAddrOfGlobal(Thunk, /*isForDefinition=*/false)}));
  SmallVector<llvm::Metadata *, 1> Options;
  if (Offload)
    Options.push_back(llvm::MDString::get(Context, "offload"));
  Descriptor->setMetadata(KernelMetadata, llvm::MDNode::get(Context, Options));
}

} // namespace gfx
