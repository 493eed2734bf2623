/* Atomic and saturating operations. Each works in kernels and on the host. */
#ifndef GFX_GFX_INTRIN_H
#define GFX_GFX_INTRIN_H

#define GFX_INTRINSIC_ static __inline__ __attribute__((__unused__))

typedef enum GfxAtomicOpType {
  GFX_ATOMIC_ADD,
  GFX_ATOMIC_SUB,
  GFX_ATOMIC_INC,
  GFX_ATOMIC_DEC,
  GFX_ATOMIC_MIN, /* Unsigned. */
  GFX_ATOMIC_MAX, /* Unsigned. */
  GFX_ATOMIC_XCHG,
  GFX_ATOMIC_CMPXCHG, /* Stores src1 if the old value is src0. */
  GFX_ATOMIC_AND,
  GFX_ATOMIC_OR,
  GFX_ATOMIC_XOR,
  GFX_ATOMIC_MINSINT,
  GFX_ATOMIC_MAXSINT
} GfxAtomicOpType;

/* Applies op to p[index] and returns the old value. It orders no other access.
   INC and DEC step by one, XCHG stores src0, and only CMPXCHG uses src1. The
   others combine the old value with src0. An unknown op changes nothing. */
GFX_INTRINSIC_ int _gfx_atomic_write_i32(int op, int *p, unsigned index,
                                         int src0, int src1) {
  int *word = p + index;
  switch (op) {
  case GFX_ATOMIC_ADD:
    return __atomic_fetch_add(word, src0, __ATOMIC_RELAXED);
  case GFX_ATOMIC_SUB:
    return __atomic_fetch_sub(word, src0, __ATOMIC_RELAXED);
  case GFX_ATOMIC_INC:
    return __atomic_fetch_add(word, 1, __ATOMIC_RELAXED);
  case GFX_ATOMIC_DEC:
    return __atomic_fetch_sub(word, 1, __ATOMIC_RELAXED);
  case GFX_ATOMIC_MIN:
    return (int)__atomic_fetch_min((unsigned *)word, (unsigned)src0,
                                   __ATOMIC_RELAXED);
  case GFX_ATOMIC_MAX:
    return (int)__atomic_fetch_max((unsigned *)word, (unsigned)src0,
                                   __ATOMIC_RELAXED);
  case GFX_ATOMIC_XCHG:
    return __atomic_exchange_n(word, src0, __ATOMIC_RELAXED);
  case GFX_ATOMIC_CMPXCHG:
    __atomic_compare_exchange_n(word, &src0, src1, 0, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    return src0;
  case GFX_ATOMIC_AND:
    return __atomic_fetch_and(word, src0, __ATOMIC_RELAXED);
  case GFX_ATOMIC_OR:
    return __atomic_fetch_or(word, src0, __ATOMIC_RELAXED);
  case GFX_ATOMIC_XOR:
    return __atomic_fetch_xor(word, src0, __ATOMIC_RELAXED);
  case GFX_ATOMIC_MINSINT:
    return __atomic_fetch_min(word, src0, __ATOMIC_RELAXED);
  case GFX_ATOMIC_MAXSINT:
    return __atomic_fetch_max(word, src0, __ATOMIC_RELAXED);
  default:
    return __atomic_fetch_or(word, 0, __ATOMIC_RELAXED);
  }
}

/* The functions below take two operands, and then 0 or GFX_SAT:

     _gfx_{add,sub,mullo}_{i8,i16,i32}   a + b, a - b and a * b
     _gfx_{slli,sllv}_{i8,i16,i32}       a << b, by the low five bits of b
     _gfx_{add,sub,mul}_{f32,f64}        a + b, a - b and a * b

   With GFX_SAT, an integer result is clamped to its signed type instead of
   wrapping. A floating-point one is clamped to [0, 1], and NaN gives 0. */
#define GFX_SAT 1

/* clang-format off */
#define GFX_INTEGER_(name, T, B, largest, exact)                               \
  GFX_INTRINSIC_ T name(T a, B b, int flags) {                                 \
    long r = (exact);                                                          \
    if (flags & GFX_SAT)                                                       \
      r = r > (largest) ? (largest) : r < ~(largest) ? ~(largest) : r;         \
    return (T)r;                                                               \
  }

#define GFX_INTEGERS_(suffix, T, largest)                                      \
  GFX_INTEGER_(_gfx_add_##suffix, T, T, largest, (long)a + b)                  \
  GFX_INTEGER_(_gfx_sub_##suffix, T, T, largest, (long)a - b)                  \
  GFX_INTEGER_(_gfx_mullo_##suffix, T, T, largest, (long)a * b)                \
  GFX_INTEGER_(_gfx_slli_##suffix, T, int, largest, a * (1L << (b & 31)))      \
  GFX_INTEGER_(_gfx_sllv_##suffix, T, int, largest, a * (1L << (b & 31)))

#define GFX_REAL_(name, T, rounded)                                            \
  GFX_INTRINSIC_ T name(T a, T b, int flags) {                                 \
    T r = (rounded);                                                           \
    if (flags & GFX_SAT)                                                       \
      r = r > 1 ? 1 : r > 0 ? r : 0;                                           \
    return r;                                                                  \
  }

#define GFX_REALS_(suffix, T)                                                  \
  GFX_REAL_(_gfx_add_##suffix, T, a + b)                                       \
  GFX_REAL_(_gfx_sub_##suffix, T, a - b)                                       \
  GFX_REAL_(_gfx_mul_##suffix, T, a * b)

GFX_INTEGERS_(i8, signed char, 0x7fL)
GFX_INTEGERS_(i16, short, 0x7fffL)
GFX_INTEGERS_(i32, int, 0x7fffffffL)
GFX_REALS_(f32, float)
GFX_REALS_(f64, double)
/* clang-format on */

#undef GFX_INTRINSIC_
#undef GFX_INTEGER_
#undef GFX_INTEGERS_
#undef GFX_REAL_
#undef GFX_REALS_

#endif
