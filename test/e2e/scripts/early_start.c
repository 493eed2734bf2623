// The driver starts while a program sets up, unless the program could tell.
// E2E: gpu
//
// RUN: %gfxcc -O2 -DTRIES=2000 %s -o %t
// RUN: env GFX_JIT_THREADS=1 %t | FileCheck %s --check-prefix=EARLY
// RUN: %gfxcc -O2 -DTRIES=20 -DFORKS %s -o %t.forks
// RUN: env GFX_JIT_THREADS=1 %t.forks | FileCheck %s --check-prefix=LATE
// EARLY: started 1, result 5, word second, same draw 1
// LATE: started 0, result 5, word second, same draw 1
#include <cilk/cilk.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int has_driver(void) {
  char line[4096];
  int found = 0;
  FILE *maps = fopen("/proc/self/maps", "r");
  while (fgets(line, sizeof line, maps))
    found |= strstr(line, "libcuda") || strstr(line, "libOpenCL") ||
             strstr(line, "libze_");
  fclose(maps);
  return found;
}

int main(int argc, char **argv) {
  (void)argv;
#ifdef FORKS
  if (argc > 1)
    return fork();
#endif
  // No driver disturbs the C library's hidden state.
  char words[] = "first second";
  strtok(words, " ");
  srand(7);
  const int draw = rand();
  srand(7);
  for (int i = 0; i < TRIES && !has_driver(); i++)
    usleep(10000);
  const int started = has_driver();
  static int a[8];
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 8; i++)
    a[i] = i + argc;
  printf("started %d, result %d, word %s, same draw %d\n", started, a[4],
         strtok(NULL, " "), rand() == draw);
}
