/* The calls of <omp.h> for a device's memory. The asynchronous ones are
   complete when they return, and begin by waiting for the tasks that they
   depend on.

   With CUDA and Level Zero, the addresses are the device's own, and memory
   whose address the program has taken cannot move to another device. OpenCL has
   no such addresses, so the host's stand for them. A mapped scalar keeps the
   host's address everywhere.

   A copy that overruns a device's block stops the program.
   omp_target_associate_ptr fails on OpenCL, and without a device. */
#ifndef GFX_OPENMP_MEMORY_CALLS_H
#define GFX_OPENMP_MEMORY_CALLS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

int __gfx_omp_target_is_present(const void *Address, int Device);
int __gfx_omp_target_is_accessible(const void *Address, size_t Size,
                                   int Device);
void *__gfx_omp_get_mapped_ptr(const void *Address, int Device);
void *__gfx_omp_target_alloc(size_t Size, int Device);
void __gfx_omp_target_free(void *Address, int Device);
void *__gfx_omp_target_memset(void *Address, int Value, size_t Size,
                              int Device);
int __gfx_omp_target_memcpy(void *To, const void *From, size_t Size,
                            size_t ToOffset, size_t FromOffset, int ToDevice,
                            int FromDevice);
int __gfx_omp_target_memcpy_rect(
    void *To, const void *From, size_t Size, int Rank, const size_t *Volume,
    const size_t *ToOffsets, const size_t *FromOffsets, const size_t *ToExtents,
    const size_t *FromExtents, int ToDevice, int FromDevice);
int __gfx_omp_target_associate_ptr(const void *Host, const void *Address,
                                   size_t Size, size_t Offset, int Device);
int __gfx_omp_target_disassociate_ptr(const void *Host, int Device);

static __inline__ void __gfx_omp_follow(int Count, omp_depend_t *List) {
#if defined(_OPENMP) && !defined(__gfx_no_libomp)
  for (; Count > 0; --Count, ++List) {
#pragma omp task if (0) depend(depobj : *List)
    {
    }
  }
#else
  (void)Count, (void)List;
#endif
}

#ifdef __cplusplus
}
#endif

/* Without offloading, every device is the host. */
#ifdef __INTEL_OFFLOAD
#define omp_target_is_present __gfx_omp_target_is_present
#define omp_target_is_accessible __gfx_omp_target_is_accessible
#define omp_get_mapped_ptr __gfx_omp_get_mapped_ptr
#define omp_target_alloc __gfx_omp_target_alloc
#define omp_target_free __gfx_omp_target_free
#else
#define omp_target_is_present(Address, Device)                                 \
  ((void)(Address), (void)(Device), 1)
#define omp_target_is_accessible(Address, Size, Device)                        \
  ((void)(Address), (void)(Size), (void)(Device), 1)
#define omp_get_mapped_ptr(Address, Device) ((void)(Device), (void *)(Address))
#define omp_target_alloc(Size, Device)                                         \
  ((void)(Device), __gfx_omp_target_alloc(Size, -1))
#define omp_target_free(Address, Device)                                       \
  ((void)(Device), __gfx_omp_target_free(Address, -1))
#endif
#define omp_target_memset __gfx_omp_target_memset
#define omp_target_memcpy __gfx_omp_target_memcpy
#define omp_target_memcpy_rect __gfx_omp_target_memcpy_rect
#define omp_target_associate_ptr __gfx_omp_target_associate_ptr
#define omp_target_disassociate_ptr __gfx_omp_target_disassociate_ptr

#define omp_target_memset_async(A, B, C, D, Count, List)                       \
  (__gfx_omp_follow(Count, List), omp_target_memset(A, B, C, D))
#define omp_target_memcpy_async(A, B, C, D, E, F, G, Count, List)              \
  (__gfx_omp_follow(Count, List), omp_target_memcpy(A, B, C, D, E, F, G))
#define omp_target_memcpy_rect_async(A, B, C, D, E, F, G, H, I, J, K, Count,   \
                                     List)                                     \
  (__gfx_omp_follow(Count, List),                                              \
   omp_target_memcpy_rect(A, B, C, D, E, F, G, H, I, J, K))

#endif
