// Threads that help whoever asks. They start as they are needed.
#pragma once

#include "runtime/threads/Thread.h"

#include <atomic>
#include <chrono>
#include <mutex>
#include <vector>

namespace gfx {

/// Thread-safe, and a task may itself ask for help.
class ThreadPool {
public:
  /// Takes the thread's number in the pool, from 1, or 0 on the one that asked.
  using Task = std::function<void(unsigned)>;

  ThreadPool(unsigned MostThreads, size_t StackBytes);
  ~ThreadPool();

  size_t stackBytes() const { return StackBytes; }

  /// Calls Work on this thread, and up to Helpers times on threads that are
  /// idle before that call ends. Then waits for those. Work must be able to do
  /// without them, and may throw only on this thread.
  void run(unsigned Helpers, const Task &Work);

private:
  /// Asks for help with one task at a time. It lasts as long as the pool, so
  /// that idle threads need no lock to read it.
  struct alignas(64) Notice {
    std::atomic<bool> InUse = false;
    /// The helpers that are still wanted, if it is positive.
    std::atomic<int> Seats = 0;
    std::atomic<int> Finished = 0;
    const Task *Work = nullptr;
    std::atomic<Notice *> Next = nullptr;
  };

  Notice &claimNotice();
  static void close(Notice &Posted, int Seats);
  int openSeats() const;
  Notice *takeSeat();

  void recruit();
  void startThread();
  void serve(unsigned Number);
  void sleep();

  const unsigned MostThreads;
  const size_t StackBytes;
  Notice First;

  /// The threads that are awake and have no task.
  alignas(64) std::atomic<int> Searching = 0;
  alignas(64) std::atomic<int> Sleeping = 0;
  std::atomic<int> Alarms = 0;
  std::atomic<bool> Full = false;
  std::atomic<bool> Stopping = false;

  std::mutex Growing;
  std::vector<std::unique_ptr<Thread>> Threads;
  std::chrono::steady_clock::time_point NextAttempt;
};

} // namespace gfx
