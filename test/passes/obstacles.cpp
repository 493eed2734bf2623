// Each obstacle draws a warning at the loop and a note at its cause.
// RUN: %gfxcxx -O0 -c %s -o %t.o -Wno-vla -Xclang -verify
// RUN: %gfxcxx -O2 -g -c %s -o %t.o -Wno-vla -Xclang -verify
#include <cilk/cilk.h>

extern int unseen(int);
extern "C" void *malloc(unsigned long);
int a[100];
thread_local int own;

static int fibonacci(int n) {
  // expected-note@+1 {{the call is here}}
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

void external() {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it calls 'unseen(int)', which a GPU cannot run}}
  cilk_for (int i = 0; i < 100; i++)
    // expected-note@+1 {{the call is here}}
    a[i] = unseen(i);
}

void recursion() {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it calls 'fibonacci(int)', which is recursive}}
  cilk_for (int i = 0; i < 100; i++)
    a[i] = fibonacci(i);
}

void indirect(int (*f)(int)) {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it makes a virtual or indirect call}}
  cilk_for (int i = 0; i < 100; i++)
    // expected-note@+1 {{the call is here}}
    a[i] = f(i);
}

void allocation(void **out) {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it allocates or frees memory}}
  cilk_for (int i = 0; i < 100; i++)
    // expected-note@+1 {{'malloc' is called here}}
    out[i] = malloc(i);
}

void exception() {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it may throw an exception}}
  cilk_for (int i = 0; i < 100; i++)
    try {
      // expected-note@+1 {{it is thrown here}}
      a[i] = a[i] ? 1 : throw i;
    } catch (int) {
    }
}

[[noreturn]] void die(const int *);

// The host ends an iteration that cannot return, if it has all that this uses.
void error_paths() {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < 100; i++)
    a[i] = a[i] ? 1 : throw i;

#pragma offload target(gfx)
  // expected-warning@+1 {{it calls 'die(int const*)', which a GPU cannot run}}
  cilk_for (int i = 0; i < 100; i++)
    if (int local = a[i])
      die(&local); // expected-note {{the call is here}}

  int sum = 0;
#pragma offload target(gfx)
  // expected-warning@+1 {{may exit or throw, and the host would not see its copy of 'sum'}}
  cilk_for (int i = 0; i < 100; i++) {
    sum += a[i];
    if (a[i] < 0)
      die(&sum); // expected-note {{it does so here}}
  }

#pragma offload target(gfx) signal(a)
  // expected-warning@+1 {{may exit or throw, and it has a 'signal' clause}}
  cilk_for (int i = 0; i < 100; i++)
    if (a[i] < 0)
      die(&a[i]); // expected-note {{it does so here}}
}

void assembly() {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it has inline assembly}}
  cilk_for (int i = 0; i < 100; i++)
    // expected-note@+1 {{the assembly is here}}
    asm volatile("nop");
}

void extended(long double *x) {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it uses 'long double'}}
  cilk_for (int i = 0; i < 100; i++)
    // expected-note@+1 {{it is used here}}
    x[i] *= 3;
}

void counter() {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it uses 'llvm.readcyclecounter', which needs the CPU}}
  cilk_for (int i = 0; i < 100; i++)
    // expected-note@+1 {{it is used here}}
    a[i] = __builtin_readcyclecounter();
}

void thread_local_read() {
#pragma offload target(gfx)
  // expected-warning@+1 {{stays on the host: it reads the thread-local variable 'own'}}
  cilk_for (int i = 0; i < 100; i++)
    // expected-note@+1 {{copy it to a local variable}}
    a[i] = own;
}

void variable_length() {
#pragma offload target(gfx)
  // expected-warning@+1 {{it has a local array of variable length}}
  cilk_for (int i = 0; i < 100; i++) {
    int row[i + 1]; // expected-note {{it is declared here}}
    row[a[i]] = 1;
    a[i] = row[i];
  }
}

void writes_input(int *p) {
#pragma offload target(gfx) in(p : length(100))
  // expected-warning@+1 {{this loop writes 'p'}}
  cilk_for (int i = 0; i < 100; i++)
    p[i] = 0; // expected-note {{it is written here; use 'inout'}}
}

// A loop that did not ask for a GPU may call anything.
void cores_only() {
  cilk_for (int i = 0; i < 100; i++)
    a[i] = unseen(i);
}
