// Threads that make code while the program runs on.
#pragma once

#include "runtime/code/Variants.h"
#include "runtime/threads/Thread.h"

#include <condition_variable>

namespace gfx {

/// One variant that is to be made. Whichever thread comes first does that.
class Commission {
public:
  explicit Commission(std::function<void(Variant &)> Make)
      : Make(std::move(Make)) {}

  bool isStarted() const { return Started; }
  bool isReady() const { return Ready; }
  /// An Error becomes the variant's Failure.
  const Variant &await();

private:
  std::function<void(Variant &)> Make;
  std::mutex Making;
  std::atomic<bool> Started = false, Ready = false;
  Variant Code;
};

/// Thread-safe. Without a thread, an order waits until it is awaited.
class Workshop {
public:
  enum class Need {
    Possible, ///< It is dropped at exit.
    Certain   ///< It goes first, and exit finishes it for the next run's sake.
  };

  Workshop() = default;
  Workshop(const Workshop &) = delete;
  Workshop &operator=(const Workshop &) = delete;
  ~Workshop();

  /// Threads are started as orders call for them, up to this many.
  void allowThreads(unsigned Count) { MostThreads = Count; }
  bool hasThreads() const { return MostThreads != 0; }

  void place(const std::shared_ptr<Commission> &New, Need How);
  /// For exit.
  void finish();

private:
  void serve();

  std::atomic<unsigned> MostThreads = 0;
  std::mutex Mutex;
  std::condition_variable Placed;
  std::deque<std::shared_ptr<Commission>> Waiting;
  std::vector<std::shared_ptr<Commission>> Owed;
  std::vector<std::unique_ptr<Thread>> Threads;
  size_t Idle = 0;
  bool Closing = false;
};

} // namespace gfx
