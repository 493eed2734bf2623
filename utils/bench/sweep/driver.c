/* Stands in front of libcuda.so.1. At a kernel's first launch, it times each cubin that plans.py
   has made for it, on that launch's own data, and then puts the data back. To save time, it drops
   all but a kernel's first launches, so the program's results are wrong. */
#define _GNU_SOURCE
#include <cuda.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <zlib.h>

enum { MOST = 4096, BATCHES = 3, KEPT_LAUNCHES = 2 };
static struct Block { CUdeviceptr start, copy; size_t size; } blocks[MOST];
static struct Kernel { CUfunction function; unsigned key; int launches; } kernels[MOST];
static int block_count, kernel_count;
static __thread unsigned latest_key;

static void *driver(void) { return dlopen(getenv("SWEEP_DRIVER"), RTLD_NOW); }
#define SPELL(name) #name
#define REAL(name) ((__typeof__(name) *)dlsym(driver(), SPELL(name)))

CUresult cuMemAlloc(CUdeviceptr *start, size_t size) {
  CUresult status = REAL(cuMemAlloc)(start, size);
  if (!status && block_count < MOST) blocks[block_count++] = (struct Block){*start, 0, size};
  return status;
}

CUresult cuMemFree(CUdeviceptr start) {
  for (int i = 0; i < block_count; i++)
    if (blocks[i].start == start) blocks[i].size = 0;
  return REAL(cuMemFree)(start);
}

CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *text, size_t size,
                       const char *name, unsigned count, CUjit_option *options, void **values) {
  latest_key = crc32(0, text, strlen(text));
  return REAL(cuLinkAddData)(link, type, text, size, name, count, options, values);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  CUresult status = REAL(cuModuleGetFunction)(function, module, name);
  if (!status && kernel_count < MOST)
    kernels[kernel_count++] = (struct Kernel){*function, latest_key, 0};
  latest_key = 0;
  return status;
}

static void save(CUfunction function, void **arguments, CUstream stream) {
  size_t offset, size;
  for (int a = 0; !REAL(cuFuncGetParamInfo)(function, a, &offset, &size); a++)
    for (struct Block *b = blocks; b < blocks + block_count; b++)
      if (*(CUdeviceptr *)arguments[a] - b->start < b->size && !b->copy &&
          !REAL(cuMemAlloc)(&b->copy, b->size))
        REAL(cuMemcpyDtoDAsync)(b->copy, b->start, b->size, stream);
}

static void restore(CUstream stream) {
  for (struct Block *b = blocks; b < blocks + block_count; b++)
    if (b->copy) REAL(cuMemcpyDtoDAsync)(b->start, b->copy, b->size, stream);
}

/* The least time of a launch, in microseconds. Short ones are timed several at once. */
static float time_cubin(const char *path, void **arguments, CUstream stream) {
  unsigned groups, size;
  CUmodule module;
  CUfunction function;
  CUevent events[2];
  if (sscanf(strrchr(path, '/'), "/%*d-%u-%u", &groups, &size) != 2 ||
      REAL(cuModuleLoad)(&module, path) ||
      REAL(cuModuleGetFunction)(&function, module, "gfx_kernel"))
    return 0;
  for (int i = 0; i < 2; i++) REAL(cuEventCreate)(&events[i], 0);
  __typeof__(cuLaunchKernel) *launch = REAL(cuLaunchKernel);
  float least = 1e30f, ms = 0;
  for (int batch = 0, count = 1; batch <= BATCHES && ms < 10; batch++) {
    /* The copy also keeps the device busy while the launches are being submitted. */
    restore(stream);
    launch(function, groups, 1, 1, size, 1, 1, 0, stream, arguments, NULL);
    REAL(cuEventRecord)(events[0], stream);
    for (int i = 0; i < count; i++)
      if (launch(function, groups, 1, 1, size, 1, 1, 0, stream, arguments, NULL)) return 0;
    REAL(cuEventRecord)(events[1], stream);
    if (REAL(cuEventSynchronize)(events[1])) return 0;
    REAL(cuEventElapsedTime)(&ms, events[0], events[1]);
    least = ms / count < least ? ms / count : least;
    count = least < 0.1f ? 6 : 1;
  }
  return 1000 * least;
}

static void sweep(const struct Kernel *kernel, unsigned groups, void **arguments, CUstream stream,
                  FILE *times) {
  char pattern[4096];
  glob_t found;
  snprintf(pattern, sizeof pattern, "%s/%08x-%u/*.cubin", getenv("SWEEP_FOLDER"), kernel->key,
           groups);
  if (glob(pattern, 0, NULL, &found)) return;
  save(kernel->function, arguments, stream);
  for (size_t i = 0; i < found.gl_pathc; i++)
    fprintf(times, "%08x-%u %d %g\n", kernel->key, groups,
            atoi(strrchr(found.gl_pathv[i], '/') + 1),
            time_cubin(found.gl_pathv[i], arguments, stream));
  restore(stream);
  REAL(cuStreamSynchronize)(stream);
  for (struct Block *b = blocks; b < blocks + block_count; b++)
    if (b->copy) REAL(cuMemFree)(b->copy), b->copy = 0;
  globfree(&found);
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups, unsigned y, unsigned z, unsigned size,
                        unsigned size_y, unsigned size_z, unsigned bytes, CUstream stream,
                        void **arguments, void **extra) {
  struct Kernel *k = kernels;
  while (k < kernels + kernel_count && k->function != function) k++;
  if (k == kernels + kernel_count || ++k->launches > KEPT_LAUNCHES) return CUDA_SUCCESS;
  /* The lock gives processes their turns. */
  FILE *times = fopen(getenv("SWEEP_TIMES"), "a");
  flock(fileno(times), LOCK_EX);
  if (k->launches == 1) sweep(k, groups, arguments, stream, times);
  CUresult status = REAL(cuLaunchKernel)(function, groups, y, z, size, size_y, size_z, bytes, stream,
                                         arguments, extra);
  REAL(cuStreamSynchronize)(stream);
  fclose(times);
  return status;
}
