// Prints how the time of a launch grows with its data and with the number of
// resident ranges, as ratios.
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef void Loop(const int *from, int *to, long count);

static void exact(const int *from, int *to, long count) {
#pragma offload target(gfx)
  cilk_for (long i = 0; i < count; i++)
    to[i] = from[i] + 1;
}

static void conditional(const int *from, int *to, long count) {
#pragma offload target(gfx)
  cilk_for (long i = 0; i < count; i++)
    if (from[i] & 1)
      to[i]++;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

// The least is the one without compiles or interruptions. The call is opaque, so
// that every run moves its data.
static double seconds(Loop *volatile loop, const int *from, int *to,
                      long count, int runs) {
  double least = 1e9;
  for (int run = 0; run < runs; run++) {
    double start = now();
    loop(from, to, count);
    double taken = now() - start;
    least = taken < least ? taken : least;
  }
  return least;
}

static void compare(const char *what, double before, double after) {
  printf("%s: %.1f us, then %.1f us: %.2fx\n", what, 1e6 * before, 1e6 * after,
         after / before);
}

int main(int argc, char **argv) {
  enum { RANGES = 10000 };
  long count = argc > 1 ? atol(argv[1]) : 10000000;
  int *from = calloc(10 * count, sizeof(int)),
      *to = calloc(10 * count, sizeof(int));
  if (count < 64 || !from || !to) {
    fprintf(stderr, "usage: scaling [ELEMENTS], from 64 to what memory holds\n");
    return 2;
  }
  for (long i = 0; i < 10 * count; i++)
    from[i] = (int)i;

  double small = seconds(exact, from, to, count, 4);
  compare("10x the data", small, seconds(exact, from, to, 10 * count, 3));
  small = seconds(conditional, from, to, count, 4);
  compare("10x the data, conditional store", small,
          seconds(conditional, from, to, 10 * count, 3));

#pragma offload_transfer target(gfx) in(from, to : length(64) free_if(0))
  double alone = seconds(exact, from, to, 64, 2000);
  for (int made = 0; made < RANGES; made++) {
    int *range = calloc(16, sizeof(int));
#pragma offload_transfer target(gfx) in(range : length(16) free_if(0))
  }
  compare("10,000 resident ranges", alone, seconds(exact, from, to, 64, 2000));
}
