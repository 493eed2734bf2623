// The queue from C++, its errors, and its life cycle. No device matters here.
// E2E: cpu
//
// DEFINE: %{library} = %gfxcc -O1 -fPIC %S/../Inputs/queue_library.c
// RUN: %{library} -DVALUE=1 -DENTRY=from_file -c -o %t.o
// RUN: %{library} -DVALUE=2 -DENTRY=from_library -shared -o %t.so
// RUN: %gfxcxx -O1 -w %s %t.o -o %t
// RUN: env -u GFX_LOG_OFFLOAD %t %t.so 2>&1 | FileCheck %s
#include "../Inputs/require.h"
#include <cilk/cilk.h>
#include <dlfcn.h>
#include <gfx_rt.h>
#include <pthread.h>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

#define KERNEL __attribute__((target(gfx_kernel)))

extern "C" GfxTaskId from_file(int *);

template <typename T> KERNEL void fill(T *to, T value, int n) {
  cilk_for (int i = 0; i < n; i++)
    to[i] = value;
}
template void fill(int *, int, int);
template void fill(float *, float, int);

KERNEL void add(int &total, const long &step) {
  cilk_for (int i = 0; i < 4; i++)
    total += step;
}
KERNEL void either(int n) {
  cilk_for (int i = 0; i < n; i++) {
  }
}
KERNEL void either(float n) {
  cilk_for (int i = 0; i < (int)n; i++) {
  }
}
KERNEL void receive(int pipe) {
  char byte;
  REQUIRE(read(pipe, &byte, 1) == 1);
  cilk_for (int i = 0; i < 1; i++)
    REQUIRE(_GFX_wait() == GFX_CALLED_FROM_KERNEL);
}
KERNEL void fail() {
  cilk_for (int i = 0; i < 4; i++)
    if (i == 2)
      throw std::runtime_error("no luck");
}
KERNEL void farewell() {
  cilk_for (int i = 0; i < 1; i++)
    puts("last task");
}

static int ints[8];
static float floats[8];

static void arguments() {
  int local = 0;
  REFUSED(_GFX_enqueue("missing"), GFX_KERNEL_NOT_FOUND);
  REFUSED(_GFX_offload(arguments), GFX_KERNEL_NOT_FOUND);
  REFUSED(_GFX_enqueue("fill", ints, 1), GFX_WRONG_ARGUMENT_COUNT);
  REFUSED(_GFX_enqueue("fill", 5, 1, 8), GFX_WRONG_ARGUMENT_TYPE);
  REFUSED(_GFX_enqueue("fill", ints, ints, 8), GFX_WRONG_ARGUMENT_TYPE);
  REFUSED(_GFX_enqueue("fill", &local, 1, 1), GFX_NOT_SHARED);
  REFUSED(_GFX_enqueue("add", local, 1), GFX_NOT_SHARED);
  REFUSED(_GFX_enqueue("add", floats[0], 1), GFX_WRONG_ARGUMENT_TYPE);
  REFUSED(_GFX_enqueue("either", 1.0), GFX_KERNEL_AMBIGUOUS);

  REQUIRE(_GFX_enqueue("either", 1) && _GFX_enqueue("fill", nullptr, 1, 0));
  REQUIRE(_GFX_enqueue("fill", floats, 3, 8));
  REQUIRE(_GFX_offload(fill, &ints[0], 4, 8));
  REQUIRE(_GFX_offload(fill<int>, ints, 5.5, 1));
  REQUIRE(_GFX_enqueue("add", ints[1], 2) && _GFX_offload(add, ints[1], 1));
  REQUIRE(_GFX_wait() == GFX_SUCCESS);
  REQUIRE(floats[7] == 3 && ints[0] == 5 && ints[1] == 16 && ints[7] == 4);
  REQUIRE(_GFX_get_last_error() == GFX_KERNEL_AMBIGUOUS);
}

static void waits() {
  int ends[2];
  REQUIRE(pipe(ends) == 0);
  GfxTaskId first = _GFX_offload(receive, ends[0]);
  GfxTaskId second = _GFX_offload(fill<float>, floats, 9, 8);
  REQUIRE(_GFX_wait(second, 0) == GFX_TIMEOUT);
  REQUIRE(_GFX_wait(second + 1) == GFX_TASKID_NOT_FOUND);
  REQUIRE(write(ends[1], "x", 1) == 1);
  REQUIRE(_GFX_share(floats, 4) == GFX_ALREADY_SHARED);
  REQUIRE(_GFX_unshare(floats) == GFX_SUCCESS && floats[7] == 9);
  REQUIRE(_GFX_unshare(floats) == GFX_NOT_SHARED);
  REQUIRE(_GFX_wait(second) == GFX_SUCCESS);
  REQUIRE(_GFX_wait(first) == GFX_TASKID_NOT_FOUND);

  // CHECK: failed: no luck
  _GFX_offload(fail);
  _GFX_offload(fill<int>, ints, 0, 8);
  REQUIRE(_GFX_wait() == GFX_KERNEL_FAILED && ints[7] == 0);
  REQUIRE(_GFX_wait() == GFX_SUCCESS);
}

static void *addMany(void *total) {
  for (int k = 0; k < 200; k++) {
    int status = _GFX_wait(_GFX_offload(add, *(int *)total, 1));
    REQUIRE(status == GFX_SUCCESS || status == GFX_TASKID_NOT_FOUND);
    REQUIRE(*(int *)total == 4 * (k + 1));
  }
  return nullptr;
}

static void threadsAndFork() {
  pthread_t threads[8];
  for (int t = 0; t < 8; t++)
    pthread_create(&threads[t], nullptr, addMany, &ints[t]);
  for (pthread_t thread : threads)
    pthread_join(thread, nullptr);

  _GFX_offload(add, ints[0], 1);
  if (fork() == 0) {
    _GFX_wait(_GFX_offload(add, ints[0], 1));
    exit(ints[0] != 808);
  }
  int status;
  REQUIRE(wait(&status) > 0 && status == 0);
  REQUIRE(_GFX_wait() == GFX_SUCCESS && ints[0] == 804);
}

static void libraries(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  auto from_library = (GfxTaskId(*)(int *))dlsym(library, "from_library");
  REFUSED(_GFX_enqueue("mark", ints), GFX_KERNEL_AMBIGUOUS);
  REQUIRE(from_file(ints) && from_library(ints + 1));
  dlclose(library);
  REQUIRE(_GFX_wait() == GFX_SUCCESS && ints[0] == 1 && ints[1] == 2);
  REQUIRE(_GFX_wait(_GFX_enqueue("mark", ints + 1)) == 0 && ints[1] == 1);
}

static void queries() {
  REQUIRE(_GFX_get_number_of_devices() == 0);
  REQUIRE(_GFX_get_device_hardware_thread_count() >= 1);
  REQUIRE(_GFX_set_thread_space_config(8, 8, -1, -1) == GFX_SUCCESS);
  REQUIRE(_GFX_set_thread_space_config(0, 8, 1, 1) == GFX_INVALID_VALUE);
  REQUIRE(_GFX_share(nullptr, 4) == GFX_INVALID_VALUE);
  REFUSED(_GFX_svm_alloc(-1), GFX_OUT_OF_MEMORY);
  _GFX_svm_free(ints);
  REQUIRE(_GFX_get_last_error() == GFX_NOT_SHARED);
}

int main(int, char **argv) {
  _GFX_share(ints, sizeof ints);
  _GFX_share(floats, sizeof floats);
  arguments();
  waits();
  threadsAndFork();
  libraries(argv[1]);
  queries();
  // CHECK: last task
  _GFX_offload(farewell);
}
