// Gathers short launches, and records a sequence once the calls that a replay
// would have saved have cost more than the recording will.
#include "runtime/device/Backlog.h"

#include "gfx/abi.h"
#include "runtime/support/Span.h"

#include <cstring>
#include <utility>

namespace gfx {
namespace {

/// Enough to dwarf the cost of a replay, and few enough not to leave the device
/// idle for long.
constexpr size_t MostUnsent = 32;
constexpr size_t LeastReplayed = 3;
/// A recording costs as much as so many launches, and so many more for each of
/// its own.
constexpr size_t RecordingCost = 64, CostPerLaunch = 4;
constexpr size_t MostSequences = 256;
constexpr size_t MostNamed = 8;
constexpr size_t CopyRoom = 8 * Backlog::MostCopied;

} // namespace

void Backlog::markBusy() {
  if (!Busy && !Busy.exchange(true))
    ++BusyCount;
}

void Backlog::note(const Terms &Given) {
  markBusy();
  Unannounced.store(Unannounced + Given.Unannounced, std::memory_order_relaxed);
  ++RunningCount;
  if (Running.size() <= MostNamed &&
      std::ranges::find(Running, Given.Where) == Running.end())
    Running.push_back(Given.Where);
}

uint64_t Backlog::add(const Command &Launch, const Terms &Given) {
  std::lock_guard Lock(Mutex);
  if (!Given.MayLinger || UnsentCount == MostUnsent)
    sendUnsent();
  if (Given.MayLinger) {
    Unsent.resize(MostUnsent);
    UnsentWork.resize(MostUnsent);
    UnsentWork[UnsentCount] = Given.Work;
    Unsent[UnsentCount++] = Launch;
    HasUnsent.store(true, std::memory_order_release);
  } else {
    Last = Window.launch(Driver, Launch, Given.Work);
  }
  note(Given);
  return ++Tickets;
}

bool Backlog::replace(uint64_t Ticket, const Command &Launch,
                      const Terms &Given) {
  std::lock_guard Lock(Mutex);
  if (Ticket != Tickets || UnsentCount == 0)
    return false;
  Unsent[UnsentCount - 1] = Launch;
  UnsentWork[UnsentCount - 1] += Given.Work;
  note(Given);
  if (!Given.MayLinger)
    sendUnsent();
  return true;
}

Recording *Backlog::findRecording(std::span<const Command> Launches) {
  if (!Driver.info().Replays || Launches.size() < LeastReplayed)
    return nullptr;
  std::vector<const Kernel *> Key;
  Key.reserve(Launches.size());
  for (const Command &Each : Launches)
    Key.push_back(Each.Code);
  if (Sequences.size() == MostSequences)
    std::erase_if(Sequences,
                  [](const auto &Entry) { return !Entry.second.Recorded; });
  if (Sequences.size() == MostSequences && !Sequences.contains(Key))
    return nullptr;
  Sequence &Seen = Sequences[std::move(Key)];
  Seen.Launches += Launches.size() - 1;
  if (!Seen.Recorded &&
      Seen.Launches >= RecordingCost + CostPerLaunch * Launches.size()) {
    Seen.Launches = 0;
    Seen.Recorded = Driver.record(Launches);
  }
  return Seen.Recorded.get();
}

void Backlog::sendUnsent() {
  if (UnsentCount == 0)
    return;
  const std::span Launches(Unsent.data(), std::exchange(UnsentCount, 0));
  try {
    Driver.batch([&] {
      if (Recording *Recorded = findRecording(Launches))
        Last = Recorded->replay(Launches);
      else
        for (size_t I = 0; I < Launches.size(); ++I)
          Last = Window.launch(Driver, Launches[I], UnsentWork[I]);
    });
  } catch (const Error &Problem) {
    throw Error(Problem.what(), ErrorKind::DeviceLost);
  }
  HasUnsent = false;
}

Event Backlog::flushAndGetLast() {
  std::lock_guard Lock(Mutex);
  if (UnsentCount == 0 && HasUnsent)
    throw Error("an earlier launch has failed", ErrorKind::DeviceLost);
  sendUnsent();
  return Last;
}

Event Backlog::upload(const Buffer &To, size_t Offset, const void *From,
                      size_t Size) {
  std::lock_guard Lock(Mutex);
  sendUnsent();
  Copies.resize(CopyRoom);
  if (CopiesUsed + GFX_MAX_ALIGNMENT + Size > CopyRoom) {
    Driver.wait(LastCopy);
    CopiesUsed = 0;
  }
  CopiesUsed +=
      (addressOf(From) - addressOf(&Copies[CopiesUsed])) % GFX_MAX_ALIGNMENT;
  void *Copy = std::memcpy(&Copies[CopiesUsed], From, Size);
  CopiesUsed += Size;
  Last = LastCopy = Driver.upload(To, Offset, Copy, Size);
  markBusy();
  ++Tickets;
  return Last;
}

void Backlog::notePassed(Event Until) {
  if (!Busy || Until.Where != Stream::Main)
    return;
  std::lock_guard Lock(Mutex);
  if (HasUnsent || Until.Serial < Last.Serial)
    return;
  Alone = std::exchange(RunningCount, 0) == 1 ? Running.front() : nullptr;
  Running.clear();
  ++Tickets;
  Unannounced = 0;
  if (Busy.exchange(false))
    --BusyCount;
}

std::string Backlog::describeRunning() {
  // This follows a failure, perhaps in a child whose parent had the lock.
  std::unique_lock Lock(Mutex, std::try_to_lock);
  if (!Lock || Running.empty())
    return "";
  std::string Text =
      Running.size() == 1 ? " (in the loop at " : " (in one of the loops at ";
  for (size_t I = 0; I < Running.size(); ++I)
    Text += (I ? ", " : "") + (I < MostNamed ? *Running[I] : "and more");
  return Text + (Running.size() == 1 ? ")" : "; GFX_RUN_AHEAD=0 tells which)");
}

} // namespace gfx
