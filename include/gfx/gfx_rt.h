/* The gfx-offload runtime's functions for programs, in C and C++. docs/api.md
   is the reference. */
#ifndef GFX_GFX_RT_H
#define GFX_GFX_RT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define __GFX_DEFAULT(value) = value
extern "C" {
#else
#define __GFX_DEFAULT(value)
#endif

typedef uint64_t GfxTaskId;

enum {
  GFX_SUCCESS = 0,
  GFX_INVALID_VALUE = -1,
  GFX_OUT_OF_MEMORY = -2,
  GFX_KERNEL_NOT_FOUND = -3,
  GFX_KERNEL_AMBIGUOUS = -4,
  GFX_WRONG_ARGUMENT_COUNT = -5,
  GFX_WRONG_ARGUMENT_TYPE = -6,
  GFX_NOT_SHARED = -7,
  GFX_ALREADY_SHARED = -8,
  GFX_TASKID_NOT_FOUND = -9,
  GFX_TIMEOUT = -10,
  GFX_KERNEL_FAILED = -11,
  GFX_CALLED_FROM_KERNEL = -12
};

/* These two, from <gfx/gfx_call.h>, queue a call of a target(gfx_kernel)
   function and return its id, or 0:

     GfxTaskId _GFX_enqueue(const char *name, arguments...);
     GfxTaskId _GFX_offload(function, arguments...); */

/* Waits for a task and all earlier ones, and retires them. An id of 0 means
   all tasks, and a negative time means no limit. */
int _GFX_wait(GfxTaskId __id __GFX_DEFAULT(0),
              int __milliseconds __GFX_DEFAULT(-1));

/* Lets queued kernels use some memory. */
int _GFX_share(const void *__start, size_t __bytes);
/* Waits for the queue, and ends a share. */
int _GFX_unshare(const void *__start);

/* Zeroed, shared memory that has the same address on the device. */
void *_GFX_svm_alloc(size_t __bytes);
void _GFX_svm_free(void *__start);

/* This thread's latest error, and a sentence about it that lasts until the
   next one. Success clears neither. */
int _GFX_get_last_error(void);
const char *_GFX_get_last_error_message(void);

int _GFX_get_number_of_devices(void);
int _GFX_get_device_hardware_thread_count(void);
/* The name of the device that offloaded loops use unless they name another.
   The string lasts as long as the program. */
const char *_GFX_get_device_name(void);

/* A hint, which is only checked: each kernel gets a grid that suits it. */
int _GFX_set_thread_space_config(int __width, int __height, int __group_width,
                                 int __group_height);

#ifdef __cplusplus
}
#endif
#undef __GFX_DEFAULT

#include "gfx_call.h"

#endif
