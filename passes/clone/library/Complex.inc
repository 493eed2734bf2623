/* <complex.h> for the type Real, with the special values of the C standard's
   Annex G. TYPED(name) adds the suffix of that type, and LIMIT(name) the prefix
   of its limits. */

#define Complex Real _Complex
#define MATH(Name) JOIN(__builtin_, TYPED(Name))
#define DEFINE(Name) LIBRARY(TYPED(Name))
#define MAKE(X, Y) __builtin_complex((Real)(X), (Real)(Y))
#define IS_INF __builtin_isinf
#define IS_NAN __builtin_isnan
#define IS_FINITE __builtin_isfinite

/* 1 for an infinity and otherwise 0, with the sign of X. */
HELPER Real TYPED(direction)(Real X) {
  return MATH(copysign)(IS_INF(X) ? 1 : 0, X);
}

HELPER Real TYPED(zeroIfNan)(Real X) {
  return IS_NAN(X) ? MATH(copysign)(0, X) : X;
}

/* (A + Bi)(C + Di). An infinity times anything but zero is an infinity. */
HELPER Complex TYPED(multiply)(Real A, Real B, Real C, Real D) {
  Real X = A * C - B * D, Y = A * D + B * C;
  int First = IS_INF(A) || IS_INF(B), Second = IS_INF(C) || IS_INF(D);
  int Overflow =
      IS_INF(A * C) || IS_INF(B * D) || IS_INF(A * D) || IS_INF(B * C);
  if (!IS_NAN(X) || !IS_NAN(Y) || !(First || Second || Overflow))
    return MAKE(X, Y);
  A = First ? TYPED(direction)(A) : TYPED(zeroIfNan)(A);
  B = First ? TYPED(direction)(B) : TYPED(zeroIfNan)(B);
  C = Second ? TYPED(direction)(C) : TYPED(zeroIfNan)(C);
  D = Second ? TYPED(direction)(D) : TYPED(zeroIfNan)(D);
  return MAKE(INFINITY * (A * C - B * D), INFINITY * (A * D + B * C));
}

/* X + Yi, or the infinity or zero that (A + Bi) / (C + Di) should have been. */
HELPER Complex TYPED(mendQuotient)(Real X, Real Y, Real A, Real B, Real C,
                                   Real D) {
  if (!IS_NAN(X) || !IS_NAN(Y))
    return MAKE(X, Y);
  if (C == 0 && D == 0) {
    Real Infinity = MATH(copysign)(INFINITY, C);
    return MAKE(Infinity * A, Infinity * B);
  }
  Real Size = NAN;
  if ((IS_INF(A) || IS_INF(B)) && IS_FINITE(C) && IS_FINITE(D)) {
    A = TYPED(direction)(A), B = TYPED(direction)(B);
    Size = INFINITY;
  } else if ((IS_INF(C) || IS_INF(D)) && IS_FINITE(A) && IS_FINITE(B)) {
    C = TYPED(direction)(C), D = TYPED(direction)(D);
    Size = 0;
  }
  return MAKE(Size * (A * C + B * D), Size * (B * C - A * D));
}

Real DEFINE(creal)(Complex Z) { return __real__ Z; }
Real DEFINE(cimag)(Complex Z) { return __imag__ Z; }
Real DEFINE(cabs)(Complex Z) { return MATH(hypot)(__real__ Z, __imag__ Z); }
Real DEFINE(carg)(Complex Z) { return MATH(atan2)(__imag__ Z, __real__ Z); }
Complex DEFINE(conj)(Complex Z) { return MAKE(__real__ Z, -__imag__ Z); }

Complex DEFINE(cproj)(Complex Z) {
  return IS_INF(__real__ Z) || IS_INF(__imag__ Z)
             ? MAKE(INFINITY, MATH(copysign)(0, __imag__ Z))
             : Z;
}

/* Up to here, exp(X) does not overflow. */
#define SAFE_EXPONENT ((Real)((LIMIT(MAX_EXP) - 1) * M_LN2))

/* Factor * exp(X) for each part, even if exp(X) alone would overflow. */
HELPER Complex TYPED(timesExp)(Real X, Real RealFactor, Real ImagFactor) {
  int InTwoSteps = X > SAFE_EXPONENT;
  Real First = MATH(exp)(InTwoSteps ? X / 2 : X);
  Real Second = InTwoSteps ? First : 1;
  return MAKE(RealFactor * First * Second,
              ImagFactor == 0 ? ImagFactor : ImagFactor * First * Second);
}

HELPER Complex TYPED(exponential)(Complex Z) {
  Real X = __real__ Z, Y = __imag__ Z;
  if (IS_INF(X) && !IS_FINITE(Y))
    return X < 0 ? MAKE(0, MATH(copysign)(0, Y)) : MAKE(X, NAN);
  return TYPED(timesExp)(X, MATH(cos)(Y), MATH(sin)(Y));
}

HELPER Complex TYPED(logarithm)(Complex Z) {
  Real X = MATH(fabs)(__real__ Z), Y = MATH(fabs)(__imag__ Z);
  Real Big = X < Y ? Y : X, Small = X < Y ? X : Y;
  Real Angle = MATH(atan2)(__imag__ Z, __real__ Z);
  /* Near the unit circle, the logarithm would magnify the modulus's error. */
  if (Big > (Real)0.7 && Big < 2)
    return MAKE(MATH(log1p)(MATH(fma)(Big - 1, Big + 1, Small * Small)) / 2,
                Angle);
  int Shift = Big > LIMIT(MAX) / 2 ? -1
              : Big < LIMIT(MIN)   ? LIMIT(MANT_DIG)
                                   : 0;
  Real Modulus = MATH(hypot)(MATH(ldexp)(X, Shift), MATH(ldexp)(Y, Shift));
  return MAKE(MATH(log)(Modulus) - (Real)Shift * (Real)M_LN2, Angle);
}

Complex DEFINE(cexp)(Complex Z) { return TYPED(exponential)(Z); }
Complex DEFINE(clog)(Complex Z) { return TYPED(logarithm)(Z); }

Complex DEFINE(cpow)(Complex Base, Complex Power) {
  Complex Log = TYPED(logarithm)(Base);
  return TYPED(exponential)(TYPED(multiply)(__real__ Power, __imag__ Power,
                                            __real__ Log, __imag__ Log));
}

Complex DEFINE(csqrt)(Complex Z) {
  Real X = __real__ Z, Y = __imag__ Z;
  if (IS_INF(Y))
    return MAKE(INFINITY, Y);
  if (X == 0 && Y == 0)
    return MAKE(0, Y);
  Real Big = MATH(fmax)(MATH(fabs)(X), MATH(fabs)(Y));
  Real Root = Big > LIMIT(MAX) / 4   ? (Real)0.5
              : Big < LIMIT(MIN) * 4 ? 1 / LIMIT(EPSILON)
                                     : 1;
  Real ScaledX = X * Root * Root, ScaledY = Y * Root * Root;
  Real Sum = MATH(fabs)(ScaledX) + MATH(hypot)(ScaledX, ScaledY);
  Real Major = MATH(sqrt)(Sum / 2) / Root;
  Real Minor = MATH(fabs)(Y) / (2 * Major);
  return X < 0 ? MAKE(Minor, MATH(copysign)(Major, Y))
               : MAKE(Major, MATH(copysign)(Minor, Y));
}

/* sinh(X + Yi) if Odd, and otherwise cosh(X + Yi). */
HELPER Complex TYPED(hyperbolic)(Real X, Real Y, int Odd) {
  if (!IS_FINITE(Y) && X == 0)
    return Odd ? MAKE(X, NAN) : MAKE(NAN, 0);
  if (!IS_FINITE(Y) && IS_INF(X))
    return MAKE(INFINITY, NAN);
  Real Cos = MATH(cos)(Y), Sin = MATH(sin)(Y);
  if (MATH(fabs)(X) <= SAFE_EXPONENT) {
    Real Sinh = MATH(sinh)(X), Cosh = MATH(cosh)(X);
    return MAKE((Odd ? Sinh : Cosh) * Cos, (Odd ? Cosh : Sinh) * Sin);
  }
  Real Half = (Real)0.5, SignedHalf = MATH(copysign)(Half, X);
  return TYPED(timesExp)(MATH(fabs)(X), (Odd ? SignedHalf : Half) * Cos,
                         (Odd ? Half : SignedHalf) * Sin);
}

HELPER Complex TYPED(hyperbolicTangent)(Real X, Real Y) {
  if (!IS_FINITE(Y) && IS_INF(X))
    return MAKE(MATH(copysign)(1, X), MATH(copysign)(0, Y));
  Real Cos = MATH(cos)(Y), Sin = MATH(sin)(Y);
  if (MATH(fabs)(X) > SAFE_EXPONENT / 2)
    return MAKE(IS_FINITE(Y) ? MATH(copysign)(1, X) : NAN,
                4 * Sin * Cos * MATH(exp)(-2 * MATH(fabs)(X)));
  Real Sinh = MATH(sinh)(X), Norm = Sinh * Sinh + Cos * Cos;
  return MAKE(X == 0 ? X : Sinh * MATH(cosh)(X) / Norm,
              Y == 0 ? Y : Sin * Cos / Norm);
}

Complex DEFINE(csinh)(Complex Z) {
  return TYPED(hyperbolic)(__real__ Z, __imag__ Z, 1);
}

Complex DEFINE(ccosh)(Complex Z) {
  return TYPED(hyperbolic)(__real__ Z, __imag__ Z, 0);
}

Complex DEFINE(ctanh)(Complex Z) {
  return TYPED(hyperbolicTangent)(__real__ Z, __imag__ Z);
}

/* sin z = -i sinh iz, cos z = cosh iz and tan z = -i tanh iz. */
Complex DEFINE(csin)(Complex Z) {
  Complex W = TYPED(hyperbolic)(-__imag__ Z, __real__ Z, 1);
  return MAKE(__imag__ W, -__real__ W);
}

Complex DEFINE(ccos)(Complex Z) {
  return TYPED(hyperbolic)(-__imag__ Z, __real__ Z, 0);
}

Complex DEFINE(ctan)(Complex Z) {
  Complex W = TYPED(hyperbolicTangent)(-__imag__ Z, __real__ Z);
  return MAKE(__imag__ W, -__real__ W);
}
