// A span that runs over other people's memory leaves it alone.
// E2E: gpu
// RUN: %gfxcc -O2 -pthread %s -o %t
// RUN: %t 2>&1 | FileCheck %s
// RUN: env GFX_ZERO_COPY=0 %t 2>&1 | FileCheck %s
// CHECK: marks 200 200, lost 0
#include <cilk/cilk.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 4096 };

// The counter shares a word with the last mark.
typedef struct {
  unsigned char marks[7];
  atomic_uchar counter;
} Block;

static atomic_int done;
static long lost;

static void *count(void *block) {
  for (unsigned char expected = 0; !done;) {
    unsigned char seen = ((Block *)block)->counter++;
    lost += seen != expected;
    expected = seen + 1;
  }
  return NULL;
}

static void mark(unsigned char *marks, const char *keys, int n) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < n; i++)
    if (keys[i])
      marks[i]++;
}

int main(void) {
  static char keys[KEYS] = {[0] = 1, [6] = 1};
  Block *block = calloc(1, sizeof *block);
  pthread_t thread;
  pthread_create(&thread, NULL, count, block);
  for (int round = 0; round < 200; round++)
    mark(block->marks, keys, KEYS);
  done = 1;
  pthread_join(thread, NULL);
  printf("marks %d %d, lost %ld\n", block->marks[0], block->marks[6], lost);
  free(block);
}
