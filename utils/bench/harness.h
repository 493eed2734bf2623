/* Inputs, timing and fingerprints for a set of loops. Include it first, once per program. */
#pragma once
#define _POSIX_C_SOURCE 200809L
#include "kernels.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum Type { F32, F64, U8, I32 };
static const size_t width[] = {4, 8, 1, 4};

static struct Array { void *host, *device; enum Type type; long n; } arrays[8];
static int array_count;
static uint64_t state;
static const char *only;
static int large;

static double uniform(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 11) * 0x1p-53;
}

static double now_ms(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e3 + t.tv_nsec * 1e-6;
}

static void *random_array(enum Type type, long n) {
  void *p = malloc(n * width[type]);
  if (!p) perror("malloc"), exit(1);
  for (long i = 0; i < n; i++)
    if (type == F32) ((float *)p)[i] = uniform();
    else if (type == F64) ((double *)p)[i] = uniform();
    else if (type == U8) ((uint8_t *)p)[i] = 256 * uniform();
    else ((int *)p)[i] = 256 * uniform();
  arrays[array_count++] = (struct Array){p, NULL, type, n};
  return p;
}

/* Moves the newest array to the device. */
static void *upload(void) {
  struct Array *a = &arrays[array_count - 1];
  return a->device = to_device(a->host, a->n * width[a->type]);
}

static void *resident(enum Type type, long n) { return random_array(type, n), upload(); }

/* A resident array of all-ones bits, which no kernel produces. */
static void *output(enum Type type, long n) {
  return memset(random_array(type, n), 0xff, n * width[type]), upload();
}

/* An element's value, or -1 where it was never written. */
static double element(const struct Array *a, long i) {
  const char *p = (const char *)a->host + i * width[a->type];
  if (!memcmp(p, "\xff\xff\xff\xff\xff\xff\xff\xff", width[a->type])) return -1;
  return a->type == F32 ? *(const float *)p : a->type == F64 ? *(const double *)p
       : a->type == U8  ? *(const uint8_t *)p : *(const int *)p;
}

/* Frees every array. Of the first one, prints how many elements were never written, a checksum,
   and samples from both ends and in between. */
static void print_fingerprint(double scale) {
  for (struct Array *a = arrays; a < arrays + array_count; a++)
    if (a->device) from_device(a->host, a->device, a->n * width[a->type]);
  long n = arrays->n, unwritten = 0;
  double sum = 0;
  for (long i = 0; i < n; i++) {
    double x = element(arrays, i);
    unwritten += x == -1, sum += fabs(x) * (i % 1021 + 1);
  }
  printf(" %ld %.12g", unwritten, sum * scale);
  for (long k = 0; k < 2048; k++)
    printf(" %.9g", element(arrays, k < 128 ? k : k < 256 ? n + k - 256 : (long)(n * uniform())));
  puts("");
  while (array_count) free(arrays[--array_count].host);
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int wanted(const char *name) { return state = 1, !only || !strcmp(only, name); }

/* Runs the call `runs` times to warm up and as often again on the clock. On a GPU, code that is
   being compiled meanwhile gets time to arrive. */
#define TIME(name, runs, call)                                                                     \
  do {                                                                                             \
    static double ms[runs];                                                                        \
    double result = 1;                                                                             \
    for (int run = 0; run < 2 * runs; run++) {                                                     \
      if (large && run == runs - 1) nanosleep(&(struct timespec){0, 400000000}, NULL);             \
      double start = now_ms();                                                                     \
      call;                                                                                        \
      ms[run % runs] = now_ms() - start;                                                           \
    }                                                                                              \
    qsort(ms, runs, sizeof *ms, ascending);                                                        \
    printf("%s %.6g", name, ms[runs / 2]);                                                         \
    print_fingerprint(result);                                                                     \
    fflush(stdout);                                                                                \
  } while (0)
