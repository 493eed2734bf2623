#include "passes/remarks/KeptData.h"
#include "gfx/abi.h"
#include "passes/loops/Marks.h"

using namespace llvm;

namespace gfx {

static std::optional<uint64_t> numberAt(CallBase &Clause, unsigned Operand) {
  auto *Number = dyn_cast<ConstantInt>(Clause.getArgOperand(Operand));
  return Number ? std::optional(Number->getZExtValue()) : std::nullopt;
}

static bool hasLastingClause(Function &F) {
  bool IsOpenMP = false;
  for (CallBase *Clause : callsTo(F, marker::Clause)) {
    std::optional<uint64_t> Kind = numberAt(*Clause, marker::ClauseKind),
                            Flags = numberAt(*Clause, marker::ClauseFlags);
    if (!Kind || !Flags)
      return true;
    if (*Kind == GFX_CLAUSE_TARGET)
      IsOpenMP = *Flags & GFX_CLAUSE_MAPPED;
    // A target region's own maps neither allocate nor free.
    if (*Kind >= GFX_CLAUSE_IN && *Kind <= GFX_CLAUSE_NOCOPY &&
        (IsOpenMP ? *Flags & (GFX_CLAUSE_ALLOC | GFX_CLAUSE_FREE)
                  : ~*Flags & GFX_CLAUSE_FREE))
      return true;
  }
  return false;
}

bool mayKeepData(Module &M) {
  constexpr StringLiteral Keepers[] = {
      "_GFX_share", "_GFX_svm_alloc", "__gfx_omp_target_alloc",
      "__gfx_omp_target_associate_ptr", "__gfx_omp_to_host"};
  return any_of(M, [&](Function &F) {
    return F.isDeclaration()
               ? !F.use_empty() && is_contained(Keepers, F.getName())
               : hasLastingClause(F);
  });
}

} // namespace gfx
