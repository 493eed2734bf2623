// Loops with no data clause, on arrays that begin and end at inaccessible pages.
#include "fenced.h"

#define MIN(p, q) ((p) < (q) ? (p) : (q))
#define MAX(p, q) ((p) > (q) ? (p) : (q))

// Each takes a fresh a and b of n elements, which are also h rows of w.
#define LOOP(name) static void name(int *a, int *b, int n, int h, int w)

LOOP(transpose) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < h; i++)
    cilk_for (int j = 0; j < w; j++)
      b[j * h + i] = a[i * w + j];
}

LOOP(interior) {
#pragma offload target(gfx)
  cilk_for (int i = 1; i < h - 1; i++)
    for (int j = 1; j < w - 1; j++)
      b[i * w + j] = a[(i - 1) * w + j - 1] + a[(i + 1) * w + j + 1];
}

LOOP(strides) {
#pragma offload target(gfx)
  cilk_for (long i = 0; i <= (n - 1) / 3; i++)
    b[3 * i] = a[n - 1 - 3 * i];
}

LOOP(backwards) {
#pragma offload target(gfx)
  cilk_for (int i = n; i > 0; i -= 11)
    b[i - 1] += a[n - i];
}

LOOP(triangles) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 2 * h; i++) {
    for (int j = 0; j < i; j++)
      b[i * 2 * h + j] = a[j * 2 * h + i];
    for (int j = i; j < 2 * h; j++)
      b[i * 2 * h + j] -= a[i * 2 * h + j];
  }
}

LOOP(tiles) {
#pragma offload target(gfx)
  cilk_for (int t = 0; t < n; t += 100)
    for (int j = t; j < MIN(t + 100, n); j++)
      b[j] = a[j] + t;
}

LOOP(guarded_tiles) {
#pragma offload target(gfx)
  cilk_for (int t = 0; t < (n + 47) / 48; t++)
    cilk_for (int j = 0; j < 48; j++)
      if (48 * t + j < n)
        b[48 * t + j] = a[48 * t + j] * j;
}

LOOP(window) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int j = MAX(i - h, 0); j <= MIN(i + h, n - 1); j++)
      sum += a[j];
    b[i] = sum;
  }
}

LOOP(quotients) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    b[i % w * h + i / w] = a[(i + 5) % n] + a[i / 3];
}

LOOP(variable_length) {
  int(*from)[w] = (int(*)[w])a, (*to)[h] = (int(*)[h])b;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < h; i++)
    for (int j = w - 1; j >= 0; j--)
      to[j][i] = from[i][w - 1 - j];
}

LOOP(neighbours) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    b[i] = (i > 0 ? a[i - 1] : 0) + (i + 1 < n ? a[i + 1] : 0);
}

LOOP(counts_from_one) {
  a--, b--;
#pragma offload target(gfx)
  cilk_for (unsigned i = 1; i <= (unsigned)n; i++)
    b[i] = a[i == 1 ? n : i - 1];
}

LOOP(pointers) {
#pragma offload target(gfx)
  cilk_for (int *p = b; p != b + n; p++)
    *p += a[p - b];
}

// The spans of the rest reach beyond their arrays.

LOOP(conditional_store) {
  for (int i = 0; i < n; i++)
    a[i] = i >= n / 4 && i < n / 2 ? a[i] : 0;
  int *before = b - n / 4, *near_end = b + n / 2;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    if (a[i])
      before[i] = i, near_end[i] += a[i];
}

LOOP(short_table) {
  for (int i = 0; i < n; i++)
    b[i] &= 15;
  int *table = a + n - 16;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    b[i] = table[(unsigned char)b[i]] + table[(signed char)-b[i] + 15];
}

LOOP(search) {
  a[n - 1] = 100;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++) {
    int j = 0;
    while (j < w && a[i + j] < 90)
      j++;
    b[i] = j;
  }
}

LOOP(histogram) {
  for (int i = 0; i < n; i++)
    a[i] &= 7;
  int *bins = b + n - 8;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    __atomic_fetch_add(&bins[(unsigned char)a[i]], 1, __ATOMIC_RELAXED);
}

int main(void) {
  void (*loops[])(int *, int *, int, int, int) = {
      transpose, interior,          strides,     backwards,       triangles,
      tiles,     guarded_tiles,     window,      quotients,       variable_length,
      neighbours, counts_from_one,  pointers,    conditional_store,
      short_table, search,          histogram};
  for (int k = 0; k < COUNT(loops); k++) {
    int *a = fenced(), *b = fenced(), *c = between_pages(PROT_READ);
    loops[k](a, b, N, ROWS, COLUMNS);
    loops[k](b, c, N, ROWS, COLUMNS);
    printf("loop %d\n", k);
    SHOW_N(b, N);
    SHOW_N(c, N);
  }
}
