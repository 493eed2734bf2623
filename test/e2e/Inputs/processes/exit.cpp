// Loops before main and during exit, in the way that MODE names.
#include "add.h"
#include <atomic>
#include <string_view>
#include <thread>

static std::string_view mode = getenv("MODE");
static Numbers queued;

static void check(const char *when) {
  fprintf(stderr, "%s\n", when);
  checkLoops();
  checkQueue();
}

// Made before any driver starts, so it is destroyed after a driver's objects.
static struct Early {
  ~Early() {
    if (mode == "queued" || mode == "elsewhere") {
      REQUIRE(queued.areAll(50));
      fputs("all work is done\n", stderr);
    }
    if (mode == "late")
      REQUIRE(queued.areAll(1));
    if (mode == "late" || mode == "only-late" || mode == "new-code")
      check("early static");
  }
} early;

static struct Late {
  Late() {
    if (mode == "late")
      check("before main");
  }
} late;

__attribute__((destructor)) static void last() {
  if (mode == "late")
    check("last");
}

static void queueMany() {
  for (int k = 0; k < 50; k++)
    addLater(queued.values, 1);
}

static void loopForEver() {
  static std::atomic<int> started = 0;
  for (void (*work)() : {checkLoops, checkLoops, checkQueue})
    std::thread([work] {
      for (++started;;)
        work();
    }).detach();
  while (started < 3)
    std::this_thread::yield();
}

int main() {
  limitTime();
  struct PerThread {
    ~PerThread() { check("thread_local"); }
  };
  if (mode == "late") {
    std::thread([] { thread_local PerThread object; }).join();
    thread_local PerThread object;
    atexit([] {
      check("atexit");
      addLater(queued.values, 1);
    });
  } else if (mode == "new-code") {
    checkLoops();
  } else if (mode == "queued") {
    queueMany();
  } else if (mode == "elsewhere") {
    std::thread([] {
      queueMany();
      exit(0);
    }).join();
  } else if (mode == "detached-cold") {
    _GFX_get_device_name();
    loopForEver();
    usleep(20000);
  } else if (mode == "detached") {
    loopForEver();
    for (int round = 0; round < 5; round++)
      checkQueue();
  }
}
