// What first.c and second.c offer to kernels in other files.
#ifdef SERIAL
#define DEVICE
#else
#define DEVICE __declspec(target(gfx))
#endif

struct Range {
  const int *begin, *end;
};
struct Triple {
  int a;
  long b, c;
};

DEVICE int shade(int x);
DEVICE int blend(int x);
DEVICE int total(struct Range range);
DEVICE struct Triple turn(struct Triple triple);
DEVICE void split(int x, int *low, int *high);
DEVICE const int *larger(const int *a, const int *b);
DEVICE float length(float x, float y);
DEVICE void record(int index, int value);
DEVICE extern int weights[];

void set_gain(int value);
int recorded(int index);
