#include "passes/footprint/Atoms.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gfx {

/// Trying every bound of every atom takes exponential time.
constexpr unsigned MaxForks = 4;

Form Atoms::add(Atom New) {
  All.push_back(std::move(New));
  return B.atom(All.size() - 1);
}

Extreme Atoms::extreme(Form F, bool Up, unsigned Forks) const {
  if (F.Factors.empty() || match(F.Valid, m_Zero()))
    return {F.Constant, F.Valid, B.getTrue()};
  auto [Number, Factor] = *F.Factors.rbegin();
  F.Factors.erase(Number);
  const Atom &Last = All[Number];
  Value *Zero = B.number(0);
  Value *TakesUpper =
      Up ? B.CreateICmpSGT(Factor, Zero) : B.CreateICmpSLT(Factor, Zero);

  SmallVector<std::pair<const Form *, Value *>> Further;
  for (auto [Bounds, Applies] :
       {std::pair(&Last.Upper, TakesUpper),
        std::pair(&Last.Lower, B.CreateNot(TakesUpper))})
    for (const Form &Bound : *Bounds)
      if (Forks < MaxForks && !match(Applies, m_Zero()))
        Further.emplace_back(&Bound, Applies);
  Forks += Further.size();

  Value *Limit =
      B.CreateSelect(TakesUpper, Last.Limits.Most, Last.Limits.Least);
  Extreme Best = extreme(B.add(F, B.constant(Limit), Factor), Up, Forks);
  if (!Last.Counts) {
    Value *Width = B.CreateSub(Last.Limits.Most, Last.Limits.Least);
    Value *IsNarrow =
        B.CreateOr(B.CreateICmpULT(Width, B.number(INT32_MAX >> 1)),
                   B.CreateICmpSGT(Last.Limits.Least, Last.Limits.Most));
    Best.Tame = B.CreateAnd(Best.Tame, IsNarrow);
  }
  for (auto [Bound, Applies] : Further) {
    Extreme Other = extreme(B.add(F, *Bound, Factor), Up, Forks);
    Value *IsTighter = Up ? B.CreateICmpSLE(Other.Number, Best.Number)
                          : B.CreateICmpSGE(Other.Number, Best.Number);
    Value *Wins = B.all(
        {Applies, Other.Valid, B.CreateOr(IsTighter, B.CreateNot(Best.Valid))});
    Best = {B.CreateSelect(Wins, Other.Number, Best.Number),
            B.CreateOr(Best.Valid, Wins),
            B.CreateSelect(Wins, Other.Tame, Best.Tame)};
  }
  return Best;
}

bool Atoms::isTight(const Form &F) const {
  return all_of(make_first_range(F.Factors), [&](unsigned Number) {
    const Atom &A = All[Number];
    return A.Counts && A.Lower.empty() && A.Upper.size() <= 1 &&
           all_of(A.Upper, [&](const Form &Bound) { return isTight(Bound); });
  });
}

} // namespace gfx
