/* Times one contender on algorithms.h, with the usage and output of main.c. */
#include "harness.h"
#include "algorithms.h"

static unsigned *random_keys(int n) {
  unsigned *keys = random_array(I32, n);
  for (int i = 0; i < n; i++) keys[i] = 0x1p32 * uniform();
  return upload();
}

int main(int argc, char **argv) {
  if (argc < 2) return fprintf(stderr, "usage: %s small|large [kernel]\n", argv[0]), 2;
  large = !strcmp(argv[1], "large");
  int n = large ? 100000000 : 1000000;
  only = argv[2];

  if (wanted("scan")) {
    unsigned *out = output(I32, n), *in = random_keys(n);
    TIME("scan", 11, scan_keys(out, in, n));
  }
  if (wanted("sort")) {
    unsigned *out = output(I32, n), *in = random_keys(n);
    TIME("sort", 11, sort_keys(out, in, n));
  }
}
