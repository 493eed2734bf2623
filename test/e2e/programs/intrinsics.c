// Everything in <gfx/gfx_intrin.h>, against values that are written out here.
#include "check.h"
#include <gfx_intrin.h>
#include <limits.h>

// An operation, its operands, its plain result and its saturated result.
#define ARITHMETIC(X)                                                          \
  X(add_i8, 100, 100, -56, 127)                                                \
  X(sub_i8, -100, 100, 56, -128)                                               \
  X(mullo_i8, 16, -17, -16, -128)                                              \
  X(slli_i8, 3, 6, -64, 127)                                                   \
  X(sllv_i8, -3, 33, -6, -6)                                                   \
  X(add_i16, 30000, 30000, -5536, 32767)                                       \
  X(sub_i16, -30000, 30000, 5536, -32768)                                      \
  X(mullo_i16, 300, 300, 24464, 32767)                                         \
  X(slli_i16, 1, 16, 0, 32767)                                                 \
  X(sllv_i16, -1, 31, 0, -32768)                                               \
  X(add_i32, INT_MAX, 1, INT_MIN, INT_MAX)                                     \
  X(sub_i32, INT_MIN, 1, INT_MAX, INT_MIN)                                     \
  X(mullo_i32, 65536, 65537, 65536, INT_MAX)                                   \
  X(slli_i32, INT_MIN, 31, 0, INT_MIN)                                         \
  X(sllv_i32, 5, 34, 20, 20)                                                   \
  X(add_f32, 0.75f, 0.5f, 1.25, 1)                                             \
  X(sub_f32, 0.25f, 0.5f, -0.25, 0)                                            \
  X(mul_f32, 0.75f, 0.5f, 0.375, 0.375)                                        \
  X(add_f64, 0.25, 0.5, 0.75, 0.75)                                            \
  X(sub_f64, 3, 0.5, 2.5, 1)                                                   \
  X(mul_f64, -3, 0.5, -1.5, 0)

// An operation, the old value, src0, and the new value when src1 is 9.
static int atomics[][4] = {
    {GFX_ATOMIC_ADD, 5, 3, 8},       {GFX_ATOMIC_SUB, 5, 3, 2},
    {GFX_ATOMIC_INC, 5, 3, 6},       {GFX_ATOMIC_DEC, 5, 3, 4},
    {GFX_ATOMIC_MIN, -1, 3, 3},      {GFX_ATOMIC_MAX, 5, -3, -3},
    {GFX_ATOMIC_MINSINT, 5, -3, -3}, {GFX_ATOMIC_MAXSINT, -1, 3, 3},
    {GFX_ATOMIC_XCHG, 5, 3, 3},      {GFX_ATOMIC_AND, 5, 3, 1},
    {GFX_ATOMIC_OR, 5, 3, 7},        {GFX_ATOMIC_XOR, 5, 3, 6},
    {GFX_ATOMIC_CMPXCHG, 5, 5, 9},   {GFX_ATOMIC_CMPXCHG, 5, 3, 5}};

#define OPERANDS(name, a, b, plain, saturated) {a, b},
#define RESULTS(name, a, b, plain, saturated) {plain, saturated},
#define COMPUTE(name, ...)                                                     \
  actual[row][i] = _gfx_##name(operands[row][0], operands[row][1], i ? GFX_SAT : 0); \
  row++;

int main(void) {
  double operands[][2] = {ARITHMETIC(OPERANDS)};
  double expected[][2] = {ARITHMETIC(RESULTS)}, actual[COUNT(expected)][2];
  int words[COUNT(atomics)], old[COUNT(atomics)], count[1] = {0};
  for (int i = 0; i < COUNT(atomics); i++)
    words[i] = atomics[i][1];

#pragma offload target(gfx) in(operands, atomics) out(actual, old) inout(words, count)
  cilk_for (int i = 0; i < 1000; i++) {
    int row = 0;
    if (i < 2) {
      ARITHMETIC(COMPUTE)
    }
    if (i < COUNT(atomics))
      old[i] = _gfx_atomic_write_i32(atomics[i][0], words, i, atomics[i][2], 9);
    _gfx_atomic_write_i32(GFX_ATOMIC_INC, count, 0, 0, 0);
  }

  for (int i = 0; i < COUNT(expected); i++) {
    expect_near("plain", actual[i][0], expected[i][0], 0);
    expect_near("saturated", actual[i][1], expected[i][1], 0);
  }
  for (int i = 0; i < COUNT(atomics); i++) {
    expect_near("old", old[i], atomics[i][1], 0);
    expect_near("new", words[i], atomics[i][3], 0);
  }
  expect_near("count", count[0], 1000, 0);
}
