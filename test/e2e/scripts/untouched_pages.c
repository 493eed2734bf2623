// Pages that the host has never touched are not copied, and are still zero on
// the device. Those of a file are copied.
// E2E: gpu
//
// RUN: %gfxcc -O2 %s -o %t
// RUN: env GFX_ZERO_COPY=0 %t %t.data 2>&1 | FileCheck %s
#include <cilk/cilk.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { N = 1 << 21, BYTES = N * sizeof(int) };

static int count_wrong(int *a, int usual) {
  a[N / 2] = 5;
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++)
    a[i] += i;
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += a[i] != i + (i == N / 2 ? 5 : usual);
  return wrong;
}

int main(int argc, char **argv) {
  static int ones[N];
  memset(ones, 1, BYTES);
  const int file = open(argv[argc - 1], O_RDWR | O_CREAT | O_TRUNC, 0600);
  if (write(file, ones, BYTES) != BYTES)
    return 1;
  const int rights = PROT_READ | PROT_WRITE;
  // CHECK: up=8388608 down=8388608
  int wrong = count_wrong(mmap(0, BYTES, rights, MAP_PRIVATE, file, 0), ones[0]);
  // It gets the device's memory that the last has left.
  int *fresh = mmap(0, BYTES, rights, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(fresh, BYTES, MADV_NOHUGEPAGE);
  // CHECK: up=4096 down=8388608
  wrong += count_wrong(fresh, 0);
  // CHECK: {{^}}0 wrong
  printf("%d wrong\n", wrong);
}
