// An index array is never the reason for a silent fallback.
// RUN: %gfxcc -O2 -qopenmp-offload=gfx -c %s -o %t.o -Xclang -verify
// RUN: %gfxcc -O2 -qopenmp-offload=gfx -c %s -o %t.o -Werror -DRESIDENT
// RUN: %gfxcc -O2 -qopenmp-offload=gfx -c %s -o %t.o -Werror -qshared-heap
#include <cilk/cilk.h>

void gather(int n, float *y, float *x, int *col) {
#pragma offload target(gfx)
  // expected-warning@+1 {{the extent of 'x' is unknown, unless that is resident or shared; add 'in(x : length(...))', or build with '-qshared-heap'}}
  cilk_for (int i = 0; i < n; i++)
    y[i] = x[col[i]];

#pragma omp target teams distribute parallel for map(from : y[0 : n])
  // expected-warning@+1 {{add 'map(to : x[0:...])'}}
  for (int i = 0; i < n; i++)
    y[i] = x[col[i]];

#pragma offload target(gfx) in(x : length(n))
  cilk_for (int i = 0; i < n; i++)
    y[i] = x[col[i]];
}

#ifdef RESIDENT
void send(int n, float *x) {
#pragma omp target enter data map(to : x[0 : n])
}
#endif
