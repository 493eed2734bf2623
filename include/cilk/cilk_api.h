/* Questions to, and settings for, the threads that run cilk_for loops. */
#ifndef GFX_CILK_CILK_API_H
#define GFX_CILK_CILK_API_H

#ifdef __cplusplus
extern "C" {
#endif

/* The number of threads that share a loop on the CPU. */
int __cilkrts_get_nworkers(void);

/* The calling thread's number among them, from 0. It tells apart the threads of
   one nest of loops, but not those of loops that different threads have
   started. */
int __cilkrts_get_worker_number(void);

/* Sets "nworkers" to a number in decimal, as CILK_NWORKERS does. Returns 0 on
   success, and fails once the threads have started. */
int __cilkrts_set_param(const char *Name, const char *Value);

#ifdef __cplusplus
}
#endif

#endif
