/* <openacc.h> under -qopenacc: the calls of OpenACC 2.7.

   Every GPU is an acc_device_not_host, and one that CUDA drives is also an
   acc_device_nvidia. Only acc_on_device takes any GPU for an acc_device_nvidia,
   since a kernel is compiled once for all of them.

   ACC_DEVICE_TYPE is host, multicore, not_host, nvidia or default.
   ACC_DEVICE_NUM counts like OMP_DEFAULT_DEVICE: the number after the last
   GPU's is the host, and larger ones wrap round.

   All queue numbers share the device's one queue, so a wait for one that is in
   use waits for them all. acc_attach and acc_detach do nothing, because a
   launch translates the pointers that it loads. acc_map_data stops the program
   on OpenCL, whose memory has no addresses. */
#ifndef GFX_OPENACC_OPENACC_H
#define GFX_OPENACC_OPENACC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming) */
typedef enum acc_device_t {
  acc_device_current = -1,
  acc_device_none,
  acc_device_default,
  acc_device_host,
  acc_device_not_host,
  acc_device_nvidia,
  acc_device_radeon /* There is never one. */
} acc_device_t;

typedef enum acc_device_property_t {
  acc_property_memory = 1,
  acc_property_free_memory,
  acc_property_shared_memory_support,
  acc_property_name = 0x10001,
  acc_property_vendor,
  acc_property_driver
} acc_device_property_t;

enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

/* libgomp has functions of these names, and a program may load that too. */
#define GFX_ACC_AS_(Result, Name, Symbol, ...)                                 \
  Result acc_##Name(__VA_ARGS__) __asm__("__gfx_acc_" #Symbol)
#define GFX_ACC_(Result, Name, ...) GFX_ACC_AS_(Result, Name, Name, __VA_ARGS__)

GFX_ACC_(int, get_num_devices, acc_device_t Type);
GFX_ACC_(void, set_device_type, acc_device_t Type);
GFX_ACC_(acc_device_t, get_device_type, void);
GFX_ACC_(void, set_device_num, int Number, acc_device_t Type);
GFX_ACC_(int, get_device_num, acc_device_t Type);
GFX_ACC_(size_t, get_property, int Number, acc_device_t Type,
         acc_device_property_t Property);
GFX_ACC_(const char *, get_property_string, int Number, acc_device_t Type,
         acc_device_property_t Property);
GFX_ACC_(void, init, acc_device_t Type);
GFX_ACC_(void, shutdown, acc_device_t Type);

GFX_ACC_(int, async_test, int Queue);
GFX_ACC_(int, async_test_all, void);
GFX_ACC_(void, wait, int Queue);
GFX_ACC_(void, wait_async, int Queue, int Follower);
GFX_ACC_(void, wait_all, void);
GFX_ACC_(void, wait_all_async, int Follower);
GFX_ACC_(int, get_default_async, void);
GFX_ACC_(void, set_default_async, int Queue);

GFX_ACC_(void *, malloc, size_t Size);
GFX_ACC_(void, free, void *Device);
GFX_ACC_(void *, copyin, void *Host, size_t Size);
GFX_ACC_(void *, create, void *Host, size_t Size);
GFX_ACC_(void, copyout, void *Host, size_t Size);
GFX_ACC_(void, copyout_finalize, void *Host, size_t Size);
GFX_ACC_(void, delete, void *Host, size_t Size);
GFX_ACC_(void, delete_finalize, void *Host, size_t Size);
GFX_ACC_(void, update_device, void *Host, size_t Size);
GFX_ACC_(void, update_self, void *Host, size_t Size);
GFX_ACC_(void, map_data, void *Host, void *Device, size_t Size);
GFX_ACC_(void, unmap_data, void *Host);
GFX_ACC_(void *, deviceptr, void *Host);
GFX_ACC_(void *, hostptr, void *Device);
GFX_ACC_(int, is_present, void *Host, size_t Size);
GFX_ACC_(void, attach, const void *Pointer);
GFX_ACC_AS_(void, detach, attach, const void *Pointer);
GFX_ACC_AS_(void, detach_finalize, attach, const void *Pointer);
GFX_ACC_AS_(void, memcpy_to_device, memcpy, void *To, const void *From,
            size_t Size);
GFX_ACC_AS_(void, memcpy_from_device, memcpy, void *To, const void *From,
            size_t Size);
GFX_ACC_AS_(void, memcpy_device, memcpy, void *To, const void *From,
            size_t Size);

/* These return no address, so the data need not be given one. */
GFX_ACC_(void, copyin_async, void *Host, size_t Size, int Queue);
GFX_ACC_(void, create_async, void *Host, size_t Size, int Queue);

/* A copy has finished when its call returns, whatever its queue. */
#define GFX_ACC_ASYNC_(Name, Arguments, ...)                                   \
  static __inline__ __attribute__((__unused__)) void acc_##Name##_async(       \
      __VA_ARGS__, int Queue) {                                                \
    (void)Queue;                                                               \
    acc_##Name Arguments;                                                      \
  }
GFX_ACC_ASYNC_(copyout, (Host, Size), void *Host, size_t Size)
GFX_ACC_ASYNC_(copyout_finalize, (Host, Size), void *Host, size_t Size)
GFX_ACC_ASYNC_(delete, (Host, Size), void *Host, size_t Size)
GFX_ACC_ASYNC_(delete_finalize, (Host, Size), void *Host, size_t Size)
GFX_ACC_ASYNC_(update_device, (Host, Size), void *Host, size_t Size)
GFX_ACC_ASYNC_(update_self, (Host, Size), void *Host, size_t Size)
GFX_ACC_ASYNC_(attach, (Pointer), const void *Pointer)
GFX_ACC_ASYNC_(detach, (Pointer), const void *Pointer)
GFX_ACC_ASYNC_(detach_finalize, (Pointer), const void *Pointer)
GFX_ACC_ASYNC_(memcpy_to_device, (To, From, Size), void *To, const void *From,
               size_t Size)
GFX_ACC_ASYNC_(memcpy_from_device, (To, From, Size), void *To, const void *From,
               size_t Size)
GFX_ACC_ASYNC_(memcpy_device, (To, From, Size), void *To, const void *From,
               size_t Size)

/* Older names. */
GFX_ACC_AS_(void *, pcopyin, copyin, void *Host, size_t Size);
GFX_ACC_AS_(void *, present_or_copyin, copyin, void *Host, size_t Size);
GFX_ACC_AS_(void *, pcreate, create, void *Host, size_t Size);
GFX_ACC_AS_(void *, present_or_create, create, void *Host, size_t Size);
GFX_ACC_AS_(void, async_wait, wait, int Queue);
GFX_ACC_AS_(void, async_wait_all, wait_all, void);

#undef GFX_ACC_
#undef GFX_ACC_AS_
#undef GFX_ACC_ASYNC_

static __inline__ int __gfx_acc_on_device(int Type) {
#ifdef __gfx_device_side
  return Type == acc_device_not_host || Type == acc_device_nvidia;
#else
  return Type == acc_device_host;
#endif
}
/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

/* A file that uses this macro is compiled twice. */
#define acc_on_device __gfx_acc_on_device

#endif
