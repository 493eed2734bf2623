// With --piece, a launch covers part of the outermost loop, and a last
// parameter says where that part starts:
//
//   @gfx.body(i64 %i, ptr %a)      @gfx.body(i64 %i, ptr %a, i64 %first)
//                              =>    %index = add nuw i64 %i, %first
//     gep float, %a, %i              gep float, %a, %index
#include "jit/prepare/Prepare.h"

using namespace llvm;

namespace gfx {

Error offsetPiece(Kernel &K) {
  if (!K.Known.Piece)
    return Error::success();
  Function &Old = *K.Body;
  SmallVector<Type *> Params(Old.getFunctionType()->params());
  Params.push_back(Type::getInt64Ty(Old.getContext()));
  Function *New =
      Function::Create(FunctionType::get(Old.getReturnType(), Params, false),
                       Old.getLinkage(), "", K.M.get());
  New->copyAttributesFrom(&Old);
  New->takeName(&Old);
  New->splice(New->end(), &Old);
  for (auto [From, To] : zip_first(Old.args(), New->args())) {
    To.takeName(&From);
    From.replaceAllUsesWith(&To);
  }
  Old.eraseFromParent();
  K.Body = New;

  Argument *Index = New->getArg(0);
  Argument *First = K.param(K.paramCount() - 1);
  First->setName("first");
  IRBuilder<> B(&*New->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *Shifted = B.CreateNUWAdd(Index, First, "index");
  Index->replaceUsesWithIf(Shifted,
                           [&](Use &U) { return U.getUser() != Shifted; });
  return Error::success();
}

} // namespace gfx
