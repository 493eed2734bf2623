// A kernel prints what the serial loop prints, in the same order. The loops are
// so short that the CPU runs them on one thread.
#include "check.h"
#include <assert.h>
#include <stddef.h>

static const char *const names[] = {"zero", "one", "two", NULL};

static void trace(int row, int column) { printf("at %d,%d\n", row, column); }

int main(void) {
  int values[6] = {3, -7, 0, 100000, -1, 42}, sum = 0;
  printf("before\n");
#pragma offload target(gfx) in(values)
  cilk_for (int i = 0; i < 6; i++) {
    int v = values[i];
    assert(v != 5);
    printf("%d %+5i %-6u| %#o %x %08X %c %% %hhd %hu\n", v, v, v, v, v, v,
           'a' + i, (char)v, (unsigned short)v);
    printf("%ld %llx %zu %td %jd %p\n", v * 100000L, (long long)v, (size_t)i,
           (ptrdiff_t)v, (intmax_t)v, (void *)(intptr_t)i);
    printf("%f %.2e %g %A %*d|%-*.*f|\n", v * 0.25f, v * 0.5, v * 0.125f,
           (double)v, i, v, 12, i, v * 0.5f);
    printf("%s %.2s %5s\n", v < 0 ? "negative" : "positive", "abc",
           names[i % 3]);
    printf(i % 2 ? "odd %d\n" : "even %x\n", v);
    for (int k = 0; k < i; k++)
      putchar('0' + k);
    puts(v ? "" : "nothing");
    fputs("so ", stdout);
    fprintf(stdout, "far\n");
    sum += v;
  }
  printf("between: %d\n", sum);

#pragma offload target(gfx)
  cilk_for (int row = 0; row < 3; row++)
    cilk_for (int column = 0; column < 40; column++)
      if ((row + column) % 7 == 0)
        trace(row, column);
  printf("after\n");
}
