/* Marks loops and moves arrays for gfx-offload or OpenMP. Include it once per program. */
#pragma once
#include "kernels.h"
#include <math.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

#if defined(OMP_HOST)
#define cilk_for for
#define OFFLOAD(depth) PRAGMA(omp parallel for)
#define OFFLOAD_FLAT PRAGMA(omp parallel for simd)
#define OFFLOAD_SUM(s) PRAGMA(omp parallel for simd reduction(+ : s))
#define SIMD_SUM(s) PRAGMA(omp simd reduction(+ : s))
#elif defined(OMP_TARGET)
#define cilk_for for
#define OFFLOAD(depth) PRAGMA(omp target teams distribute parallel for simd collapse(depth))
#define OFFLOAD_SUM(s) PRAGMA(omp target teams distribute parallel for simd reduction(+ : s) map(s))
#define SIMD_SUM(s)
#else
#include <cilk/cilk.h>
#define OFFLOAD(depth) PRAGMA(offload target(gfx))
#define OFFLOAD_SUM(s) PRAGMA(offload target(gfx)) PRAGMA(simd reduction(+ : s))
#define SIMD_SUM(s) PRAGMA(simd reduction(+ : s))
#endif
#if defined(OMP_HOST)
#define OFFLOAD_RANGE(lo, hi) PRAGMA(omp parallel for simd reduction(min : lo) reduction(max : hi))
#define SIMD_MAX(m) PRAGMA(omp simd reduction(max : m))
#elif defined(OMP_TARGET)
#define OFFLOAD_RANGE(lo, hi)                                                                      \
  PRAGMA(omp target teams distribute parallel for simd reduction(min : lo) reduction(max : hi))
#define SIMD_MAX(m)
#else
#define OFFLOAD_RANGE(lo, hi)                                                                      \
  PRAGMA(offload target(gfx)) PRAGMA(simd reduction(min : lo) reduction(max : hi))
#define SIMD_MAX(m) PRAGMA(simd reduction(max : m))
#endif
/* An outer loop whose inner loops are parallel too. */
#if defined(OMP_HOST)
#define TEAMS PRAGMA(omp parallel for)
#define THREADS for
#define THREADS_SUM(s) SIMD_SUM(s)
#elif defined(OMP_TARGET)
#define TEAMS PRAGMA(omp target teams distribute)
#define THREADS PRAGMA(omp parallel for) for
#define THREADS_SUM(s) PRAGMA(omp parallel for reduction(+ : s))
#else
#define TEAMS OFFLOAD(1)
#define THREADS cilk_for
#define THREADS_SUM(s) SIMD_SUM(s)
#endif
#ifndef OFFLOAD_FLAT
#define OFFLOAD_FLAT OFFLOAD(1)
#endif

void *to_device(void *host, size_t bytes) {
  char *p = host;
#if defined(OMP_TARGET)
#pragma omp target enter data map(to : p[0 : bytes])
#elif !defined(OMP_HOST)
#pragma offload_transfer target(gfx) in(p : length(bytes) alloc_if(1) free_if(0))
#endif
  return p;
}

void from_device(void *host, void *device, size_t bytes) {
  char *p = host;
#if defined(OMP_TARGET)
#pragma omp target exit data map(from : p[0 : bytes])
#elif !defined(OMP_HOST)
#pragma offload_transfer target(gfx) out(p : length(bytes) alloc_if(0) free_if(1))
#endif
}
