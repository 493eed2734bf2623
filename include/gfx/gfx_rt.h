/* The gfx-offload runtime's functions for programs, in C from gnu89 and in C++
   from C++11. docs/reference/intel.md has an example.

   There is one queue, which any thread may use. Its tasks run in order, on the
   default device or else on the CPU. A kernel function that is called directly
   is host code, whose loops run on the CPU's cores.

   exit and fork first wait for the queue. The memory that a task uses must
   outlive that wait, which the locals of main do not. A library with queued
   work stays loaded after dlclose, until the program has waited for that
   work. */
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

/* The calls that wait, share or configure return one of these, and any call
   that fails leaves one for _GFX_get_last_error. Except for GFX_KERNEL_FAILED,
   a call that fails changes nothing. GFX_LOG_OFFLOAD=1 prints each error's
   message. */
enum {
  GFX_SUCCESS = 0,
  /* A range is null or impossible, or a thread space is not valid. */
  GFX_INVALID_VALUE = -1,
  GFX_OUT_OF_MEMORY = -2,
  /* No target(gfx_kernel) function that is loaded has that name or address. */
  GFX_KERNEL_NOT_FOUND = -3,
  /* Several kernels of that name fit the arguments equally well. */
  GFX_KERNEL_AMBIGUOUS = -4,
  GFX_WRONG_ARGUMENT_COUNT = -5,
  GFX_WRONG_ARGUMENT_TYPE = -6,
  /* An argument is not in shared memory, or there is no such share or SVM block
     to end. */
  GFX_NOT_SHARED = -7,
  /* A share or an SVM block already starts at that address. */
  GFX_ALREADY_SHARED = -8,
  /* The id was never issued. Or some thread has retired it, in which case its
     results are on the host. */
  GFX_TASKID_NOT_FOUND = -9,
  /* The task has not finished. It carries on, and may be waited for again. */
  GFX_TIMEOUT = -10,
  /* A task that this wait has retired threw an exception, which was also
     reported on standard error. Later tasks still run. */
  GFX_KERNEL_FAILED = -11,
  /* A queued kernel has tried to wait, or to change what is shared. */
  GFX_CALLED_FROM_KERNEL = -12
};

/* These two, from <gfx/gfx_call.h>, queue a call of a target(gfx_kernel)
   function and return its id, or 0 for an error. Ids increase.

     GfxTaskId _GFX_enqueue(const char *name, arguments...);
     GfxTaskId _GFX_offload(function, arguments...);

   A name is bare, as "scale", or full, as "blas::scale<float>". A template must
   be instantiated somewhere. Of the kernels that the arguments fit, the first
   choice is a static one in the calling file, then an external one in the same
   program or library, and then one in another library. Among equals, the one
   that needs the fewest conversions wins. Another file's static kernel is found
   only if nothing else has that name.

   The arguments follow these rules:

   - Numbers convert as in a call. Structs are copied, and must be trivially
     copyable.
   - A pointer is null, or points into a share or an SVM block, or to its end.
   - A C++ reference binds to shared memory. Elsewhere a const one gets a copy,
     and any other is an error.
   - By name, and in C, a struct or a pointer to one is checked only by its
     size, if that. In C++, _GFX_offload leaves conversions to the compiler, so
     use it for base classes and constructors.
   - Both are macros. In C they take up to 32 arguments after the kernel, and a
     compound literal with commas needs parentheses. */

/* Waits for a task and all earlier ones, brings their results to the host, and
   retires them. An id of 0 means all tasks, and a negative time means no limit.
   The defaults work in C too. */
int _GFX_wait(GfxTaskId __id __GFX_DEFAULT(0),
              int __milliseconds __GFX_DEFAULT(-1));

/* Lets queued kernels use some memory. Shares may overlap, but no two may start
   at one address.

   From an enqueue to the wait that covers it, the host must not write what the
   kernel reads, or touch what it writes. That is the span that the compiler has
   inferred, or else the whole share. All other bytes are the host's: the
   runtime never overwrites them, and the next kernel sees their new values.

   On a discrete GPU, the data stays there from one queued kernel to the next,
   and returns at the wait. The exception is a kernel function that touches
   memory or calls something outside its loops. That code runs on the host, so
   the data comes back before it and after each of its loops. */
int _GFX_share(const void *__start, size_t __bytes);
/* Waits for the queue, brings the results back and ends a share. It retires no
   task. */
int _GFX_unshare(const void *__start);

/* Allocates shared virtual memory (SVM), or returns null. It is zeroed, aligned
   to 64 and shared already, and has the same address on the default device, so
   it may hold pointers.

   Unless the device takes any host pointer, a loop that follows such pointers
   should be given only SVM, and should find only pointers to SVM there. To
   check that, each launch reads the blocks that the loop could reach, and takes
   every aligned word that points into the process's memory for a pointer. Data
   that happens to look like a stray pointer at worst makes the loop fall back.
   But a pointer to other memory that is misaligned or encoded goes unnoticed,
   and the device then fails.

   If such a loop also has atomics, it falls back on DG1, Arc A and Ponte
   Vecchio, which lack them on host memory. The child of a fork must not use SVM
   that a driver gave to its parent. SVM has not run on an Intel GPU. */
void *_GFX_svm_alloc(size_t __bytes);
/* Waits for the queue, and frees a block. Null is ignored. */
void _GFX_svm_free(void *__start);

/* This thread's latest error, and a sentence about it that lasts until the
   next one. Success clears neither. */
int _GFX_get_last_error(void);
const char *_GFX_get_last_error_message(void);

/* The number of devices that target(gfx:N) chooses among. It is 0 when kernels
   run on the CPU. */
int _GFX_get_number_of_devices(void);
/* The default device's compute units, or else the CPU's threads.
   GFX_MAX_THREAD_COUNT caps this answer, but not a GPU's grid. */
int _GFX_get_device_hardware_thread_count(void);
/* The name of the device that offloaded loops use unless they name another.
   The string lasts as long as the program. */
const char *_GFX_get_device_name(void);

/* A hint, which is only checked: each kernel gets a grid that suits it. Each
   size must be positive or -1. */
int _GFX_set_thread_space_config(int __width, int __height, int __group_width,
                                 int __group_height);

#ifdef __cplusplus
}
#endif
#undef __GFX_DEFAULT

#include "gfx_call.h"

#endif
