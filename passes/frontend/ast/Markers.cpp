// The parser is somewhere inside a function by now, so tokens could not declare
// anything at file scope. Like clang's own builtins, these go straight to Sema.
#include "passes/frontend/ast/Markers.h"

#include "passes/frontend/construct/Counting.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace gfx {

static DeclContext *contextWithCLinkage(Sema &S) {
  TranslationUnitDecl *File = S.Context.getTranslationUnitDecl();
  if (!S.getLangOpts().CPlusPlus)
    return File;
  auto *Linkage = LinkageSpecDecl::Create(
      S.Context, File, {}, {}, LinkageSpecLanguageIDs::C, /*HasBraces=*/false);
  Linkage->setImplicit();
  File->addDecl(Linkage);
  return Linkage;
}

static FunctionDecl *declare(Sema &S, StringRef Name, QualType Result,
                             ArrayRef<QualType> Types, bool MayThrow = false) {
  ASTContext &Context = S.Context;
  IdentifierInfo *Id = &Context.Idents.get(Name);
  if (S.LookupSingleName(S.TUScope, Id, {}, Sema::LookupOrdinaryName))
    return nullptr;

  llvm::SaveAndRestore AtFileScope(S.CurContext, contextWithCLinkage(S));
  auto *Function = FunctionDecl::Create(
      Context, S.CurContext, {}, {}, Id,
      Context.getFunctionType(Result, Types, {}), nullptr, SC_Extern);
  SmallVector<ParmVarDecl *> Params;
  for (QualType Type : Types) {
    Params.push_back(ParmVarDecl::Create(Context, Function, {}, {}, nullptr,
                                         Type, nullptr, SC_None, nullptr));
    Params.back()->setScopeInfo(0, Params.size() - 1);
  }
  Function->setParams(Params);
  Function->setImplicit();
  if (!MayThrow)
    Function->addAttr(NoThrowAttr::CreateImplicit(Context));
  S.PushOnScopeChains(Function, S.TUScope);
  return Function;
}

static void declareType(Sema &S, StringRef Name, QualType Type) {
  IdentifierInfo *Id = &S.Context.Idents.get(Name);
  if (S.LookupSingleName(S.TUScope, Id, {}, Sema::LookupOrdinaryName))
    return;
  llvm::SaveAndRestore<DeclContext *> AtFileScope(
      S.CurContext, S.Context.getTranslationUnitDecl());
  S.PushOnScopeChains(S.Context.buildImplicitTypedef(Type, Name), S.TUScope);
}

void declareMarkers(Sema &S) {
  ASTContext &C = S.Context;
  QualType Void = C.VoidTy, Int = C.IntTy, Unsigned = C.UnsignedIntTy;
  QualType I64 = C.LongTy, U64 = C.UnsignedLongTy;
  QualType Text = C.getPointerType(C.CharTy.withConst());
  QualType Address = C.getPointerType(C.VoidTy.withConst());
  declare(S, "__gfx_loop", U64, {Int, U64, Text, Unsigned, Unsigned},
          /*MayThrow=*/true);
  declare(S, "__gfx_simd", Void, {});
  declare(S, "__gfx_clause", Void, {Int, Int, Text, Address, I64, I64, I64});
  declare(S, "__gfx_transfer", Void, {Text, Unsigned, Unsigned});
  declare(S, "__gfx_variable", Void, {Int, Int, Address, I64, I64, I64});
  declare(S, "__gfx_require_clause", Void, {Unsigned});
  declare(S, "__gfx_team", I64, {Int, I64, I64, I64, I64});
  if (S.getLangOpts().OpenMP) {
    declareType(S, DirectedCounter, U64);
    declare(S, "__gfx_team_memory", C.VoidPtrTy, {Int, Address, I64});
    declare(S, "__gfx_allocate", C.VoidPtrTy, {U64, U64});
    declare(S, "__gfx_omp_to_device", C.VoidPtrTy, {Address, Int});
    declare(S, "__gfx_omp_target_is_present", Int, {Address, Int});
    declare(S, "__gfx_omp_to_host", C.VoidPtrTy, {Address});
    for (StringRef Name :
         {"__gfx_omp_get_max_teams", "__gfx_omp_get_teams_thread_limit",
          "__gfx_omp_get_default_device"})
      declare(S, Name, Int, {});
    declare(S, "__gfx_omp_is_device", Int, {Int});
    // A kernel that inlines a host loop has no use for the answer.
    if (FunctionDecl *Query = declare(S, "__gfx_omp_has_one_thread", Int, {}))
      Query->addAttr(PureAttr::CreateImplicit(C));
    declare(S, "__gfx_omp_ticket", Unsigned, {});
    declare(S, "__gfx_omp_join", U64, {Unsigned});
    declare(S, "__gfx_omp_leave", Void, {C.getPointerType(U64)});
    declare(S, "__gfx_omp_lock", Void, {});
    declare(S, "__gfx_omp_unlock", Void, {});
    declare(S, "__gfx_serial", Void, {});
    for (StringRef Name :
         {"__gfx_acc_enqueued", "__gfx_acc_wait", "__gfx_acc_set_default_async",
          "__gfx_acc_set_device_type"})
      declare(S, Name, Void, {Int});
    declare(S, "__gfx_acc_wait_all", Void, {});
    declare(S, "__gfx_acc_set_device_num", Void, {Int, Int});
    declare(S, "__gfx_acc_enter", C.VoidPtrTy,
            {Int, Int, Text, Address, I64, I64, I64});
    declare(S, "__gfx_acc_leave", Void, {C.getPointerType(C.VoidPtrTy)});
  }
}

} // namespace gfx
