// Rebuilds each linear address as a base, which equal sums share, plus a
// constant, which a load instruction takes for free.
//
//   in[(i + 1) * n + j - n]            %base = in + 4 * sext(i * n + j)
//   in[i * n + j + 1]             =>   %base, %base + 4
//
// Loads of one address then become one load. Near offsets have 32 bits.
#include "jit/analysis/Linear.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Optimize.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;

namespace gfx {
namespace {

class AddressBuilder {
public:
  explicit AddressBuilder(Kernel &K) : K(K), B(K.M->getContext()) {
    for (Argument &Arg : K.Body->args())
      Ages[&Arg] = Ages.size();
    for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(K.Body))
      for (Instruction &I : *Block)
        Ages[&I] = Ages.size();
  }

  Value *build(const Access &A) {
    B.SetInsertPoint(A.I);
    bool Near = !A.Param || K.Known.Near.contains(*A.Param);
    Type *Ty = B.getIntNTy(Near ? 32 : 64);
    int64_t Constant = A.Offset.Constant;
    int64_t Kept = Near ? A.outerConstant() : Constant;

    // Whole elements let one instruction widen, scale and add.
    uint64_t Unit = sizeof(uint64_t) * 2 | (Constant - Kept);
    for (int64_t Factor : make_second_range(A.Offset.Terms))
      Unit |= Factor;
    if (Near && A.Offset.Bits < 64)
      Unit |= uint64_t(1) << (A.Offset.Bits - 32);
    unsigned Shift = A.Param && Near ? countr_zero(Unit) : 0;

    // The oldest terms come first, so that their sum can leave inner loops.
    auto Terms = to_vector(A.Offset.Terms);
    sort(Terms,
         [&](auto &L, auto &R) { return Ages[L.first] < Ages[R.first]; });
    Value *Sum = number(Ty, (Constant - Kept) >> Shift);
    for (auto [Term, Factor] : Terms)
      Sum = B.CreateAdd(B.CreateMul(B.CreateSExtOrTrunc(Term, Ty),
                                    number(Ty, Factor >> Shift)),
                        Sum);
    Type *Index = K.M->getDataLayout().getIndexType(A.Root->getType());
    Value *Base = B.CreateGEP(ArrayType::get(B.getInt8Ty(), 1 << Shift), A.Root,
                              B.CreateSExtOrTrunc(Sum, Index));
    return B.CreatePtrAdd(Base, number(Index, Kept));
  }

private:
  Value *number(Type *Ty, int64_t N) {
    return B.CreateTrunc(B.getInt64(N), Ty);
  }

  Kernel &K;
  IRBuilder<> B;
  DenseMap<Value *, unsigned> Ages;
};

} // namespace

Error shareAddresses(Kernel &K) {
  if (K.TeamSize != 0)
    return Error::success();
  AddressBuilder Builder(K);
  for (const Access &A : linearAccesses(*K.Body, K))
    A.I->setOperand(A.isStore() ? StoreInst::getPointerOperandIndex()
                                : LoadInst::getPointerOperandIndex(),
                    Builder.build(A));
  return runPasses(K, "function(early-cse<memssa>,dce)");
}

} // namespace gfx
