// Every form of loop visits the values that the serial loop does.
// RUN: %clang %frontend -w -fsanitize=undefined -fsanitize-trap=all %s %markers -o %t && %t
// RUN: %clang %frontend -w -O2 -x c++ %s %markers -o %t && %t
#include <cilk/cilk.h>
#include <limits.h>
#include <stdio.h>

extern unsigned long last_count;
static int failures;

static void expect(int ok, int line) {
  if (!ok)
    printf("wrong at line %d\n", line), ++failures;
}

#define SAME(type, start, ...)                                                 \
  {                                                                            \
    unsigned long serial = 0, parallel = 0;                                    \
    type i;                                                                    \
    for (i = start; __VA_ARGS__)                                               \
      serial = serial * 31 + (unsigned long)i + 1;                             \
    type last = i;                                                             \
    cilk_for (i = start; __VA_ARGS__)                                          \
      parallel = parallel * 31 + (unsigned long)i + 1;                         \
    expect(serial == parallel && i == last, __LINE__);                         \
  }

#define COUNT(count, ...)                                                      \
  cilk_for (__VA_ARGS__);                                                      \
  expect(last_count == count, __LINE__);

static int calls;
static int once(int value) { return ++calls, value; }

int main(void) {
  static double a[100];
  struct { unsigned bits : 4; } field = {9};
  for (int n = -3; n < 12; ++n)
    for (int s = 1; s < 5; ++s) {
      SAME(int, 0, i < n; i++)
      SAME(int, -2, i <= n; i += s)
      SAME(long, n, 0 < i; i -= s)
      SAME(short, n, i >= -1; i += -s)
      SAME(signed char, n, (i) > (-2); --(i))
      SAME(int, 0, i != n * s; i += n < 0 ? -s : s)
      SAME(unsigned long, 50, i != 50 + n * s; i -= n < 0 ? s : -s)
      SAME(__int128, -5, i < n; i += s)
      SAME(double *, a + 5, i < &a[5 + n]; i += s)
      SAME(double *, a + 50, i >= a + 20 + n; i -= s)
      SAME(double *, a + 50, a + 20 + n != i; i--)
    }
  SAME(int, -5, i < 10u; i++)
  SAME(int, -5, i != 3u; i++)
  SAME(int, -5, i < field.bits; i++)
  SAME(unsigned, 10, i > 0; i += (unsigned)-1)
  SAME(unsigned, UINT_MAX - 4, i != 5; i++)
  SAME(unsigned, UINT_MAX - 9, i < UINT_MAX; i++)
  SAME(unsigned char, 250, i != 4; i++)
  SAME(int, INT_MIN, i < INT_MAX - (1 << 28); i += 1 << 28)
  SAME(long, LONG_MAX, i > LONG_MIN + (1L << 60); i -= 1L << 60)
  SAME(int, 5, i < 0; i += calls)

  COUNT(UINT_MAX, int i = INT_MIN; i < INT_MAX; i++)
  COUNT(ULONG_MAX, long i = LONG_MAX; i > LONG_MIN; i--)
  COUNT(ULONG_MAX, unsigned long i = 0; i <= ULONG_MAX - 1; ++i)
  COUNT(3, int i = once(1); i < once(7); i += once(2))
  double rows[4][2];
  COUNT(4, double (*row)[2] = rows; row < rows + 4; row++)
  expect(calls == 3, __LINE__);

  int sum = 0;
  if (sum)
    cilk_for (int i = 0; i < 4; i++)
      sum = -100;
  else
    cilk_for (int i = 0; i < 4; i++)
    again:
      if (i == 0)
        continue;
      else if (i == 1)
        do sum += 1; while (0);
      else
        switch (i)
        case 1 ? 2 : 3:
          cilk_for (int j = 0; j < i; j++)
            sum += 10;
  sum += 100;
  expect(sum == 121, __LINE__);
  return failures;
}
