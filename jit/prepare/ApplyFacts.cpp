// Writes the facts about parameters into the body. With --value=2:8,
// --disjoint=0 and --disjoint=1:
//
//   %at = mul i32 %i, %n        %at = shl i32 %i, 3
//   %x = load ptr %in     =>    %x = load ptr %in, !invariant.load, !noalias
//   store %x, ptr %out          store %x, ptr %out, !alias.scope
//
// Unlike a noalias parameter, these scopes hold from one iteration to another.
// Facts about counts and alignment are for the stages that build the loops.
#include "jit/analysis/Dependence.h"
#include "jit/kernel/Optimize.h"
#include "jit/prepare/Prepare.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace gfx {

static void substituteValues(Kernel &K) {
  IRBuilder<> B(K.M->getContext());
  for (auto [P, Bits] : K.Known.Values) {
    Type *Ty = K.param(P)->getType();
    APInt Exact = APInt(64, Bits).trunc(Ty->getScalarSizeInBits());
    K.param(P)->replaceAllUsesWith(B.CreateBitCast(B.getInt(Exact), Ty));
  }
}

static void boundIndices(Kernel &K) {
  for (unsigned Dim = 0; Dim < K.Rank; ++Dim) {
    uint64_t End = K.Known.count(Dim).value_or(K.Known.Small ? INT32_MAX : 0);
    if (End != 0)
      K.Body->getArg(Dim)->addAttr(
          Attribute::get(K.M->getContext(), Attribute::Range,
                         ConstantRange(APInt(64, 0), APInt(64, End))));
  }
}

/// A copy on a device is less aligned than its type may claim.
static void limitAlignment(Instruction &I) {
  auto Limit = [](MaybeAlign Old) {
    return std::min(Old.valueOrOne(), Align(GFX_MAX_ALIGNMENT));
  };
  if (auto *Load = dyn_cast<LoadInst>(&I))
    Load->setAlignment(Limit(Load->getAlign()));
  if (auto *Store = dyn_cast<StoreInst>(&I))
    Store->setAlignment(Limit(Store->getAlign()));
  if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
    Fill->setDestAlignment(Limit(Fill->getDestAlign()));
  if (auto *Copy = dyn_cast<MemTransferInst>(&I))
    Copy->setSourceAlignment(Limit(Copy->getSourceAlign()));
  if (auto *Assume = dyn_cast<AssumeInst>(&I);
      Assume && Assume->hasOperandBundles())
    Assume->eraseFromParent();
}

/// The accumulator of a minimum or a maximum starts as an infinity or a NaN,
/// even if the source has promised that it holds neither.
static void admitIdentity(Kernel &K, unsigned Param, const Reduction &R) {
  bool IsNaN = R.Op == GFX_OP_FMIN || R.Op == GFX_OP_FMAX;
  if (!IsNaN && R.Op != GFX_OP_MIN && R.Op != GFX_OP_MAX)
    return;
  SetVector<Instruction *> Chain;
  for (LoadInst *Load : collect<LoadInst>(*K.Body))
    if (is_contained(objectsOf(*Load), K.param(Param)))
      Chain.insert(Load);
  for (unsigned Next = 0; Next < Chain.size(); ++Next)
    for (User *U : Chain[Next]->users()) {
      auto *I = cast<Instruction>(U);
      if (!isa<FPMathOperator>(I) || !Chain.insert(I))
        continue;
      if (IsNaN)
        I->setHasNoNaNs(false);
      else
        I->setHasNoInfs(false);
    }
}

static void addScopes(Instruction &I, unsigned Kind,
                      ArrayRef<Metadata *> Scopes) {
  if (!Scopes.empty())
    I.setMetadata(Kind,
                  MDNode::concatenate(I.getMetadata(Kind),
                                      MDNode::get(I.getContext(), Scopes)));
}

using ScopeList = SmallVector<std::pair<const Argument *, MDNode *>>;

static void markAccess(Instruction &I, const ScopeList &Scopes) {
  SmallVector<const Value *> Objects = objectsOf(I);
  if (!all_of(Objects, IsaPred<Argument, AllocaInst, GlobalVariable>))
    return;

  SmallVector<Metadata *> Others;
  for (auto [Param, Scope] : Scopes) {
    if (!is_contained(Objects, Param)) {
      Others.push_back(Scope);
    } else if (Objects.size() == 1) {
      addScopes(I, LLVMContext::MD_alias_scope, Scope);
      auto *Load = dyn_cast<LoadInst>(&I);
      if (Load && Load->isSimple() && Param->onlyReadsMemory())
        I.setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(I.getContext(), {}));
    }
  }
  addScopes(I, LLVMContext::MD_noalias, Others);
}

static void markDisjointAccesses(Kernel &K) {
  MDBuilder Builder(K.M->getContext());
  MDNode *Domain = Builder.createAliasScopeDomain("gfx.disjoint");
  ScopeList Scopes;
  for (unsigned P : K.Known.Disjoint)
    Scopes.emplace_back(
        K.param(P), Builder.createAliasScope("gfx.param" + utostr(P), Domain));
  for (Instruction &I : instructions(*K.Body))
    if (isa<LoadInst, StoreInst>(I))
      markAccess(I, Scopes);
}

Error applyFacts(Kernel &K) {
  substituteValues(K);
  boundIndices(K);
  for (const auto &[P, R] : K.Reductions)
    admitIdentity(K, P, R);
  for (Instruction *I : collect(*K.Body))
    limitAlignment(*I);
  keepMarksApart(K);
  if (Error Failure = runPasses(K, "function(instsimplify,simplifycfg)"))
    return Failure;
  markDisjointAccesses(K);
  return Error::success();
}

} // namespace gfx
