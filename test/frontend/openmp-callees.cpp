// -qoffload-all judges a loop by what its names mean in the whole file.
// RUN: %gfxcxx -qoffload-all -fsyntax-only -Xclang -verify %s
// clang-format off
#include <functional>
#include <omp.h>

int elsewhere(int);
int id() { return omp_get_thread_num(); }
static int below(int);
static int belowWithTeam(int);
int overloaded(int x) { return x; }
int overloaded(float) { return id(); }

struct Shape {
  int id;
  virtual int area() { return 0; }
  int operator[](int) { return ::id(); }
  int inClass(int *p) {
#pragma omp parallel for
    for (int i = 0; i < 9; i++) p[i] = afterwards() + id;
    return 0;
  }
  int afterwards() { return 1; }
};
struct Scoped { ~Scoped() { id(); } };

void offloaded(int *p, int id, Shape shape) {
#pragma omp parallel for num_threads(omp_get_max_threads())
  for (int i = 0; i < elsewhere(9); i++) {
    alignas(16) int elsewhere = id + shape.id + sizeof(::id());
    p[i] = below(elsewhere) + overloaded(i) + shape.area();
  }
#pragma omp parallel for
  for (int &x : *(int (*)[9])p) x++;
}

template <typename F> void apply(int *p, F f) {
#pragma omp parallel for
  for (int i = 0; i < 9; i++) p[i] = f(i); // expected-warning {{'omp_get_thread_num'}}
}

void left(int *p, Shape &shape, int (*pointer)(int), std::function<int()> f) {
  apply(p, [](int) { return id(); });
#pragma omp parallel for
  for (int i = 0; i < 9; i++) p[i] = belowWithTeam(i); // expected-warning {{'omp_get_max_threads'}}
#pragma omp parallel for
  for (int i = 0; i < 9; i++) p[i] = shape[i]; // expected-warning {{'omp_get_thread_num'}}
#pragma omp parallel for
  for (int i = 0; i < 9; i++) { Scoped s; } // expected-warning {{'omp_get_thread_num'}}
#pragma omp parallel for
  for (int i = 0; i < 9; i++) p[i] = shape.area(); // expected-warning {{the virtual function 'area'}}
#pragma omp parallel for
  for (int i = 0; i < 9; i++) p[i] = pointer(i); // expected-warning {{the pointer 'pointer'}}
#pragma omp parallel for
  for (int i = 0; i < 9; i++) p[i] = f(); // expected-warning {{calls through a pointer}}
#pragma omp parallel for
  for (int y = 0; y < 9; y++) {
    p[y] = elsewhere(y); // expected-warning {{neither defined in this file nor marked}}
#pragma omp parallel for
    for (int x = 0; x < 9; x++) p[9 * y + x]++;
  }
#pragma omp parallel // expected-warning {{this region runs on one thread}}
  p[omp_get_thread_num()] = 1;
}

static int below(int x) { return x; }
static int belowWithTeam(int) { return omp_get_max_threads(); }
