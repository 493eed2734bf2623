// Reductions on parts of an array or a struct, whose other parts are data.
#include "check.h"

static void elements(const int *a, int n) {
  long acc[7] = {1, 7, 2, 0, 3, 0, 4};
#pragma offload target(gfx)
#pragma simd reduction(+ : acc[0 : 1], acc[4 : 1]) reduction(max : acc[2 : 1])
  cilk_for (int i = 0; i < n; i++) {
    acc[0] += a[i];
    acc[2] = a[i] > acc[2] ? a[i] : acc[2];
    acc[4] += acc[1] * acc[6];
    if (i == 500)
      acc[3] = 9, acc[5] = 11;
  }
  SHOW(acc);
}

static void sections(const int *a, int *p, int low, int high, int n) {
#pragma offload target(gfx)
#pragma simd reduction(+ : p[low : 4]) reduction(^ : p[high : 2])
  cilk_for (int i = 0; i < n; i++) {
    p[low + (a[i] & 3)] += p[high - 1 - i % 2];
    p[high + i % 2] ^= a[i];
  }
#pragma offload target(gfx)
#pragma simd reduction(+ : p[0 : 2], p[2 : 2])
  cilk_for (int i = 0; i < n; i++)
    p[a[i] & 3] += i;
  SHOW_N(p, high + 3);
}

// The total follows the elements, and the bins precede them.
static void around_data(const int *a, int *p, int n) {
#pragma offload target(gfx)
#pragma simd reduction(+ : p[n : 1])
  cilk_for (int i = 0; i < n; i++) {
    p[i] += a[i];
    p[n] += p[i];
  }
#pragma offload target(gfx)
#pragma simd reduction(+ : p[0 : 8])
  cilk_for (int i = 0; i < n - 8; i++) {
    p[abs(a[i]) % 8]++;
    p[8 + i] = a[i] - p[8 + i];
  }
  SHOW_N(p, n + 1);
}

// These indices start outside their sections, or walk beside them.
static void from_outside(const int *a, int *p, int n) {
  const int m = 50;
  int whole[8] = {0};
#pragma offload target(gfx)
#pragma simd reduction(+ : whole, p[0 : m])
  cilk_for (int i = 0; i < n; i++) {
    whole[8 - (abs(a[i]) % 8 | 1)]++;
    p[m - (abs(a[i]) % m | 1)] += 2;
  }
#pragma offload target(gfx)
#pragma simd reduction(+ : p[0 : m])
  cilk_for (int i = 0; i < m; i++) {
    p[i] += a[i];
    if (i > 0)
      p[i - 1] += a[i];
  }
#pragma offload target(gfx)
#pragma simd reduction(+ : p[4 : 4])
  cilk_for (int i = 0; i < n; i++)
    for (const int *each = p; each < p + 4; each++)
      p[4 + (i & 3)] += *each;
  SHOW(whole);
  SHOW_N(p, m);
}

struct Summary {
  int before[16];
  int bins[4];
  long total;
  int after[16];
};

static void members(const int *a, struct Summary *s, int n) {
#pragma offload target(gfx)
#pragma simd reduction(+ : s->bins)
  cilk_for (int i = 0; i < n; i++) {
    s->bins[a[i] & 3]++;
    s->total += a[i];
    if (i < 16)
      s->before[i] = s->after[i] = a[i];
  }
  SHOW(*s);
}

static void chosen(const int *a, int n) {
  long below = 1, equal = 2, above = 3;
#pragma offload target(gfx)
#pragma simd reduction(+ : below, equal, above)
  cilk_for (int i = 0; i < n; i++)
    ++*(a[i] < 0 ? &below : a[i] == 0 ? &equal : &above);
  printf("%ld %ld %ld\n", below, equal, above);
}

static void scratch(int *p, int n) {
#pragma offload target(gfx)
#pragma simd private(p[0 : 2])
  cilk_for (int i = 0; i < n; i++) {
    p[0] = i, p[1] = -i;
    p[2 + i] = p[i & 1];
  }
  SHOW_N(p + 2, n);
}

int main(void) {
  int n = 1009, *a = new_ints(n);
  static struct Summary summary;
  elements(a, n);
  sections(a, new_ints(13), 1, 10, n);
  around_data(a, new_ints(n + 1), n);
  from_outside(a, new_ints(50), n);
  members(a, &summary, n);
  chosen(a, n);
  scratch(new_ints(n + 2), n);
}
