// Keeps a driver's events for unfinished work, so that an Event can be a mere
// number, and works out which of them each new command must follow.
#pragma once

#include "runtime/device/Device.h"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>

namespace gfx {

/// Signal is the type that the driver's event handles point to.
template <typename Signal> class Streams {
public:
  using SignalPtr = std::shared_ptr<Signal>;
  using SignalList = std::vector<SignalPtr>;

  /// Block waits for a signal, and throws Error if its work has failed.
  explicit Streams(std::function<void(Signal *)> Block)
      : Block(std::move(Block)) {}

  /// Calls Enqueue, under the stream's lock, with the signals that its command
  /// must follow. It returns the signal of that command.
  template <typename Function> Event submit(Stream Where, Function Enqueue) {
    State &Own = state(Where);
    std::unique_lock Guard(Own.Lock);
    if (Own.Pending.size() >= MaxPending) {
      Event Halfway{Where, Own.Passed + MaxPending / 2};
      Guard.unlock();
      wait(Halfway);
      Guard.lock();
    }

    Command Next;
    if (!Own.Pending.empty())
      Next.After.push_back(Own.Pending.back().Done);
    watchForLoss([&] { Next.Done = Enqueue(Next.After); });
    Own.Pending.push_back(std::move(Next));
    return {Where, Own.Passed + Own.Pending.size()};
  }

  /// Null if the event is known to have passed.
  SignalPtr find(Event Point) {
    State &Own = state(Point.Where);
    std::lock_guard Guard(Own.Lock);
    if (Point.Serial <= Own.Passed)
      return nullptr;
    return Own.Pending.at(Point.Serial - Own.Passed - 1).Done;
  }

  void wait(Event Until) {
    SignalPtr Done = find(Until);
    if (!Done)
      return;
    watchForLoss([&] { Block(Done.get()); });

    State &Own = state(Until.Where);
    std::lock_guard Guard(Own.Lock);
    for (; Own.Passed < Until.Serial; ++Own.Passed)
      Own.Pending.pop_front();
  }

  void finish() {
    for (Stream Where : {Stream::Upload, Stream::Main, Stream::Download})
      wait(last(Where));
  }

  /// For destructors. Whoever next submits or waits learns of a failure.
  void drain() noexcept {
    try {
      finish();
    } catch (const Error &Failure) {
      lose(Failure.what());
      std::call_once(Retrying, [&] { waitOnceMore(); });
    }
  }

  void requireAlive() const {
    if (Lost)
      throw Error("the device has been lost: " + Reason, ErrorKind::DeviceLost);
  }

  /// Makes every later call fail, with the first reason that was given.
  void lose(const std::string &Why) {
    std::call_once(Losing, [&] { Reason = Why; });
    Lost = true;
  }

  static std::vector<Signal *> handles(const SignalList &Signals) {
    std::vector<Signal *> Handles;
    Handles.reserve(Signals.size());
    for (const SignalPtr &Each : Signals)
      Handles.push_back(Each.get());
    return Handles;
  }

private:
  /// Bounds the events that a program which never waits can pile up.
  static constexpr size_t MaxPending = 512;

  struct Command {
    SignalPtr Done;
    SignalList After; ///< Kept, since these must not be reused until Done.
  };

  struct State {
    std::mutex Lock;
    uint64_t Passed = 0;
    std::deque<Command> Pending;
  };

  State &state(Stream Where) { return States[static_cast<size_t>(Where)]; }

  Event last(Stream Where) {
    State &Own = state(Where);
    std::lock_guard Guard(Own.Lock);
    return {Where, Own.Passed + Own.Pending.size()};
  }

  /// A failed wait need not mean that the work has stopped, and the caller is
  /// about to free its memory.
  void waitOnceMore() {
    for (Stream Where : {Stream::Upload, Stream::Main, Stream::Download}) {
      try {
        if (SignalPtr Done = find(last(Where)))
          Block(Done.get());
      } catch (const Error &) {
        return;
      }
    }
  }

  /// A driver may report a loss only once, and then carry on with bad data.
  template <typename Function> void watchForLoss(Function Call) {
    requireAlive();
    try {
      Call();
    } catch (const Error &Failure) {
      if (Failure.deviceLost())
        lose(Failure.what());
      throw;
    }
  }

  std::function<void(Signal *)> Block;
  std::array<State, StreamCount> States;
  std::atomic<bool> Lost = false;
  std::once_flag Losing, Retrying;
  std::string Reason;
};

} // namespace gfx
