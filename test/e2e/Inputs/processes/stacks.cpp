// Large locals on each of the runtime's threads, and a process that can start
// few threads or none.
#include "each_thread.h"
#include <string_view>
#include <sys/resource.h>

enum { MiB = 1 << 20 };

// The C library takes this out of each thread's stack.
static thread_local volatile char perThread[2 * MiB];

__attribute__((noinline)) static void useStack(long bytes) {
  auto *local = static_cast<volatile char *>(__builtin_alloca(bytes));
  // From the top down, so as to meet the guard page.
  for (long at = bytes - 1; at >= 0; at -= 4096)
    local[at] = perThread[0];
}

__declspec(target(gfx_kernel)) void useEveryStack(long bytes) {
  cilk_for (int once = 0; once < 1; once++)
    onEachThread([bytes](int) { useStack(bytes); });
}

static void checkStacks(long bytes) {
  useEveryStack(bytes);
  REQUIRE(_GFX_wait(_GFX_offload(useEveryStack, bytes)) == GFX_SUCCESS);
}

static void setLimit(int resource, rlim_t value) {
  rlimit limit;
  getrlimit(resource, &limit);
  limit.rlim_cur = value;
  REQUIRE(setrlimit(resource, &limit) == 0);
}

static void checkLargeLocals() {
  setLimit(RLIMIT_STACK, 8 * MiB);
  checkStacks(7 * MiB);

  pthread_attr_t larger;
  pthread_attr_init(&larger);
  pthread_attr_setstacksize(&larger, 16 * MiB);
  pthread_t thread;
  auto run = [](void *) { return checkStacks(13 * MiB), (void *)nullptr; };
  REQUIRE(pthread_create(&thread, &larger, run, nullptr) == 0);
  pthread_join(thread, nullptr);

  setLimit(RLIMIT_STACK, 24 * MiB);
  checkStacks(23 * MiB);
  setLimit(RLIMIT_STACK, RLIM_INFINITY);
  checkStacks(40 * MiB);
}

static std::atomic<int> calls;
static void countCall() { ++calls; }

__declspec(target(gfx_kernel)) void countAndQueue(int more) {
#pragma cilk grainsize = 1
  cilk_for (int i = 0; i < 64; i++)
    countCall(), usleep(10);
  if (more > 0)
    REQUIRE(_GFX_offload(countAndQueue, more - 1));
}

static void checkWithRoomFor(long spare) {
  long pages = 0;
  REQUIRE(fscanf(fopen("/proc/self/statm", "r"), "%ld", &pages) == 1);
  setLimit(RLIMIT_STACK, 8 * MiB);
  setLimit(RLIMIT_AS, pages * getpagesize() + spare);
  countAndQueue(0);
  REQUIRE(_GFX_offload(countAndQueue, 1));
  REQUIRE(_GFX_wait() == GFX_SUCCESS && _GFX_wait() == GFX_SUCCESS);
  REQUIRE(calls == 3 * 64);
  checkQueue();

  // The other threads start once they can.
  setLimit(RLIMIT_AS, RLIM_INFINITY);
  std::atomic<bool> all = false;
  while (!all) {
#pragma cilk grainsize = 1
    cilk_for (int i = 0; i < 64; i++) {
      usleep(100);
      if (__cilkrts_get_worker_number() == __cilkrts_get_nworkers() - 1)
        all = true;
    }
  }
  checkQueue();
}

int main(int argc, char **argv) {
  limitTime();
  if (argc == 1)
    checkLargeLocals();
  else
    checkWithRoomFor(atol(argv[1]) * MiB);
}
