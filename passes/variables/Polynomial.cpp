#include "passes/variables/Polynomial.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfx {
namespace {

constexpr unsigned MaxDepth = 32, MaxTerms = 32, MaxDegree = 6;

bool isWide(const Type *T) {
  return T->isPointerTy() || T->isIntegerTy(32) || T->isIntegerTy(64);
}

void addTerm(Polynomial &Sum, const std::vector<Value *> &Product,
             uint64_t Factor) {
  Sum.Terms[Product] += Factor;
  if (Sum.Terms[Product] == 0)
    Sum.Terms.erase(Product);
}

} // namespace

Polynomial Polynomial::number(uint64_t N) {
  Polynomial Result;
  addTerm(Result, {}, N);
  return Result;
}

std::optional<int64_t> Polynomial::asNumber() const {
  if (isZero())
    return 0;
  if (Terms.size() != 1 || !Terms.begin()->first.empty())
    return std::nullopt;
  return Terms.begin()->second;
}

Polynomial Polynomial::plus(const Polynomial &Other, int64_t Times) const {
  Polynomial Sum = *this;
  for (const auto &[Product, Factor] : Other.Terms)
    addTerm(Sum, Product, Factor * Times);
  return Sum;
}

Polynomial Polynomial::times(const Polynomial &Other) const {
  Polynomial Sum;
  for (const auto &[Left, LeftFactor] : Terms)
    for (const auto &[Right, RightFactor] : Other.Terms) {
      std::vector<Value *> Product = Left;
      append_range(Product, Right);
      sort(Product);
      addTerm(Sum, Product, LeftFactor * RightFactor);
    }
  return Sum;
}

Polynomial Polynomial::slope(Value *Symbol) const {
  Polynomial Sum;
  for (const auto &[Product, Factor] : Terms)
    if (std::vector<Value *> Rest = Product; std::erase(Rest, Symbol))
      addTerm(Sum, Rest, Factor);
  return Sum;
}

SmallVector<Value *> Polynomials::variablesOf(const Polynomial &P) const {
  SmallVector<Value *> Found;
  for (const auto &Term : P.Terms)
    for (Value *Symbol : Term.first)
      if (!Invariant.contains(Symbol) && !is_contained(Found, Symbol))
        Found.push_back(Symbol);
  return Found;
}

Value *Polynomials::dividedIndex(Value *Symbol) const {
  for (const Quotient &Each : Quotients)
    if (Each.Symbol == Symbol)
      return Each.Index;
  return nullptr;
}

std::optional<Polynomial> Polynomials::of(Value *V, unsigned Depth) {
  if (!isWide(V->getType()) || Depth > MaxDepth)
    return std::nullopt;
  if (auto *Number = dyn_cast<ConstantInt>(V))
    return Polynomial::number(Number->getSExtValue());
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  std::optional<Polynomial> Result;
  if (auto *Step = dyn_cast<GEPOperator>(V))
    Result = address(*Step, Depth + 1);
  else if (auto *I = dyn_cast<Instruction>(V))
    Result = compute(*I, Depth + 1);
  if (Result && (Result->Terms.size() > MaxTerms ||
                 any_of(Result->Terms, [](const auto &Term) {
                   return Term.first.size() > MaxDegree;
                 })))
    Result.reset();
  if (!Result && (Lenient || isa<Argument>(V) || Invariant.contains(V)))
    Result = Polynomial::symbol(V);
  return Known[V] = Result;
}

std::optional<Polynomial> Polynomials::compute(Instruction &I, unsigned Depth) {
  if (isa<SExtInst, ZExtInst, TruncInst, FreezeInst>(I))
    return of(I.getOperand(0), Depth);
  if (auto *Binary = dyn_cast<BinaryOperator>(&I))
    return combine(*Binary, Depth);
  auto *Phi = dyn_cast<PHINode>(&I);
  if (!Phi || !Loops.isLoopHeader(I.getParent()))
    return std::nullopt;
  // After its loop, a counter has another value than on the first trip.
  Loop *Counted = Loops.getLoopFor(I.getParent());
  BasicBlock *Before = Counted->getLoopPredecessor();
  if (!Before || !all_of(I.users(), [&](User *U) {
        return Counted->contains(cast<Instruction>(U));
      }))
    return std::nullopt;
  return of(Phi->getIncomingValueForBlock(Before), Depth);
}

std::optional<Polynomial> Polynomials::address(GEPOperator &Step,
                                               unsigned Depth) {
  const DataLayout &Layout = Invariant.dominators().getRoot()->getDataLayout();
  std::optional<Polynomial> Sum = of(Step.getPointerOperand(), Depth);
  for (auto At = gep_type_begin(Step); Sum && At != gep_type_end(Step); ++At) {
    std::optional<Polynomial> Index = of(At.getOperand(), Depth);
    if (!Index)
      return std::nullopt;
    if (StructType *Struct = At.getStructTypeOrNull())
      Sum = Sum->plus(
          Polynomial::number(Layout.getStructLayout(Struct)->getElementOffset(
              cast<ConstantInt>(At.getOperand())->getZExtValue())));
    else
      Sum = Sum->plus(*Index, int64_t(At.getSequentialElementStride(Layout)));
  }
  return Sum;
}

std::optional<Polynomial> Polynomials::combine(BinaryOperator &I,
                                               unsigned Depth) {
  std::optional<Polynomial> Left = of(I.getOperand(0), Depth),
                            Right = of(I.getOperand(1), Depth);
  if (!Left || !Right)
    return std::nullopt;
  // Zero for what is no positive number.
  int64_t Number = std::max<int64_t>(Right->asNumber().value_or(0), 0);
  uint64_t Power = Number > 0 && Number < 31 ? uint64_t(1) << Number : 0;
  switch (I.getOpcode()) {
  case Instruction::Add:
    return Left->plus(*Right);
  case Instruction::Sub:
    return Left->plus(*Right, -1);
  case Instruction::Mul:
    if (variablesOf(*Left).empty() || variablesOf(*Right).empty())
      return Left->times(*Right);
    return std::nullopt;
  case Instruction::Shl:
    if (Power)
      return Left->times(Polynomial::number(Power));
    return std::nullopt;
  case Instruction::SDiv:
  case Instruction::UDiv:
    return divide(I, *Left, Number);
  case Instruction::AShr:
  case Instruction::LShr:
    return divide(I, *Left, Power);
  default:
    return std::nullopt;
  }
}

std::optional<Polynomial> Polynomials::divide(Instruction &I,
                                              const Polynomial &Dividend,
                                              uint64_t Divisor) {
  SmallVector<Value *> Variables = variablesOf(Dividend);
  if (Variables.size() != 1 || !isa<Argument>(Variables[0]))
    return std::nullopt;
  // With a stride of up to half the divisor, two of any three neighbours agree.
  std::optional<int64_t> Stride = Dividend.slope(Variables[0]).asNumber();
  auto Half = int64_t(Divisor / 2);
  if (!Stride || *Stride > Half || *Stride < -Half)
    return std::nullopt;
  for (const Quotient &Each : Quotients)
    if (Each.Dividend == Dividend && Each.Divisor == Divisor)
      return Polynomial::symbol(Each.Symbol);
  Quotients.push_back({&I, Variables[0], Dividend, Divisor});
  return Polynomial::symbol(&I);
}

} // namespace gfx
