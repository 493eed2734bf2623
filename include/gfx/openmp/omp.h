/* <omp.h> under -qopenmp-offload=gfx: the device calls use gfx-offload's
   devices. The other calls are libomp's, or without -fopenmp those of a
   program whose parallel regions have one thread.

   The devices are those of target(gfx:N), and the number after the last is the
   host's. There are none without a GPU, with GFX_DEVICE=cpu or with
   -qno-offload.

   The default device, the number of teams and their thread limit each have one
   setting for the whole process. They start as OMP_DEFAULT_DEVICE,
   OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT. A target region's own text may ask
   about devices and read those settings, but a callee that does so keeps the
   region on the host.

   A file that calls omp_is_initial_device or omp_get_device_num is compiled
   twice, like one that tests __GFX__. */
#ifndef GFX_OPENMP_OMP_H
#define GFX_OPENMP_OMP_H

#if defined(_OPENMP) && !defined(__gfx_no_libomp)
#include_next <omp.h>
#else
#include <gfx/openmp/one_thread.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

int __gfx_omp_get_num_devices(void);
int __gfx_omp_get_default_device(void) __attribute__((__nothrow__));
void __gfx_omp_set_default_device(int Device);
int __gfx_omp_get_launch_device(void);
int __gfx_omp_get_max_teams(void) __attribute__((__nothrow__));
int __gfx_omp_get_teams_thread_limit(void) __attribute__((__nothrow__));
void __gfx_omp_set_num_teams(int Count);
void __gfx_omp_set_teams_thread_limit(int Count);

/* An offloaded host loop calls this in place of omp_get_thread_num. */
static __inline__ int __gfx_omp_first_thread(void) { return 0; }

static __inline__ int __gfx_omp_is_initial_device(void) {
#ifdef __gfx_device_side
  return 0;
#else
  return 1;
#endif
}

#ifdef __cplusplus
}
#endif

#ifdef __INTEL_OFFLOAD
#define omp_get_num_devices __gfx_omp_get_num_devices

#else
#define omp_get_num_devices() 0
#endif
#define omp_get_initial_device() omp_get_num_devices()
#define omp_get_default_device __gfx_omp_get_default_device
#define omp_set_default_device __gfx_omp_set_default_device
#define omp_is_initial_device __gfx_omp_is_initial_device
#define omp_get_device_num()                                                   \
  (omp_is_initial_device() ? omp_get_num_devices()                             \
                           : __gfx_omp_get_launch_device())

/* The runtime says 0 unless the program has chosen. */
#define omp_get_max_teams __gfx_omp_get_max_teams
#define omp_get_teams_thread_limit __gfx_omp_get_teams_thread_limit
#define omp_set_num_teams __gfx_omp_set_num_teams
#define omp_set_teams_thread_limit __gfx_omp_set_teams_thread_limit

#include <gfx/openmp/memory_calls.h>

#endif
