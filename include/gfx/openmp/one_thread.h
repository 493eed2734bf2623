/* The host calls of <omp.h>, without libomp. A parallel region then has one
   thread, and only offloaded loops have more.

   omp_get_max_threads says 1, unless some file has an offloaded host loop or
   was compiled with -qoffload-all. It then gives the number from
   omp_set_num_threads or OMP_NUM_THREADS, or else that of our CPU threads, but
   at least 2. So a program that divides its own work by that number needs
   -fopenmp. */
#ifndef GFX_OPENMP_ONE_THREAD_H
#define GFX_OPENMP_ONE_THREAD_H

#include <cilk/cilk_api.h>

#ifdef __cplusplus
extern "C" {
#endif

int __gfx_omp_get_max_threads(void) __attribute__((__nothrow__));
void __gfx_omp_set_num_threads(int Count) __attribute__((__nothrow__));
double __gfx_omp_get_wtime(void);

static __inline__ int omp_get_max_threads(void) {
  return __gfx_omp_get_max_threads();
}
static __inline__ void omp_set_num_threads(int Count) {
  __gfx_omp_set_num_threads(Count);
}
static __inline__ int omp_get_num_procs(void) {
  return __cilkrts_get_nworkers();
}
static __inline__ int omp_get_thread_num(void) { return 0; }
static __inline__ int omp_get_num_threads(void) { return 1; }
static __inline__ int omp_in_parallel(void) { return 0; }
static __inline__ int omp_get_level(void) { return 0; }
static __inline__ int omp_get_active_level(void) { return 0; }
static __inline__ int omp_get_team_num(void) { return 0; }
static __inline__ int omp_get_num_teams(void) { return 1; }
static __inline__ int omp_get_thread_limit(void) { return __INT_MAX__; }
static __inline__ int omp_get_team_size(int Level) { return Level ? -1 : 1; }
static __inline__ int omp_get_ancestor_thread_num(int Level) {
  return Level ? -1 : 0;
}
/* A region may have fewer threads than omp_get_max_threads says. */
static __inline__ int omp_get_dynamic(void) { return 1; }
static __inline__ void omp_set_dynamic(int Allowed) { (void)Allowed; }
static __inline__ int omp_get_nested(void) { return 0; }
static __inline__ void omp_set_nested(int Allowed) { (void)Allowed; }
static __inline__ double omp_get_wtick(void) { return 1e-9; }
#define omp_get_wtime __gfx_omp_get_wtime

typedef void *omp_depend_t;

/* Threads that the program starts by other means may share a lock. */
typedef struct omp_lock_t {
  int Held;
} omp_lock_t;

static __inline__ int omp_test_lock(omp_lock_t *Lock) {
  return !__atomic_exchange_n(&Lock->Held, 1, __ATOMIC_ACQUIRE);
}
static __inline__ void omp_set_lock(omp_lock_t *Lock) {
  while (!omp_test_lock(Lock))
    __builtin_ia32_pause();
}
static __inline__ void omp_unset_lock(omp_lock_t *Lock) {
  __atomic_store_n(&Lock->Held, 0, __ATOMIC_RELEASE);
}
static __inline__ void omp_init_lock(omp_lock_t *Lock) { Lock->Held = 0; }
static __inline__ void omp_destroy_lock(omp_lock_t *Lock) { (void)Lock; }

#ifdef __cplusplus
}
#endif

#endif
