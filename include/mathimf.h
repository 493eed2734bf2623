/* Intel's name for <math.h>, with its reciprocal square root. */
#ifndef GFX_MATHIMF_H
#define GFX_MATHIMF_H

#include <math.h>

static __inline__ double invsqrt(double X) { return 1 / __builtin_sqrt(X); }
static __inline__ float invsqrtf(float X) { return 1 / __builtin_sqrtf(X); }

#endif
