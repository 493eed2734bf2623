// A dependence through an array draws a warning only where it is certain.
// RUN: %gfxcc -O0 -c %s -o %t.o -Xclang -verify
// RUN: %gfxcc -O2 -g -c %s -o %t.o -Xclang -verify
#include <cilk/cilk.h>

#define EACH cilk_for (int i = 1; i < n; i++)

struct point {
  int x, y;
};

void neighbours(int *a, float *f, struct point *p, int n, int m) {
  // expected-warning@+1 {{this loop runs serially: one iteration reads an element of 'a' that another writes}}
  EACH {
    int before = a[i - 1]; // expected-note {{it is read here}}
    a[i] = before + m;     // expected-note {{it is written here}}
  }

  // expected-warning@+1 {{reads an element of 'f'}} expected-note@+1 2 {{here}}
  EACH f[i] = f[i + 1];
  // expected-warning@+1 {{reads an element of 'p'}} expected-note@+1 2 {{here}}
  EACH p[i] = p[i - 1];
  // expected-warning@+1 {{reads an element of 'a'}} expected-note@+2 2 {{here}}
  cilk_for (long i = n; i > 0; i -= 3)
    a[i] = a[i - 3];
  // expected-warning@+1 {{reads an element of 'a'}} expected-note@+2 2 {{here}}
  cilk_for (int i = 0; i < 9; i++)
    a[i + 8] = a[i];
  // expected-warning@+1 {{reads an element of 'a'}} expected-note@+3 2 {{here}}
  EACH {
    cilk_for (int j = 1; j < m; j++)
      a[i * m + j] = a[(i - 1) * m + j - 1];
  }
  // expected-warning@+1 {{reads an element of 'a'}} expected-note@+2 2 {{here}}
  EACH for (int j = 0; j < m; j++)
    a[i * m + j] += a[(i - 1) * m + j];
}

void same_element(int *a, int *b, int n, int m) {
  // expected-warning@+1 {{several iterations write the same element of 'a'}} expected-note@+1 {{written}}
  EACH a[i / 2] = 3 * i + m;
  // expected-warning@+1 {{reads an element of 'a'}} expected-note@+1 2 {{here}}
  EACH a[i >> 3] += 1;
  // expected-warning@+1 {{reads an element of 'b'}} expected-note@+2 2 {{here}}
  EACH for (int j = 0; j < m; j++)
    b[j] += a[i * m + j];
  // expected-warning@+1 {{reads an element of 'b'}} expected-note@+3 2 {{here}}
  EACH {
    cilk_for (int j = 0; j < m; j++)
      b[j] += a[i * m + j];
  }
}

void only_possible(int *a, int *b, int n, int m) {
  EACH a[i] = b[i - 1];
  EACH a[i] = a[i + m];
  EACH a[i + 8] = a[i];
  EACH a[b[i]] = i;
  EACH a[i / m] = i;
  EACH if (b[i]) a[i] = a[i - 1];
  EACH if (m) a[i] = a[i - 1];
  EACH a[i] = i % 2 ? a[i - 1] : a[i];
  EACH for (int j = 0; j < b[i]; j++) a[j] += i;
}

void lock(void);

void harmless(int *a, int *b, struct point *p, int n, int m) {
  EACH a[2 * i] = a[2 * i - 1];
  EACH p[i].x = p[i - 1].y;
  EACH a[i / 2] = m;
  EACH a[i / 2] = b[i / 2] + i / 2;
  EACH a[i / 2] = i - i % 2;
  EACH a[i / 2 + (i + 1) / 2] = i;
  EACH a[i / 2 * m + i % 2] = i;
  EACH for (int j = 0; j < m; j++) b[j] = j;
  EACH for (int j = 0; j < m; j++) b[j] |= 1;
  EACH for (int j = 0; j < 0; j++) b[j] += i;
  EACH for (int j = 1; j < m; j++) a[i * m + j] += a[i * m + j - 1];
  EACH __atomic_fetch_add(&a[i / 2], i, __ATOMIC_RELAXED);
  EACH lock(), a[i / 2] += i;
  cilk_for (int i = 0; i < 8; i++)
    a[i + 8] = a[i];
  cilk_for (int i = 1; i < 2; i++)
    a[i] = a[i - 1];
  cilk_for (int i = 1; i < 3; i++)
    a[i / 2] = i;
  cilk_for (int i = 1; i < n; i += 2)
    a[i] = a[i - 1] + a[i + 1];
#pragma simd reduction(+ : b[0 : 8])
  EACH for (int j = 0; j < 8; j++) b[j] += a[i];
}
