// Each mistake in array notation is one error, at its own line.
// RUN: %clang %frontend -w -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: %clang %frontend -w -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note -x c++ %s
// clang-format off
int a[8], b[9], m[4][4];

int shapes(int *p, int n) {
  a[0:4] = m[:][:]; // expected-error {{rank 1 and rank 2}}
  a[0:4] = b[0:5]; // expected-error {{differ in length}}
  a[:] =
      b[:]; // expected-error {{differ in length}}
  p[:] = 0; // expected-error {{needs an array of known length}}
  n = a[:]; // expected-error {{cannot be assigned to a scalar}}
  a[1:] = 0; // expected-error {{expected an array section}}
  a[0::2] = 0; // expected-error {{expected an array section}}
  a[0:1:2:3] = 0; // expected-error {{expected an array section}}
  a[0:b[:]] = 0; // expected-error {{must be scalars}}
  a[:] = nope; // expected-error {{undeclared identifier}}
  a[:] = sizeof(a[:]); // expected-error {{has no size}}
  a[:] = __sec_implicit_index(1); // expected-error {{of rank 2 or more}}
  a[:] = __sec_implicit_index(n); // expected-error {{the number of a dimension}}
  n = __sec_reduce_add(n); // expected-error {{takes one array section}}
  n = __sec_reduce_min_ind(m[:][:]); // expected-error {{of rank 1}}
  int x = a[:]; // expected-error {{can stand only in}}
  while (a[:]) {} // expected-error {{can stand only in}}
  if (a[:]) m[:][:] = 0; // expected-error {{rank 1 and rank 2}}
  if (a[:]) return 1; // expected-error {{can govern only}}
#pragma offload target(gfx)
  n = __sec_reduce_add(a[:]) + __sec_reduce_add(b[:]); // expected-error {{governs one reduction}}
#pragma offload target(gfx) signal(p) // expected-error {{cannot apply to a reduction}}
  n = __sec_reduce_add(a[:]);
  return a[:]; // expected-error {{can stand only in}}
}
