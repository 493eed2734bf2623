// The work that a device has been given and that the host has not waited for.
// Short launches may linger here unsent, so that a sequence of them that
// repeats can be replayed with one call.
#pragma once

#include "runtime/device/Device.h"
#include "runtime/device/WorkWindow.h"

#include <atomic>
#include <map>
#include <mutex>

namespace gfx {

/// Thread-safe. A launch that fails after it has lingered loses the device,
/// since its results have been counted on.
class Backlog {
public:
  /// The most bytes for Backlog::upload.
  static constexpr size_t MostCopied = 65536;

  struct Terms {
    /// Its loop, for messages. The text must last.
    const std::string *Where;
    uint64_t Work;
    /// Microseconds that count towards unannounced().
    double Unannounced;
    bool MayLinger;
  };

  Backlog(Device &Driver, WorkWindow &Window)
      : Driver(Driver), Window(Window) {}
  Backlog(const Backlog &) = delete;
  Backlog &operator=(const Backlog &) = delete;
  ~Backlog() { BusyCount -= Busy; }

  /// Returns a ticket for replace.
  uint64_t add(const Command &Launch, const Terms &Given);
  /// Whether no launch, small upload or wait has followed that one.
  bool isLast(uint64_t Ticket) const { return Ticket == Tickets; }
  /// Puts a launch in the place of another, if that is the last and unsent.
  bool replace(uint64_t Ticket, const Command &Launch, const Terms &Given);
  /// An upload that has done with the host's bytes when it returns.
  Event upload(const Buffer &To, size_t Offset, const void *From, size_t Size);

  /// Sends what has lingered.
  void flush() {
    if (HasUnsent)
      flushAndGetLast();
  }
  /// The same. All the work is done when the event has passed.
  Event flushAndGetLast();
  /// The host has waited for this.
  void notePassed(Event Until);

  bool isBusy() const { return Busy; }
  /// Whether this loop's launch would begin the backlog, and was all of the
  /// last. If that one lingered, it only kept the device idle.
  bool isLikelyAlone(const std::string *Where) const {
    return !Busy && Where == Alone;
  }
  static bool isAnyBusy() { return BusyCount != 0; }
  /// The time that the launches may take for which no compiler has promised a
  /// wait.
  double unannounced() const { return Unannounced; }
  /// Names the loops that may be running, after a space; or is empty.
  std::string describeRunning();

private:
  struct Sequence {
    size_t Launches = 0; ///< That it would have saved so far.
    std::unique_ptr<Recording> Recorded;
  };

  void note(const Terms &Given);
  void markBusy();
  void sendUnsent();
  Recording *findRecording(std::span<const Command> Launches);

  static inline std::atomic<unsigned> BusyCount = 0;

  Device &Driver;
  WorkWindow &Window;
  std::mutex Mutex;
  std::atomic<bool> Busy = false, HasUnsent = false;
  std::atomic<double> Unannounced = 0;
  Event Last;
  std::atomic<uint64_t> Tickets = 0;
  /// The first UnsentCount are in use. The rest keep their memory.
  std::vector<Command> Unsent;
  std::vector<uint64_t> UnsentWork;
  size_t UnsentCount = 0;
  std::vector<const std::string *> Running;
  size_t RunningCount = 0;
  std::atomic<const std::string *> Alone = nullptr;
  std::map<std::vector<const Kernel *>, Sequence> Sequences;

  std::vector<std::byte> Copies;
  size_t CopiesUsed = 0;
  Event LastCopy;
};

} // namespace gfx
