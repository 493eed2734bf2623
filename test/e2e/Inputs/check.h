/* Inputs and output for the end-to-end programs, in C and C++. Whatever a
   program prints must equal what its serial version prints. */
#ifndef CHECK_H
#define CHECK_H

#include <cilk/cilk.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((long)(sizeof(array) / sizeof((array)[0])))

/* The next of a fixed sequence of numbers from 0 up to `limit`. */
static inline int draw(int limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)((state >> 33) % limit);
}

/* Sets `count` elements to whole numbers from -100 to 100. */
#define FILL(pointer, count)                                                   \
  for (long at_ = 0; at_ < (count); at_++)                                     \
  (pointer)[at_] = draw(201) - 100

/* `count` filled elements on the heap, which last as long as the program. */
static inline int *new_ints(long count) {
  int *values = (int *)malloc(count * sizeof(int));
  FILL(values, count);
  return values;
}

static inline float *new_floats(long count) {
  float *values = (float *)malloc(count * sizeof(float));
  for (long i = 0; i < count; i++)
    values[i] = (draw(20001) - 10000) / 997.0f;
  return values;
}

/* Prints every bit, as rows of 32-bit words labelled by their index. */
static inline void show_bytes(int line, const char *name, const void *data,
                              size_t bytes) {
  for (size_t row = 0; row < bytes; row += 32) {
    printf("line %d: %s+%zu:", line, name, row / 4);
    for (size_t at = row; at < bytes && at < row + 32; at += 4) {
      uint32_t word = 0;
      memcpy(&word, (const char *)data + at, bytes - at < 4 ? bytes - at : 4);
      printf(" %08x", word);
    }
    printf("\n");
  }
}

/* Shows a scalar or an array, and the elements behind a pointer. */
#define SHOW(object) show_bytes(__LINE__, #object, &(object), sizeof(object))
#define SHOW_N(pointer, count)                                                 \
  show_bytes(__LINE__, #pointer, pointer, (count) * sizeof *(pointer))

/* For results that may differ in their last bits. The error allowed is
   `tolerance` times the larger of 1 and the expected magnitude. */
static inline void expect_near(const char *name, double actual, double expected,
                               double tolerance) {
  double scale = __builtin_fabs(expected) > 1 ? __builtin_fabs(expected) : 1;
  if (__builtin_fabs(actual - expected) <= tolerance * scale)
    printf("%s is close\n", name);
  else
    printf("%s is WRONG: %.17g, not %.17g\n", name, actual, expected);
}

#endif
