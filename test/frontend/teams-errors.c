// A barrier that only some threads reach is an error where that is certain.
// RUN: %gfxcc -qopenmp-offload=gfx -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: not %gfxcc -qopenmp-offload=gfx -DPASS -c %s -o %t.o 2>&1 | FileCheck %s
// clang-format off
#include <cilk/cilk.h>
#include <omp.h>

#ifdef PASS
void partial(int *p) {
#pragma omp target parallel num_threads(8) map(p[:8])
  {
    if (omp_get_thread_num() < 4) {
      // CHECK-DAG: teams-errors.c:[[@LINE+1]]:{{.*}} error: not every thread of the team reaches this barrier
#pragma omp barrier
    }
    p[omp_get_thread_num()] = 1;
  }
}

static int number(void) { return omp_get_thread_num(); }
int (*chosen)(void) = number;

void hidden(int *p) {
#pragma omp target parallel num_threads(8) map(p[:8])
  // CHECK-DAG: teams-errors.c:[[@LINE+1]]:{{.*}} error: this virtual or indirect call may reach
  p[chosen()] = 1;
}
#else
void divided(int *p, omp_lock_t *lock) {
#pragma omp target parallel
#pragma omp single
  {
#pragma omp barrier // expected-error {{not every thread of the team reaches this barrier}}
  }
#pragma omp target parallel
  {
#pragma omp section // expected-error {{belongs directly in 'omp sections'}}
#pragma omp barrier
    if (p)
      return; // expected-error {{'return' cannot leave an offloaded construct}}
  }
#pragma omp target parallel
  omp_set_lock(lock); // expected-error {{'omp_set_lock', which only the host's threads can}}
#pragma omp target parallel
  {
#pragma omp cancel parallel // expected-error {{'omp cancel' is not supported in an offloaded region}}
  }
}

int *callee(void) {
  static int tile[8];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc) // expected-error {{only in a target region itself}}
  return tile;
}

void groups(void) {
  cilk_for _Thread_group (int g = 0; g < 4; g++) {
    static __thread_group_local int tile[8]; // expected-error {{cannot be static}}
    cilk_for (int t = 0; t < 8; t++)
      _gfx_gpgpu_thread_barrier(); // expected-error {{between its inner loops}}
  }
}
#endif
