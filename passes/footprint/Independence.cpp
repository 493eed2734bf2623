// Each offset is stride * i + rest + a multiple of the period. If all the rests
// lie within one stride, and all the strides within one period, then equal
// offsets have the same i.
#include "passes/footprint/Independence.h"

using namespace llvm;

namespace gfx {

/// Beyond any array, and safe to add to.
constexpr int64_t NoPeriod = int64_t(1) << 60;

/// The first index is each domain's first atom.
static bool isFirstIndex(unsigned Atom) { return Atom == 0; }

/// The least factor that is larger than the stride.
Value *Independence::findPeriod(ArrayRef<Reach> All, Value *Stride) {
  Value *Period = B.number(NoPeriod);
  for (const Reach &Each : All)
    for (auto [Atom, Factor] : Each.Offset.Factors) {
      Value *Size = magnitude(Factor);
      if (!isFirstIndex(Atom))
        Period = B.CreateSelect(
            B.CreateAnd(Each.Counts, B.CreateICmpSGT(Size, Stride)),
            B.min(Period, Size), Period);
    }
  return Period;
}

Value *Independence::prove(ArrayRef<Reach> All) {
  Value *Zero = B.number(0), *One = B.number(1);
  auto StepOf = [&](const Reach &Each) {
    auto Found = Each.Offset.Factors.find(0);
    return Found == Each.Offset.Factors.end() ? Zero : Found->second;
  };
  Value *Step = Zero, *Origin = Zero;
  for (const Reach &Each : All) {
    Step = B.CreateSelect(Each.Counts, StepOf(Each), Step);
    Origin = B.CreateSelect(Each.Counts, Each.Offset.Constant, Origin);
  }
  Value *Stride = B.max(magnitude(Step), Zero);
  Value *Period = findPeriod(All, Stride);

  Value *Holds = B.getTrue(), *IsIdle = B.getTrue();
  Value *Begin = B.number(NoPeriod), *End = B.number(-NoPeriod);
  for (const Reach &Each : All) {
    // The nearest to the origin, of the constants that are alike modulo the
    // period.
    Value *Shifted = B.CreateAdd(B.CreateSub(Each.Offset.Constant, Origin),
                                 B.CreateLShr(Period, 1));
    Form Rest = {
        {},
        B.CreateSub(Shifted,
                    B.CreateMul(B.floorDivide(Shifted, Period), Period)),
        Each.Offset.Valid};
    for (auto [Atom, Factor] : Each.Offset.Factors)
      if (!isFirstIndex(Atom))
        Rest.Factors[Atom] = B.CreateSelect(
            B.CreateIsNull(B.CreateSRem(Factor, Period)), Zero, Factor);
    const Extreme Least = Each.Where->atoms().least(Rest),
                  Most = Each.Where->atoms().most(B.add(Rest, Each.Size, One));
    Value *Fits =
        B.all({B.CreateICmpEQ(StepOf(Each), Step), Least.Valid, Most.Valid});
    Holds = B.CreateAnd(Holds, B.CreateOr(Fits, B.CreateNot(Each.Counts)));
    IsIdle = B.CreateAnd(IsIdle, B.CreateNot(Each.Counts));
    Begin = B.CreateSelect(Each.Counts, B.min(Begin, Least.Number), Begin);
    End = B.CreateSelect(Each.Counts, B.max(End, Most.Number), End);
  }
  Value *Last = B.CreateSub(First.Most, First.Least);
  Holds =
      B.all({Holds, B.CreateICmpULE(B.CreateSub(End, Begin), Stride),
             B.CreateICmpULT(Last, B.CreateUDiv(Period, B.max(Stride, One)))});
  return B.CreateOr({Holds, IsIdle, B.CreateIsNull(Last)});
}

} // namespace gfx
