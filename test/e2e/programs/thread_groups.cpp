// Intel's thread groups, its reducers, and 'into'.
#include "check.h"
#include <cilk/reducer_max.h>
#include <cilk/reducer_opadd.h>

#ifdef SERIAL
#define _Thread_group
#define __thread_group_local
#define _gfx_gpgpu_thread_barrier()
#endif

enum { Side = 48, Tile = 16, N = Side * Side };
static int a[Side][Side], b[Side][Side], c[Side][Side];

// clang-format off
static void product() {
#pragma offload target(gfx)
  cilk_for _Thread_group (int y = 0; y < Side; y += Tile)
    cilk_for _Thread_group (int x = 0; x < Side; x += Tile) {
      __thread_group_local int left[Tile][Tile], right[Tile][Tile];
      __thread_group_local int sums[Tile][Tile] = {};
      for (int k = 0; k < Side; k += Tile) {
        cilk_for (int i = 0; i < Tile; i++)
          cilk_for (int j = 0; j < Tile; j++) {
            left[i][j] = a[y + i][k + j];
            right[i][j] = b[k + i][x + j];
          }
        _gfx_gpgpu_thread_barrier();
        cilk_for (int i = 0; i < Tile; i++)
          cilk_for (int j = 0; j < Tile; j++)
            for (int m = 0; m < Tile; m++)
              sums[i][j] += left[i][m] * right[m][j];
        _gfx_gpgpu_thread_barrier();
      }
      cilk_for (int i = 0; i < Tile * Tile; i++)
        c[y + i / Tile][x + i % Tile] = sums[i / Tile][i % Tile];
    }
  SHOW(c);
}
// clang-format on

static void reducers(const int *v, cilk::reducer<cilk::op_xor<int>> &bits) {
  cilk::reducer<cilk::op_add<long>> sum(5);
  cilk::reducer_opadd<int> odd;
  cilk::reducer<cilk::op_max<int>> most;
  cilk::reducer<cilk::op_mul<unsigned>> product;
#pragma offload target(gfx) in(v : length(N))
  cilk_for (int i = 0; i < N; i++) {
    *sum = *sum + v[i] - 1;
    if (v[i] & 1)
      odd++;
    most->calc_max(v[i]);
    *product *= v[i] | 1;
    *bits ^= v[i];
  }
  printf("%ld %d %d %u %d\n", sum.get_value(), odd.get_value(),
         most.get_value(), product.get_value(), bits.get_value());

  // Data chooses among these.
  cilk::reducer_opadd<int> bins[4];
  cilk::reducer<cilk::op_min_index<int, float>> least;
#pragma offload target(gfx) in(v : length(N))
  cilk_for (int i = 0; i < N; i++) {
    bins[v[i] & 3] += i;
    least->calc_min(i, v[i] / 8);
  }
  printf("%d %d %g at %d\n", bins[0].get_value(), bins[3].get_value(),
         least.get_value(), least.get_index());
}

static void into() {
  int from[8], work[8], to[8] = {};
  FILL(from, 8);
  FILL(work, 8);
#ifdef SERIAL
  for (int i = 0; i < 4; i++)
    to[i + 1] = 2 * from[i];
#else
#pragma offload target(gfx) in(from[0 : 4] : into(work[2 : 4])) out(work[2 : 4] : into(to[1 : 4]))
  cilk_for (int i = 2; i < 6; i++)
    work[i] *= 2;
#endif
  SHOW(work);
  SHOW(to);
}

int main() {
  FILL(&a[0][0], N);
  FILL(&b[0][0], N);
  product();
  cilk::reducer<cilk::op_xor<int>> bits;
  reducers(new_ints(N), bits);
  into();
}
