// What is malformed or unsupported is one error that names it, at its own line.
// RUN: %gfxcc -qopenacc -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note %s
// RUN: %gfxcxx -qopenacc -qno-offload -fsyntax-only -ferror-limit=0 -Xclang -verify -Xclang -verify-ignore-unexpected=note -x c++ %s
// Macros expand in directives under -E, which also outlast CRLF.
// RUN: sed 's/$/\r/' %s >%t.c && %gfxcc -qopenacc -E %t.c -o %t.i
// RUN: not %gfxcc -qopenacc -fsyntax-only %t.i 2>&1 | FileCheck %s
// clang-format off
#define NONE 0
#define EACH for (int i = 0; i < n; i++)

void clauses(int *p, void *raw, int n) {
  // CHECK: 'collapse' must be positive
#pragma acc parallel loop \
    collapse(NONE) // expected-error {{'collapse' must be positive}}
  EACH p[i] = 1;
#pragma acc parallel loop collapse(-1) // expected-error {{'collapse' must be positive}}
  EACH p[i] = 1;
#pragma acc parallel loop seq independent // expected-error {{only one of 'seq', 'auto' and 'independent'}}
  EACH p[i] = 1;
#pragma acc parallel loop gang seq // expected-error {{'seq' cannot go with 'gang'}}
  EACH p[i] = 1;
#pragma acc parallel loop reduction(:n) // expected-error {{expected 'reduction(operator : variables)'}}
  EACH p[i] = 1;
#pragma acc kernels async() // expected-error {{'async' needs arguments}}
  EACH p[i] = 1;
#pragma acc kernels private(n) // expected-error {{the clause 'private' is not supported on 'acc kernels'}}
  EACH p[i] = 1;
#ifndef __cplusplus
#pragma acc parallel loop deviceptr(n) // expected-error {{'deviceptr' takes pointers and arrays}}
  EACH p[i] = 1;
#pragma acc host_data use_device(n) // expected-error {{'use_device' takes pointers and arrays}}
  p[0] = 1;
#endif
#pragma acc enter data attach(n) // expected-error {{'attach' takes pointers and arrays}}
#pragma acc enter data attach(raw)
#pragma acc enter data create(zero: p[0:n]) // expected-error {{'zero:' in 'create' is not supported}}
#pragma acc update self(p[]) // expected-error {{expected 'first:count'}}
#pragma acc update self(p[1:]) // expected-error {{a section of a pointer needs a length}}
#pragma acc update self(p[0:n] // expected-error {{the brackets of 'self' do not match}}
#pragma acc update if(n) // expected-error {{needs a clause that names data}}
#pragma acc declare // expected-error {{needs a clause that names data}}
#pragma acc wait(1 // expected-error {{expected a list and its ')' after 'acc wait'}}
#pragma acc wait() // expected-error {{expected a list}}
#pragma acc init if(n) // expected-error {{the clause 'if' is not supported on 'acc init'}}
#pragma acc // expected-error {{expected a directive}}
  _Pragma("acc enter") // expected-error {{'acc enter' is no directive of OpenACC 2.7}}
}

#pragma acc routine(clauses) bind(other) // expected-error {{the clause 'bind' is not supported}}
#pragma acc routine(unknown) seq // expected-error {{'unknown', which has not been declared}}
#pragma acc wait // expected-error {{must be in a function}}

void places(int *p, int n) {
  if (n)
#pragma acc update self(p[0:n]) // expected-error {{cannot be the body of an 'if' or a loop}}
    n++;
#pragma acc data copy(p[0:n])
  if (n) {
#pragma acc wait
  } else
#pragma acc wait // expected-error {{cannot be the body of an 'if' or a loop}}
    n++;
#pragma acc routine seq // expected-error {{must name a function, or be followed by one}}
  EACH p[i] = 1;
#pragma acc parallel loop // expected-error {{must be followed by a for loop}}
  while (n) n--;
#pragma acc parallel
  {
#pragma acc update self(n) // expected-error {{is not supported in a compute construct}}
  }
#pragma acc kernels // expected-error {{must be followed by a statement}}
}
