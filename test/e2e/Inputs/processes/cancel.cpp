// Cancels threads at each stage of a launch, and then goes on using the runtime.
#include "each_thread.h"
#include <initializer_list>

static pthread_t start(void (*work)()) {
  pthread_t thread;
  auto run = [](void *work) {
    reinterpret_cast<void (*)()>(work)();
    return (void *)nullptr;
  };
  REQUIRE(pthread_create(&thread, nullptr, run, (void *)work) == 0);
  return thread;
}

static void requireCancelled(pthread_t thread) {
  void *result = nullptr;
  REQUIRE(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

static std::atomic<bool> launching;

// A task that lasts long enough to be waited for, and may then cancel a thread.
__declspec(target(gfx_kernel)) void nap(int microseconds, pthread_t thread) {
  int squares[8];
  cilk_for (int i = 0; i < 8; i++)
    squares[i] = i * i;
  REQUIRE(squares[7] == 49);
  while (thread && !launching)
    std::this_thread::yield();
  usleep(microseconds);
  if (thread)
    pthread_cancel(thread);
}

static bool finished;

// The request is there while the driver starts and the kernels are compiled.
static void launchWhilePending() {
  pthread_cancel(pthread_self());
  REQUIRE(*_GFX_get_device_name());
  checkLoops();
  checkQueue();
  REQUIRE(_GFX_wait(_GFX_offload(nap, 1000, 0)) == GFX_SUCCESS);
  finished = true;
  pthread_testcancel();
}

static void launchForEver() {
  for (;; pthread_testcancel()) {
    checkLoops();
    checkQueue();
  }
}

static std::atomic<int> inBody;

// The only cancellation point is in the body.
static void blockInBody() {
  struct Check {
    ~Check() { REQUIRE(inBody == 0); }
  } othersHaveLeft;
  onEachThread([](int number) {
    if (number == 0)
      pause();
    ++inBody;
    usleep(5000);
    --inBody;
  });
}

static void keepOwnState() {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
  pthread_cancel(pthread_self());
  checkLoops();
  onEachThread([](int) { pthread_testcancel(); });
  pthread_testcancel();
  finished = true;
  pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, nullptr);
  pthread_testcancel();
}

// The request comes while the first of these launches waits for the queue.
static void launchAsynchronously() {
  static Numbers own;
  _GFX_offload(nap, 100000, pthread_self());
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, nullptr);
  launching = true;
  addOften(own.values, 1 << 30);
}

int main() {
  limitTime();
  for (void (*work)() : {launchWhilePending, keepOwnState}) {
    finished = false;
    requireCancelled(start(work));
    REQUIRE(finished);
  }
  requireCancelled(start(launchAsynchronously));
  for (int delay = 0; delay < 5; delay++)
    for (void (*work)() : {launchForEver, blockInBody}) {
      pthread_t thread = start(work);
      usleep(delay * 1500);
      pthread_cancel(thread);
      requireCancelled(thread);
    }
  fputs("The program goes on.\n", stderr);
  checkLoops();
  checkQueue();
  onEachThread([](int) {});
}
