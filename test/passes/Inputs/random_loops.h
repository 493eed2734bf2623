// What random loops are written in. With TWIN they are serial, and report their
// accesses instead of making them.
#include <cilk/cilk.h>
#include <stdlib.h>

typedef void Loop(const short *a, int *b, const int *x, unsigned *sums, int n,
                  int m, int k);
extern Loop *const Loops[], *const Twins[];

int isInPiece(void);
int noteRead(long Index);
void noteWrite(long Index);

#define LOOP(name)                                                             \
  static void name(const short *a, int *b, const int *x, unsigned *sums,       \
                   int n, int m, int k)
#define MIN(p, q) ((p) < (q) ? (p) : (q))
#define MAX(p, q) ((p) > (q) ? (p) : (q))

#ifdef TWIN
#define LOOPS Twins
#define OUTER(header) for (header) if (isInPiece())
#define READ(index) noteRead(index)
#define WRITE(index) noteWrite(index)
#define CLEAR(first, count) WALK(first, count, 1)
#define WALK(first, count, step) for (long t = 0; t < (count); t++) noteWrite((first) + t * (step))
#define KEEP(index, value)
#else
#define LOOPS Loops
#define OUTER(header) cilk_for (header)
#define READ(index) a[index]
#define WRITE(index) b[index] = i
#define CLEAR(first, count) __builtin_memset(b + (first), 0, (count) * sizeof *b)
#define WALK(first, count, step) for (int *p = b + (first), left = count; left--; p += (step)) *p = i
#define KEEP(index, value) sums[index] = value
#endif
