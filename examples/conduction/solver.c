// Each step solves a sparse system by conjugate gradients.
#include "conduction.h"
#include <stdlib.h>

// The threads of the caller's region share this loop.
static void multiply(const Mesh *mesh, const double *k, const double *x,
                     double *y) {
#pragma omp for
  for (int i = 0; i < mesh->nodes; i++) {
    double sum = x[i];
    for (int e = mesh->first[i]; e < mesh->first[i + 1]; e++) {
      const int j = mesh->neighbour[e];
      sum += (k[i] + k[j]) / 2 * (x[i] - x[j]);
    }
    y[i] = sum;
  }
}

static int step(const Mesh *mesh, double *t) {
  const int n = mesh->nodes;
  double *k = allocate(n, sizeof *k), *r = allocate(n, sizeof *r);
  double *p = allocate(n, sizeof *p), *q = allocate(n, sizeof *q);
  double error = 0;
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < n; i++)
      k[i] = conductivity(t[i]);
    multiply(mesh, k, t, q);
#pragma omp for reduction(+ : error)
    for (int i = 0; i < n; i++) {
      p[i] = r[i] = t[i] - q[i];
      error += r[i] * r[i];
    }
  }

  int iterations = 0;
  for (const double goal = 1e-16 * error; error > goal; iterations++) {
    double curvature = 0, next = 0;
#pragma omp parallel
    {
      multiply(mesh, k, p, q);
#pragma omp for reduction(+ : curvature)
      for (int i = 0; i < n; i++)
        curvature += p[i] * q[i];
    }
    const double length = error / curvature;
#pragma omp parallel for reduction(+ : next)
    for (int i = 0; i < n; i++) {
      t[i] += length * p[i];
      r[i] -= length * q[i];
      next += r[i] * r[i];
    }
    const double turn = next / error;
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      p[i] = r[i] + turn * p[i];
    error = next;
  }
  free(k), free(r), free(p), free(q);
  return iterations;
}

int conduct(const Mesh *mesh, double *temperature, int steps) {
  int iterations = 0;
  while (steps-- > 0)
    iterations += step(mesh, temperature);
  return iterations;
}
