/* The functions of the C library and of the compiler's runtime that kernels
   may call, besides <math.h>. The build compiles this file to bitcode, which
   the plugin carries and inlines into kernels. The host version never uses it.

   LIBRARY(name) stands in for `name`, and must have the same signature.

   As in libgcc, float complex numbers are divided in double, so that needs a
   device with double precision. The functions of <complex.h> are built from the
   device's real functions, and their last bits may differ from the host's. Its
   inverse trigonometric and inverse hyperbolic functions are missing. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define PASTE(A, B) A##B
#define JOIN(A, B) PASTE(A, B)
#define LIBRARY(Name) JOIN(__gfx_library_, Name)
#define HELPER static inline __attribute__((always_inline))

#define Real float
#define TYPED(Name) Name##f
#define LIMIT(Name) FLT_##Name
#include "Complex.inc"
#undef Real
#undef TYPED
#undef LIMIT

#define Real double
#define TYPED(Name) Name
#define LIMIT(Name) DBL_##Name
#include "Complex.inc"

/*===-- Complex '*' and '/', which round as libgcc's do --------------------===*/

float _Complex LIBRARY(__mulsc3)(float A, float B, float C, float D) {
  return multiplyf(A, B, C, D);
}

double _Complex LIBRARY(__muldc3)(double A, double B, double C, double D) {
  return multiply(A, B, C, D);
}

/* In double, the textbook formula can neither overflow nor underflow. */
float _Complex LIBRARY(__divsc3)(float A, float B, float C, float D) {
  double Norm = (double)C * C + (double)D * D;
  float X = (float)(((double)A * C + (double)B * D) / Norm);
  float Y = (float)(((double)B * C - (double)A * D) / Norm);
  return mendQuotientf(X, Y, A, B, C, D);
}

/* A power of two that moves all four parts of a division to a safe range. */
HELPER double divisionScale(double A, double B, double Divisor) {
  const double Huge = DBL_MAX / 2;
  const double Large = Huge * DBL_EPSILON;
  if (Divisor >= Huge)
    return 0.5;
  int TinyPart = (A < DBL_MIN && B < Large) || (B < DBL_MIN && A < Large);
  return Divisor < DBL_EPSILON || (TinyPart && Divisor < Large)
             ? 1 / DBL_EPSILON
             : 1;
}

/* V * Small / Big, in the order that survives a ratio that underflows. */
HELPER double timesRatio(double V, double Small, double Big) {
  double Ratio = Small / Big;
  return __builtin_fabs(Ratio) > DBL_MIN ? V * Ratio : Small * (V / Big);
}

/* Smith's method, which divides through by the divisor's larger part. */
double _Complex LIBRARY(__divdc3)(double A, double B, double C, double D) {
  int Steep = __builtin_fabs(C) < __builtin_fabs(D);
  double Scale = divisionScale(__builtin_fabs(A), __builtin_fabs(B),
                               __builtin_fabs(Steep ? D : C));
  A *= Scale, B *= Scale, C *= Scale, D *= Scale;
  double Small = Steep ? C : D, Big = Steep ? D : C;
  double Norm = Small * (Small / Big) + Big;
  double SmallA = timesRatio(A, Small, Big), SmallB = timesRatio(B, Small, Big);
  double X = Steep ? SmallA + B : SmallB + A;
  double Y = Steep ? SmallB - A : B - SmallA;
  return mendQuotient(X / Norm, Y / Norm, A, B, C, D);
}

/*===-- <math.h> and <stdlib.h> -------------------------------------------===*/

#define CLASSIFY(X)                                                            \
  __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, X)

int LIBRARY(__fpclassify)(double X) { return CLASSIFY(X); }
int LIBRARY(__fpclassifyf)(float X) { return CLASSIFY(X); }

int LIBRARY(abs)(int N) { return N < 0 ? -N : N; }
long LIBRARY(labs)(long N) { return N < 0 ? -N : N; }
long long LIBRARY(llabs)(long long N) { return N < 0 ? -N : N; }

div_t LIBRARY(div)(int N, int D) { return (div_t){N / D, N % D}; }
ldiv_t LIBRARY(ldiv)(long N, long D) { return (ldiv_t){N / D, N % D}; }
lldiv_t LIBRARY(lldiv)(long long N, long long D) {
  return (lldiv_t){N / D, N % D};
}

/*===-- <string.h> --------------------------------------------------------===*/

typedef unsigned char Byte;

/* The checked forms are what _FORTIFY_SOURCE calls. */
#define FILLER(Name, Source)                                                   \
  void *LIBRARY(Name)(void *To, Source From, size_t Size) {                    \
    return __builtin_##Name(To, From, Size);                                   \
  }                                                                            \
  void *LIBRARY(__##Name##_chk)(void *To, Source From, size_t Size,            \
                                size_t Room) {                                 \
    if (Size > Room)                                                           \
      abort();                                                                 \
    return __builtin_##Name(To, From, Size);                                   \
  }

FILLER(memcpy, const void *)
FILLER(memmove, const void *)
FILLER(memset, int)

int LIBRARY(memcmp)(const Byte *A, const Byte *B, size_t Size) {
  for (size_t At = 0; At < Size; ++At)
    if (A[At] != B[At])
      return A[At] - B[At];
  return 0;
}

const Byte *LIBRARY(memchr)(const Byte *Bytes, int Wanted, size_t Size) {
  for (size_t At = 0; At < Size; ++At)
    if (Bytes[At] == (Byte)Wanted)
      return Bytes + At;
  return NULL;
}

size_t LIBRARY(strlen)(const char *Text) {
  size_t Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

int LIBRARY(strcmp)(const Byte *A, const Byte *B) {
  size_t At = 0;
  while (A[At] && A[At] == B[At])
    ++At;
  return A[At] - B[At];
}

int LIBRARY(strncmp)(const Byte *A, const Byte *B, size_t Size) {
  for (size_t At = 0; At < Size; ++At)
    if (!A[At] || A[At] != B[At])
      return A[At] - B[At];
  return 0;
}
