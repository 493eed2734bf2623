// The numbered parts of one piece of work, which threads take in turn.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <set>
#include <vector>

namespace gfx {

/// A part may make a job of its own, and may call exit. Then, as in a serial
/// run, the earlier parts finish before the exit handlers start, and the
/// earliest call is the one that goes on.
class Job {
public:
  using Part = std::function<void(size_t)>;

  Job(size_t Parts, unsigned Threads, const Part &Run);

  /// The threads that it can keep busy.
  size_t width() const { return Shares.size(); }
  /// Runs parts until none is left to take. The thread that made the job must
  /// call this, as number 0. If a part throws, no more are begun.
  void work(unsigned Number);

  /// Prepares this thread for a part that calls exit. work() does so too.
  static void watchForExit();
  /// Prepares for this many parts that call quick_exit at once.
  static void watchForQuickExit(unsigned Threads);
  /// In a child process, where exit has no other threads to wait for.
  static void afterFork() { Here = nullptr; }

private:
  /// The parts that one thread starts on. It gets the same ones in every
  /// launch, so it finds their data in its cache. Then it helps the others.
  struct alignas(64) Share {
    std::atomic<size_t> Next;
    size_t End;
    /// The threads that started here, and are still in the job.
    std::atomic<unsigned> Present;

    /// End or more if none is left. Finding that out writes nothing.
    size_t take() { return Next < End ? Next++ : End; }
  };

  /// What a thread is running.
  struct Place {
    Job &In;
    size_t Index;
  };

  static void holdExit();
  static bool awaitTurnToExit(const Place &Mine);
  static void haltOnFault(int Signal);
  bool isAtRest() const;

  static thread_local const Place *Here;

  const Part &Run;
  const Place *const Outer = Here;
  std::vector<Share> Shares;
  /// No part from this one on is begun.
  std::atomic<size_t> Limit = SIZE_MAX;

  // A lock that all jobs share guards these.
  /// The parts that have called exit, themselves or through an inner job.
  std::set<size_t> Exited;
  /// Of an outermost job: those of its nest that have such parts.
  std::set<const Job *> Ending;
  /// Of an outermost job: one call of exit has gone on.
  bool Decided = false;
};

} // namespace gfx
