// What is not supported is one error that names it, at its own line.
// RUN: %gfxcc -qopenmp-offload=gfx -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: %gfxcxx -qopenmp-offload=gfx -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note -x c++ %s
// RUN: not %gfxcc -qopenmp-offload=mic %s 2>&1 | FileCheck %s
// CHECK: the target in '-qopenmp-offload=mic' must be 'gfx'
// clang-format off
#include <omp.h>

#pragma omp requires reverse_offload // expected-error {{'omp requires reverse_offload' is not supported}}
#pragma omp end declare target // expected-error {{ends nothing}}
int elsewhere(int);

void no_statement(int *p, int n) {
#pragma omp target
  {
    p[0] = n;
#pragma omp parallel firstprivate(n)
  } // expected-error {{expected a statement for the OpenMP directive above}}
#pragma omp target simd
  for (int i = 0; i < 9; i++)
} // expected-error {{expected a statement for the OpenMP directive above}}

void clauses(int *p, int n) {
#pragma omp target use_device_ptr(p) // expected-error {{the clause 'use_device_ptr' is not supported on 'omp target'}}
  p[0] = 1;
#pragma omp target data map(p[:n]) device(ancestor: 1) // expected-error {{'ancestor' in 'device'}}
  p[0] = 1;
#pragma omp target enter data map(to: p[0:n:2]) // expected-error {{a section with a stride}}
#pragma omp target update to(p[1:]) // expected-error {{a section of a pointer needs a length}}
#pragma omp target update to(mapper(mine): p[:n]) // expected-error {{the mapper 'mine' is not declared}}
#pragma omp target enter data map(from: p[:n]) // expected-error {{'from' in 'map'}}
#pragma omp target exit data // expected-error {{needs a 'map' clause}}
#pragma omp target map(p[:n] // expected-error {{brackets of 'map'}}
  p[0] = 1;
#pragma omp target in_reduction(+: n) // expected-error {{'in_reduction'}}
  p[0] = 1;
#pragma omp target simd reduction(mine: n) // expected-error {{the reduction 'mine'}}
  for (int i = 0; i < 9; i++) {}
}

void constructs(int *p, int n) {
#pragma omp interop use(n) // expected-error {{'omp interop' is not supported}}
#pragma omp target parallel for // expected-error {{must be followed by a for loop}}
  while (n) {}
#pragma omp target simd
  for (int i = 1; i < n; i *= 2) {} // expected-error {{the step of an offloaded loop}}
#pragma omp target parallel for
  for (int i = 0; i < n; i++) {
#pragma omp target // expected-error {{'omp target' is not supported in an offloaded region}}
    p[0]++;
  }
#pragma omp target data map(p[:n])
  {
    while (n) break;
    return; // expected-error {{cannot leave a data region}}
  }
}

void hostLoops(int *p, int n) {
#pragma offload target(gfx)
#pragma omp parallel for lastprivate(conditional : n) // expected-warning {{stays on the host: the clause 'lastprivate'}}
  for (int i = 0; i < 9; i++) n = i;
#pragma offload target(gfx) nocopy(p)
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    p[i] = elsewhere(i); // expected-error {{'elsewhere', which is neither defined in this file nor marked}}
#ifndef __cplusplus
  int (*unknown)(int) = elsewhere;
#pragma offload target(gfx)
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    p[i] = unknown(i); // expected-warning {{calls through the pointer 'unknown'}}
#endif
}
