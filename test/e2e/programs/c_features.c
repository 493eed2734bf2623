// The types, tables and library functions of C, with the host's layout.
#include "check.h"
#include <stdatomic.h>
#include <stdbool.h>

enum { N = 50 };

struct __attribute__((packed)) Packed {
  char tag;
  int64_t wide;
  short small;
  unsigned low : 3, middle : 17;
  int high : 11;
};

union Pun {
  float real;
  uint32_t bits;
  uint8_t bytes[4];
};

struct Unit {
  char symbol;
  const char *name;
  long factor;
};

struct Triple {
  long a, b, c;
};

struct Result {
  __int128 wide[6];
  struct Triple triple;
  double real;
  long number[18];
  float single;
  char text[20];
  bool flag;
};

static const struct Unit units[] = {
    {'m', "metre", 1}, {'k', "kilometre", 1000}, {'?', "", -1}};
static const char *const days[] = {"Monday", "Tuesday", "Wednesday", "Sun"};
static const short primes[] = {2, 3, 5, 7, 11, 13, 17};

static struct Triple rotate(struct Triple t) {
  return (struct Triple){t.b, t.c, t.a};
}

static const char *parity(int n) {
  switch (n & 7) {
  case 0:
    return "none";
  case 1:
  case 3:
    return "odd";
  case 6:
    return "six";
  default:
    return "other";
  }
}

static void use_wide(struct Result *r, int64_t seed, int i) {
  __int128 big = (__int128)seed * 0x123456789abcdef1 * (i + 1), product;
  r->wide[0] = big / (seed % 1000 | 1);
  r->wide[1] = big % (((__int128)1 << (i + 40)) + 3);
  r->wide[2] = (unsigned __int128)big / (i + 3) >> i;
  r->wide[3] = (__int128)((double)seed * 0x1p40);
  r->wide[4] = (unsigned __int128)((float)i * 0x1p60f);
  r->wide[5] = __builtin_mul_overflow(big, (__int128)1 << i, &product) +
               __builtin_popcountg((unsigned __int128)big) * 2 +
               __builtin_ctzg((unsigned __int128)1 << 2 * i) * 1000;
  r->real = (double)big;
  r->single = (float)(unsigned __int128)(big < 0 ? -big : big);
}

static void use_bits(long *out, uint64_t u, int i) {
  int sum;
  out[0] = __builtin_popcountl(u) + 100 * __builtin_clz((unsigned)u | 1);
  out[1] = __builtin_ctzl(u | 1UL << 63) + 100 * __builtin_ffs(i);
  out[2] = __builtin_bswap64(u) ^ __builtin_bswap16(u) ^ __builtin_parityl(u);
  out[3] = __builtin_rotateleft32(u, i) + __builtin_bitreverse8(u);
  out[4] = __builtin_add_overflow((int)u, (int)(u >> 32), &sum) + 2L * sum;
  out[5] = __builtin_clrsb((int)u);
}

static void use_strings(long *out, char *text, int i) {
  const char *day = days[i % 4];
  char local[20];
  memset(local, '.', sizeof local);
  memcpy(local, day, strlen(day));
  memmove(local + i % 3, local + 1, 9);
  memcpy(text, local, sizeof local);
  out[0] = memcmp(local, "Tuesday", i % 8) < 0;
  out[1] = (strcmp(day, "Sun") > 0) + 2 * !strncmp(day, "Mo", 2);
  out[2] = memchr(local, 'y', sizeof local) != NULL;
  out[3] = parity(i)[1] + units[i % 3].factor * strlen(units[i % 3].name) +
           units[i % 3].symbol;
}

static struct Packed packed[N];
static struct Result results[N];
static int64_t seeds[N];
static atomic_int counter;
static _Atomic unsigned char mask;

int main(void) {
  for (int i = 0; i < N; i++) {
    seeds[i] = (draw(1 << 30) - (1L << 29)) * draw(1 << 30) >> i;
    packed[i] = (struct Packed){i, seeds[i], -i, i, draw(99999), 20 - i};
  }
#pragma offload target(gfx)
  cilk_for (int i = 0; i < N; i++) {
    struct Result *r = &results[i];
    struct Packed *p = &packed[i];
    p->wide += p->high * p->small;
    p->middle ^= p->low << 9;
    p->high = -p->high;

    union Pun pun = {.real = i * 0.5f};
    pun.bytes[i % 4] ^= 1;
    int tally[7] = {0};
    for (int k = 0; k < i; k++)
      tally[k * k % 7] += primes[k % 7];

    r->triple = rotate((struct Triple){pun.bits, tally[i % 7], p->tag});
    r->flag = seeds[i] & 4;
    use_wide(r, seeds[i], i);
    use_bits(r->number, seeds[i], i);
    use_strings(r->number + 6, r->text, i);
    div_t parts = div((int)seeds[i], i + 2);
    r->number[10] = parts.quot + 3L * parts.rem + abs(20 - i);
    r->number[11] = ldiv(seeds[i], i + 1).rem + labs(seeds[i]);
    counter += i;
    atomic_fetch_or(&mask, 1 << i % 7);
  }
  for (int i = 0; i < N; i++) {
    printf("%ld %u %d\n", (long)packed[i].wide, packed[i].middle,
           packed[i].high);
    SHOW(results[i]);
  }
  printf("%d %d\n", counter, mask);
}
