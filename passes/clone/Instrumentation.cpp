//   %pair = sadd.with.overflow(%a, %b)
//   %sum = extractvalue %pair, 0                 ->   %sum = add %a, %b
//   br (extractvalue %pair, 1), %handler, %next       br %next
//
// The other sanitizers, gcov and -pg instrument after the kernel has been
// taken.
#include "passes/clone/Instrumentation.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {
namespace {

bool callsPrefix(const Instruction &I, StringRef Prefix) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && Call->getCalledOperand()->getName().starts_with(Prefix);
}

bool isReport(const Instruction &I) {
  return callsPrefix(I, "__ubsan_handle_");
}

bool isCounter(const Instruction &I) {
  return callsPrefix(I, "llvm.instrprof.") ||
         callsPrefix(I, "__cyg_profile_func_") || isa<PseudoProbeInst>(I);
}

bool isForSanitizer(const Instruction &I) {
  return I.hasMetadata(LLVMContext::MD_nosanitize);
}

/// Whether all that \p Block does is to report a failed check.
bool isHandler(const BasicBlock &Block) {
  return any_of(Block, isReport) && all_of(Block, [](const Instruction &I) {
           return isForSanitizer(I) || isReport(I) || !I.mayHaveSideEffects();
         });
}

/// Makes \p Block go on as if its check had passed, if it ends in one.
bool passCheck(BasicBlock &Block) {
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch || !Branch->isConditional() || !isForSanitizer(*Branch))
    return false;
  bool FailsIfTrue = isHandler(*Branch->getSuccessor(0));
  if (!FailsIfTrue && !isHandler(*Branch->getSuccessor(1)))
    return false;
  Branch->setCondition(ConstantInt::getBool(Block.getContext(), !FailsIfTrue));
  return ConstantFoldTerminator(&Block);
}

/// The result wraps, as that of the checked operation does.
void useOnlyResult(WithOverflowInst &Checked) {
  SmallVector<Instruction *> Results;
  for (User *U : Checked.users())
    if (match(U, m_ExtractValue<0>(m_Value())))
      Results.push_back(cast<Instruction>(U));
  for (Instruction *Result : Results) {
    Result->replaceAllUsesWith(IRBuilder<>(&Checked).CreateBinOp(
        Checked.getBinaryOp(), Checked.getLHS(), Checked.getRHS()));
    Result->eraseFromParent();
  }
}

} // namespace

void dropInstrumentation(Function &Clone) {
  bool Checked = false;
  for (BasicBlock &Block : Clone)
    Checked |= passCheck(Block);
  if (Checked)
    removeUnreachableBlocks(Clone);

  SmallVector<WithOverflowInst *> Arithmetic;
  for (Instruction &I : make_early_inc_range(instructions(Clone))) {
    if (isCounter(I) || isReport(I))
      I.eraseFromParent();
    else if (isa<WithOverflowInst>(I) && isForSanitizer(I))
      Arithmetic.push_back(cast<WithOverflowInst>(&I));
  }
  for (WithOverflowInst *Operation : Arithmetic)
    useOnlyResult(*Operation);
}

} // namespace gfx
