// Loads two libraries in turn and together. It does not link the runtime.
#include "../require.h"
#include <dlfcn.h>
#include <unistd.h>

static void call(void *library, int amount, int earlier_calls) {
  _Alignas(64) int values[1000] = {0};
  REQUIRE(library);
  int (*entry)(int *) = (int (*)(int *))dlsym(library, "entry");
  REQUIRE(entry(values) == earlier_calls);
  for (int i = 0; i < 1000; i++)
    REQUIRE(values[i] == amount + 2);
}

int main(int argc, char **argv) {
  alarm(200);
  // Each takes the addresses that the other has left.
  for (int round = 0; round < 6; round++) {
    const char *path = argv[1 + round % 2];
    void *library = dlopen(path, RTLD_NOW);
    call(library, 10 + round % 2 * 10, 0);
    REQUIRE(dlclose(library) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD));
  }
  void *first = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  void *second = dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL);
  call(first, 10, 0);
  call(second, 20, 0);
  dlclose(first);
  call(second, 20, 1);
  dlclose(second);
}
