// Each mistake is one error, at its own line.
// RUN: %clang %frontend -w -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: %clang %frontend -w -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note -x c++ %s
#include <cilk/cilk.h>

void headers(int n, int j) {
  cilk_for (;;) {} // expected-error {{the step of a cilk_for}}
  cilk_for (int i; n) {} // expected-error {{expected 'cilk_for (start; test; step)'}}
  cilk_for (int i = 1; i < n; i *= 2) {} // expected-error {{the step of a cilk_for}}
  cilk_for (int i = 0; i < n; i += 1, j++) {} // expected-error {{the step of a cilk_for}}
  cilk_for (int i = 0, k = 0; i < n; i++) {} // expected-error {{only one control variable}}
  cilk_for (int i = 0; i < n; j++) {} // expected-error {{initialising its control variable 'j'}}
  cilk_for (int i = 0; i == n; i++) {} // expected-error {{the test of a cilk_for}}
  cilk_for (int i = 0; i < n && j; i++) {} // expected-error {{the test of a cilk_for}}
  cilk_for (int i = 0; i + 1 < n; i++) {} // expected-error {{the test of a cilk_for}}
  cilk_for (int i = 0; i < n - i; i++) {} // expected-error {{cannot use 'i'}}
  cilk_for (int i = 0; i < n; i--) {} // expected-error {{away from the limit}}
  cilk_for (int i = 0; i < n; i += 0) {} // expected-error {{cannot be zero}}
  cilk_for (int i = 0; i < nope; i++) {} // expected-error {{undeclared identifier}}
  cilk_for (float x = 0; x < n; x++) {} // expected-error {{counts with integers}}
  cilk_for (int i = 0; i < 2.5; i++) {} // expected-error {{counts with integers}}
}

void bodies(int n) {
  cilk_for (int i = 0; i < n; i++) {
    if (i) break; // expected-error {{'break' cannot leave}}
    if (i) return; // expected-error {{'return' cannot leave}}
    if (i) goto out; // expected-error {{'goto' cannot enter or leave}}
    i += 2; // expected-error {{cannot change its control variable 'i'}}
    for (int i = 0; i < n; i++) break;
    switch (i) { case 0: break; }
    goto in;
  in:;
  }
out:;
}

void pragmas(float *p, int n) {
  struct { int x; } s;
#pragma offload target(gfx) // expected-error {{must be followed by a cilk_for}}
  for (int i = 0; i < n; i++) {}
#pragma simd // expected-error {{must be followed by a for}}
  while (n) {}
#pragma offload_transfer in(p) // expected-error {{needs 'target(gfx)'}}
#pragma offload_transfer target(mic) // expected-error {{the target must be}}
#pragma offload_transfer target(gfx) in(p : length(n) // expected-error {{is not closed}}
#pragma offload_transfer target(gfx) in(p : size(n)) // expected-error {{'size' is not a modifier}}
#pragma offload_transfer target(gfx) in(p,) // expected-error {{expected a variable}}
#pragma offload_transfer target(gfx) in(p length(n)) // expected-error {{expected ',' or ':'}}
#pragma offload_transfer target(gfx) in(p[0:n:2]) // expected-error {{a[first:count]}}
#pragma offload_transfer target(gfx) in(p : align(3)) // expected-error {{power of two}}
#pragma offload_transfer target(gfx) in(s : length(n)) // expected-error {{only to pointers and arrays}}
#pragma offload_transfer target(gfx) in(missing : length(n)) // expected-error 1+ {{undeclared identifier}}
#pragma offload_transfer target(gfx) inout(p : into(p)) // expected-error {{'into' goes with 'in' or 'out'}}
#pragma offload_transfer target(gfx) status // expected-error {{'status' needs an expression}}
#pragma offload_wait target(gfx) // expected-error {{needs 'wait(tag)'}}
#pragma simd reduction(/ : n) // expected-error {{expected 'reduction(operator}}
  for (int i = 0; i < n; i++) {}
#pragma simd reduction(+ : p) // expected-error {{a pointer cannot be reduced}}
  for (int i = 0; i < n; i++) {}
  _Thread_group cilk_for (int i = 0; i < n; i++) {} // expected-error {{belongs directly after 'cilk_for'}}
}
