// Takes integer expressions and addresses apart into linear sums.
#include "jit/analysis/Linear.h"
#include "passes/common/Compat.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {

/// A sum that holds modulo fewer bits says nothing about an address.
constexpr unsigned LeastBits = 32;
/// The most instructions to look through for one value.
constexpr unsigned MaxVisits = 256;

namespace {

class Decomposer {
public:
  Linear of(Value *V) {
    unsigned Width = std::min(V->getType()->getScalarSizeInBits(), 64U);
    if (auto *Number = dyn_cast<ConstantInt>(V))
      return {{}, Number->getValue().sextOrTrunc(64).getSExtValue(), Width};
    std::optional<Linear> Sum;
    if (Width >= LeastBits && ++Visits < MaxVisits)
      Sum = expand(V);
    if (!Sum || Sum->Bits < LeastBits) {
      Sum.emplace();
      Sum->Terms[V] = 1;
    }
    Sum->Bits = std::min(Sum->Bits, Width);
    return *Sum;
  }

private:
  Linear sum(Value *Left, Value *Right, int64_t Times) {
    Linear Sum = of(Left);
    Sum.add(of(Right), Times);
    return Sum;
  }

  Linear product(Value *V, int64_t Times) {
    Linear Product;
    Product.add(of(V), Times);
    return Product;
  }

  std::optional<Linear> quotient(Value *V, unsigned Shift) {
    Linear Sum = of(V);
    auto Divide = [&](int64_t &Factor) {
      bool Exact = unsigned(countr_zero(uint64_t(Factor))) >= Shift;
      Factor >>= Shift;
      return Exact;
    };
    if (Shift >= Sum.Bits || !Divide(Sum.Constant) ||
        !all_of(make_second_range(Sum.Terms), Divide))
      return std::nullopt;
    Sum.Bits -= Shift;
    return Sum;
  }

  /// A mask that only cuts off high bits, besides low ones that are zero.
  std::optional<Linear> masked(Value *V, const APInt &Mask) {
    unsigned Zeros = Mask.countr_zero();
    if (!Mask.isShiftedMask() || !quotient(V, Zeros))
      return std::nullopt;
    Linear Sum = of(V);
    Sum.Bits = std::min(Sum.Bits, Mask.getActiveBits());
    return Sum;
  }

  std::optional<Linear> expand(Value *V) {
    Value *X = nullptr, *Y = nullptr;
    const APInt *C = nullptr;
    if (!V->getType()->isIntegerTy(32) && !V->getType()->isIntegerTy(64))
      return std::nullopt;
    if (match(V, m_AddLike(m_Value(X), m_Value(Y))))
      return sum(X, Y, 1);
    if (match(V, m_Sub(m_Value(X), m_Value(Y))))
      return sum(X, Y, -1);
    if (match(V, m_Not(m_Value(X))))
      return sum(Constant::getAllOnesValue(V->getType()), X, -1);
    if (match(V, m_c_Mul(m_Value(X), m_APInt(C))))
      return product(X, C->getSExtValue());
    if (match(V, m_Shl(m_Value(X), m_APInt(C))))
      return product(X, uint64_t(1) << C->getLimitedValue(63));
    if (match(V, m_Shr(m_Value(X), m_APInt(C))))
      return quotient(X, C->getLimitedValue(63));
    if (match(V, m_And(m_Value(X), m_APInt(C))))
      return masked(X, *C);
    if (isa<SExtInst, ZExtInst, TruncInst>(V))
      return of(cast<Instruction>(V)->getOperand(0));
    return std::nullopt;
  }

  unsigned Visits = 0;
};

} // namespace

Linear Linear::of(Value *V) { return Decomposer().of(V); }

void Linear::add(const Linear &Other, int64_t Times) {
  Constant += uint64_t(Other.Constant) * Times;
  for (auto [Term, Factor] : Other.Terms)
    Terms[Term] += uint64_t(Factor) * Times;
  Terms.remove_if([](const auto &Term) { return Term.second == 0; });
  Bits = std::min(Bits, Other.Bits + countr_zero(uint64_t(Times)));
}

bool Linear::hasSameTerms(const Linear &Other) const {
  return Terms.size() == Other.Terms.size() && all_of(Terms, [&](auto Term) {
           return Other.factorOf(Term.first) == Term.second;
         });
}

std::pair<Value *, Linear> splitPointer(Value *Pointer,
                                        const DataLayout &Layout) {
  Linear Offset;
  while (auto *Step = dyn_cast<GEPOperator>(Pointer)) {
    unsigned Width = Layout.getIndexTypeSizeInBits(Step->getType());
    compat::OffsetTerms Indices;
    APInt Fixed(Width, 0);
    if (!Step->collectOffset(Layout, Width, Indices, Fixed))
      break;
    Offset.Constant += Fixed.getSExtValue();
    for (const auto &[Index, Scale] : Indices)
      Offset.add(Linear::of(Index), Scale.getSExtValue());
    Pointer = Step->getPointerOperand();
  }
  return {Pointer, Offset};
}

/// Gives each number the value nearest to zero that it can stand for. Otherwise
/// a step of -1 that is spelled 2^32 - 1 would pass for a long one.
static void normalize(Linear &Sum) {
  Sum.Constant = SignExtend64(Sum.Constant, Sum.Bits);
  for (auto &Term : Sum.Terms)
    Term.second = SignExtend64(Term.second, Sum.Bits);
  Sum.Terms.remove_if([](const auto &Term) { return Term.second == 0; });
}

std::optional<Access> Access::of(Instruction &I, const Kernel &K,
                                 bool OrLocal) {
  Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || I.isAtomic() || I.isVolatile())
    return std::nullopt;
  auto [Root, Offset] = splitPointer(Pointer, I.getDataLayout());
  std::optional<unsigned> Param;
  if (auto *Arg = dyn_cast<Argument>(Root))
    Param = Arg->getArgNo() - K.Rank;
  bool Near =
      Param ? K.Known.Near.contains(*Param)
            : isa<GlobalVariable>(Root) || (OrLocal && isa<AllocaInst>(Root));
  if (Param ? K.Reductions.contains(*Param) : !Near)
    return std::nullopt;
  if (Offset.Bits < (Near ? LeastBits : 64))
    return std::nullopt;
  normalize(Offset);
  unsigned Size = I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
  return Access{&I, Root, Offset, Size, Param};
}

uint64_t Access::baseAlignment(const Kernel &K, Value *Except) const {
  uint64_t Bits = Root->getPointerAlignment(I->getDataLayout()).value();
  if (Param && K.Known.Alignments.contains(*Param))
    Bits = K.Known.Alignments.at(*Param);
  for (auto [Term, Factor] : Offset.Terms) {
    unsigned Zeros =
        computeKnownBits(Term, I->getDataLayout()).countMinTrailingZeros();
    if (Term != Except && Zeros < 32)
      Bits |= uint64_t(Factor) << Zeros;
  }
  return Bits & -Bits;
}

std::vector<Access> linearAccesses(Function &F, const Kernel &K) {
  std::vector<Access> Found;
  for (Instruction &I : instructions(F))
    if (std::optional<Access> One = Access::of(I, K))
      Found.push_back(*One);
  return Found;
}

} // namespace gfx
