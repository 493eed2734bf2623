// Threads, nested loops and fork.
#include "add.h"
#include <atomic>
#include <cilk/cilk_api.h>
#include <thread>
#include <vector>

// Uses every worker, since the cost of a call is unknown.
static void checkWorkers() {
  std::atomic<int> total = 0;
  void (*volatile count)(std::atomic<int> &) = [](auto &sum) { ++sum; };
#pragma cilk grainsize = 1
  cilk_for (int i = 0; i < 16; i++)
    count(total);
  REQUIRE(total == 16);
}

static void checkAll() {
  checkLoops();
  checkQueue();
  checkWorkers();
}

// They race to start the runtime and to compile, and share pages.
static void manyThreads() {
  std::vector<Numbers> rows(12);
  std::vector<std::thread> threads;
  for (Numbers &row : rows)
    threads.emplace_back([&row] {
      for (int round = 0; round < 4; round++) {
        addOften(row.values, 2);
        addLater(row.values, 3);
        checkAll();
      }
    });
  for (std::thread &thread : threads)
    thread.join();
  for (Numbers &row : rows)
    REQUIRE(row.areAll(20));
}

static void nestedLoops() {
  static Numbers grid[3][4];
#pragma cilk grainsize = 1
  cilk_for (int y = 0; y < 3; y++) {
    checkWorkers();
#pragma cilk grainsize = 1
    cilk_for (int x = 0; x < 4; x++)
      add(grid[y][x].values, 4 * y + x);
  }
  for (int k = 0; k < 12; k++)
    REQUIRE(grid[k / 4][k % 4].areAll(k));
}

static void addOnWorkers(int *to) {
#pragma offload target(gfx) if (0) signal(to)
#pragma cilk grainsize = 1
  cilk_for (int i = 0; i < Length; i++)
    to[i]++;
  waitFor(to);
}

// Each worker waits for another thread, which needs workers itself.
static void everyWorkerWaits() {
  const int workers = __cilkrts_get_nworkers();
  std::atomic<int> arrived = 0;
#pragma cilk grainsize = 1
  cilk_for (int i = 0; i < workers; i++) {
    for (++arrived; arrived < workers;)
      std::this_thread::yield();
    Numbers own;
    addOnWorkers(own.values);
    REQUIRE(own.areAll(1));
    std::thread(checkWorkers).join();
  }
}

// The children meet the other threads at every stage, from the first launch on.
static void forkDuringLoops() {
  std::atomic<int> rounds = 0;
  std::atomic<bool> done = false;
  auto work = [&](void (*check)()) {
    for (; !done; ++rounds)
      check();
  };
  auto holdData = [] {
    Numbers own;
    addOften(own.values, 100);
    REQUIRE(own.areAll(100));
  };
  std::thread first(work, +holdData), second(work, checkWorkers);
  for (int forks = 0; forks < 10 || rounds < 10; forks++)
    inChild([] {
      REQUIRE(*_GFX_get_device_name());
      checkAll();
    });
  done = true;
  first.join();
  second.join();
}

int main(int argc, char **) {
  limitTime();
  if (argc == 1) {
    inChild(checkAll); // It may use the device, since no driver has started.
    manyThreads();
    nestedLoops();
    everyWorkerWaits();
    return 0;
  }
  forkDuringLoops();
  Numbers queued;
  addLater(queued.values, 3);
  inChild([&] {
    REQUIRE(queued.areAll(3));
    inChild(checkAll);
  });
  forkDuringLoops();
  fputs("The parent goes on.\n", stderr);
  checkAll();
}
