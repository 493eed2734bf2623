/* A library that knows nothing of gfx-offload. With OWN_ALLOCATOR, it is also an
   allocator of its own, which refuses blocks that it has not made. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void *foreign_malloc(size_t size) { return malloc(size); }
void *foreign_realloc(void *block, size_t size) { return realloc(block, size); }
void foreign_free(void *block) { free(block); }

/* It is registered before the runtime's, and so runs inside that. */
static void allocateInFork(void) {
  void *volatile block = malloc(100000);
  free(block);
}
__attribute__((constructor)) static void start(void) {
  pthread_atfork(allocateInFork, allocateInFork, allocateInFork);
}

#ifdef OWN_ALLOCATOR
void *__libc_memalign(size_t alignment, size_t size);
enum { Mark = 0x5eed };

void *memalign(size_t alignment, size_t size) {
  const size_t lead = alignment < 16 ? 16 : alignment;
  size_t *block = size >> 60 ? NULL : __libc_memalign(lead, lead + size);
  if (!block)
    return NULL;
  block += lead / sizeof *block;
  block[-1] = Mark, block[-2] = size;
  return block;
}
size_t malloc_usable_size(void *block) {
  if (block && ((size_t *)block)[-1] != Mark)
    abort();
  return block ? ((size_t *)block)[-2] : 0;
}
void free(void *block) { malloc_usable_size(block); }
void *malloc(size_t size) { return memalign(16, size); }
void *aligned_alloc(size_t a, size_t size) { return memalign(a, size); }
int posix_memalign(void **block, size_t alignment, size_t size) {
  return !(*block = memalign(alignment, size));
}
void *calloc(size_t count, size_t size) {
  void *block = count >> 32 ? NULL : malloc(count * size);
  return block ? memset(block, 0, count * size) : NULL;
}
void *realloc(void *old, size_t size) {
  const size_t had = malloc_usable_size(old);
  void *block = malloc(size);
  return block && had ? memcpy(block, old, had < size ? had : size) : block;
}
#endif
