// The one in-order queue, and the thread that runs it.
//
// A library's constructors and destructors hold the loader's lock, so a loop in
// one can still hang. That happens if it has to wait for another thread that is
// starting a driver, a compiler or its first loop on the CPU, and on PoCL,
// which loads kernels on a thread of its own.
#pragma once

#include "runtime/data/Registry.h"
#include "runtime/launch/frame/QueuedCall.h"
#include "runtime/threads/Thread.h"

#include <cfenv>
#include <deque>
#include <functional>
#include <optional>

namespace gfx {

std::string describe(const std::exception_ptr &Failure);

/// A task is pending, then finished, then settled (the host has its results and
/// owns the memory again), then retired. Thread-safe.
class Queue {
public:
  struct Job {
    std::function<void(QueuedCall &)> Run;
    std::shared_ptr<void> Library; ///< Keeps the code loaded.
    /// A signalled region has one. It needs no retiring.
    std::optional<uint64_t> Tag;
  };

  explicit Queue(Registry &Ranges) : Ranges(Ranges) {}
  ~Queue();

  /// Returns the task's id. Unlocks Placed once the task has its place.
  ///
  /// A library's constructor or destructor runs the task itself, before this
  /// returns. It has the loader's lock, without which the queue's thread could
  /// start no driver and no compiler. So does any caller if that thread cannot
  /// start.
  uint64_t submit(Job Work, std::unique_lock<std::mutex> Placed = {});

  /// Implements _GFX_wait. Throws Refusal.
  void wait(uint64_t Id, int Milliseconds);
  /// Waits for the regions with this tag.
  void waitForTag(uint64_t Tag);
  /// Waits for what has been submitted, unless called from a task.
  void drain();
  /// Drains and settles, but retires nothing.
  void finish();
  bool isSettled() const { return Settled == Issued; }

  /// Lets go of the libraries of finished regions, which may unload them. The
  /// caller holds no lock, since their destructors may use the runtime.
  void releaseLibraries();

  void beforeFork();
  void afterForkInParent();
  void afterForkInChild();

private:
  struct Task {
    uint64_t Id;
    Job Work;
    std::fenv_t Rounding;
    QueuedCall Kernel;
    std::exception_ptr Failure;
    bool RunByCaller = false;
  };

  bool ensureServer(size_t Stack);
  void serve(size_t Stack);
  bool isFirstFree() const;
  void runOnCaller(uint64_t Id, std::unique_lock<std::mutex> &Lock);
  void runFirst(std::unique_lock<std::mutex> &Lock);
  void run(Task &Next);
  void record(Task &Done);
  void settle(uint64_t Id);
  void retire(uint64_t Id);

  Registry &Ranges;
  std::mutex Settling; ///< Held over copies. Taken before Mutex.
  std::mutex Mutex;
  std::condition_variable Submitted;
  std::condition_variable Progressed;
  /// Only the last serves. The others' stacks had become too small.
  std::vector<std::unique_ptr<Thread>> Servers;
  size_t ServerStack = 0; ///< 0 if there is none.
  bool Running = false;   ///< Some thread has begun the first pending task.
  bool Stopping = false;

  std::deque<Task> Pending;             ///< The first may be running.
  std::deque<Task> Unretired;           ///< Finished kernels.
  std::map<uint64_t, uint64_t> Signals; ///< Each tag's latest pending task.
  /// The queue's thread never unloads one: it would take the loader's lock, and
  /// finish the program's dlclose at a moment that the program cannot know.
  std::vector<std::shared_ptr<void>> Unneeded;
  std::atomic<bool> AnyUnneeded = false;

  // The latest id to have reached each stage.
  std::atomic<uint64_t> Issued = 0;
  uint64_t Finished = 0;
  std::atomic<uint64_t> Settled = 0;
  uint64_t Retired = 0;
};

} // namespace gfx
