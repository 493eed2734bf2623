// What a generated program may use. Each is compiled twice, once with SERIAL,
// and driver.c compares the arrays that the two versions leave.
#ifndef PROGRAM_H
#define PROGRAM_H

#include <cilk/cilk.h>
#include <gfx/gfx_intrin.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#define LINKAGE extern "C"
#else
#define LINKAGE
#endif

#ifdef SERIAL
#define PROGRAM(Seed) LINKAGE void serial_##Seed(void)
#define _Simd
#define ON_GFX
#define IS_PRESENT(Address) 0
#else
#define PROGRAM(Seed) LINKAGE void offloaded_##Seed(void)
#define ON_GFX __attribute__((target(gfx)))
/// Without a device, all data counts as present.
#ifdef _OPENACC
#define IS_PRESENT(Address)                                                    \
  (acc_get_device_type() != acc_device_host && acc_is_present(Address, 1))
#else
#define IS_PRESENT(Address)                                                    \
  (omp_get_num_devices() &&                                                    \
   omp_target_is_present(Address, omp_get_default_device()))
#endif
#endif

typedef struct {
  float x, y;
} Pair;
typedef struct {
  uint8_t r, g, b;
} Rgb;
typedef struct {
  int16_t s;
  uint16_t u;
  float f;
  double d;
} Mixed;
typedef struct {
  uint64_t sum;
  uint32_t count;
  int32_t top;
} Tally;

typedef struct Bounds {
  int32_t first;
  int64_t limit;
  int16_t stride;
#ifdef __cplusplus
  int32_t get_first() const { return first; }
  int64_t get_limit() const { return limit; }
  int16_t get_stride() const { return stride; }
#endif
} Bounds;
static inline int32_t first_of(const Bounds *B) { return B->first; }
static inline int64_t limit_of(const Bounds *B) { return B->limit; }
static inline int16_t stride_of(const Bounds *B) { return B->stride; }

/// An array starts `Place` times its alignment into a cache line. With FENCED,
/// it ends at a page that cannot be read.
enum { FENCED = -1 };
#define ARRAY(T, Name, Filling, Place)                                         \
  T *Name = (T *)make_array(#Name, Name##_n, sizeof(T), Filling,               \
                            (Place) * (long)__alignof__(T))

/// `Filling` has an f, d or b for each float, double or byte of an element.
LINKAGE void *make_array(const char *Name, long Count, long Size,
                         const char *Filling, long Skew);
LINKAGE void make_subscripts(int32_t *Array, long Count, uint32_t Modulus);
/// These return their argument, which the compiler cannot know.
LINKAGE long hide(long Number);
LINKAGE void *hide_pointer(void *Pointer);

#ifdef __cplusplus
/// A random-access iterator, without the cost of compiling <iterator>.
template <typename T> struct Walker {
  T *At;
  T &operator*() const { return *At; }
  Walker operator+(long N) const { return {At + N}; }
  Walker operator-(long N) const { return {At - N}; }
  long operator-(Walker Other) const { return At - Other.At; }
  Walker &operator+=(long N) { return *this = *this + N; }
  Walker &operator-=(long N) { return *this = *this - N; }
  Walker &operator++() { return *this += 1; }
  Walker &operator--() { return *this -= 1; }
  Walker operator++(int) { return ++*this - 1; }
  Walker operator--(int) { return --*this + 1; }
  bool operator<(Walker Other) const { return At < Other.At; }
  bool operator>(Walker Other) const { return At > Other.At; }
  bool operator<=(Walker Other) const { return At <= Other.At; }
  bool operator>=(Walker Other) const { return At >= Other.At; }
  bool operator!=(Walker Other) const { return At != Other.At; }
};
#endif

#endif
