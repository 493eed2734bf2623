// The one kernel of the tests of processes, in the ways that it can be started.
#include "../require.h"
#include <cilk/cilk.h>
#include <gfx/gfx_rt.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Length = 1000 };

struct Numbers {
  alignas(64) int values[Length] = {};

  bool areAll(int wanted) const {
    for (int value : values)
      if (value != wanted)
        return false;
    return true;
  }
};

static void add(int *to, int amount) {
#pragma offload target(gfx)
  cilk_for (int i = 0; i < Length; i++)
    to[i] += amount;
}

static void addLater(int *to, int amount) {
#pragma offload target(gfx) signal(to)
  cilk_for (int i = 0; i < Length; i++)
    to[i] += amount;
}

static void waitFor(int *to) {
#pragma offload_wait target(gfx) wait(to)
}

// The data stays on the device from one loop to the next.
static void addOften(int *to, int times) {
  for (int time = 0; time < times; time++)
    add(to, 1);
}

static void checkLoops() {
  Numbers own;
  add(own.values, 5);
  addOften(own.values, 3);
  REQUIRE(own.areAll(8));
}

static void checkQueue() {
  Numbers own;
  addLater(own.values, 7);
  waitFor(own.values);
  REQUIRE(own.areAll(7));
}

// Turns a hang into a failure.
static void limitTime() { alarm(200); }

template <typename Fn> static void inChild(Fn work) {
  pid_t child = fork();
  if (child == 0) {
    limitTime();
    work();
    _exit(0);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}
