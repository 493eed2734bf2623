// Keeps a thread's data on the device, and exports the calls that the residency
// pass puts between launches.
#pragma GCC visibility push(default)
#include "gfx/abi.h"
#pragma GCC visibility pop

#include "runtime/launch/gpu/Hold.h"

#include "runtime/api/Process.h"
#include "runtime/launch/gpu/Pieces.h"
#include "runtime/queue/Signals.h"
#include "runtime/support/Override.h"

namespace gfx {
namespace {

/// Each span takes a block of its own, which the pool cannot lend out again.
constexpr size_t MostAdditions = 4096;
/// Enough for a grid to gain its six faces one by one.
constexpr uint64_t CreditPerByte = 8;

/// Exists from a held launch until the next release.
thread_local Hold *Current = nullptr;

template <typename Fn> void withCurrent(Fn Action) {
  if (!Current || Current->empty())
    return;
  KeepErrno Guard;
  try {
    Action(*Current);
  } catch (const Error &Problem) {
    stop(Current->where(), Problem.what());
  }
}

} // namespace

/// A run that grows moves to a new block. If each launch added a little, as
/// when it fills the next row of a table, that would take quadratic time.
void Hold::limitGrowth(const Frame &Launch) {
  for (const Footprint &Reached : Launch.Footprints) {
    const Span Bytes = Reached.touched();
    Credit += CreditPerByte * sizeOf(Bytes);
    if (isEmpty(Kept.firstGapIn(Bytes)))
      continue;
    auto First = std::ranges::upper_bound(Kept, Bytes.Begin, {}, &Span::End);
    auto Last = std::ranges::lower_bound(Kept, Bytes.End, {}, &Span::Begin);
    if (First == Last)
      continue;
    const Span Moving = {First->Begin, std::prev(Last)->End};
    if (sizeOf(Moving) > Credit)
      access(Moving, GFX_ACCESS_END);
    else
      Credit -= sizeOf(Moving);
  }
}

/// Whether a launch's data can join what is held, without running in pieces.
bool Hold::hasRoom(const Frame &Launch, const Gpu &Where) const {
  SpanSet Needed;
  for (const Footprint &Reached : Launch.Footprints)
    Needed.add(Reached.touched());
  uint64_t Total = KeptBytes;
  for (Span Run : Needed) {
    if (!canAllocate(Where, sizeOf(Run)))
      return false;
    Kept.forEachGapIn(Run, [&](Span Gap) { Total += sizeOf(Gap); });
  }
  return Total <= deviceRoom(Settings, Where);
}

bool Hold::admit(const Frame &Launch, Gpu &Where, Loop &State) {
  bool Fits = !Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES) &&
              !Launch.hasLooseSpan() && hasRoom(Launch, Where);
  if (!Fits || Owner != &Where || Additions > MostAdditions)
    release();
  else
    limitGrowth(Launch);
  Owner = &Where;
  Latest = &State;
  return Fits;
}

void Hold::keep(const Frame &Launch, std::span<const Use> Uses) {
  for (size_t I = 0; I < Uses.size(); ++I) {
    bool Stays = false;
    for (Span Bytes : {Launch.Footprints[I].Read, Launch.Footprints[I].Written})
      Stays |= !isEmpty(Bytes) && Ranges.keep(*Uses[I].Home, Bytes);
    if (!Stays)
      continue;
    if (!InDriver)
      InDriver.emplace();
    Kept.forEachGapIn(Uses[I].Bytes, [&](Span Gap) {
      KeptBytes += sizeOf(Gap);
      ++Additions;
    });
    Kept.add(Uses[I].Bytes);
  }
}

bool Hold::runAhead(const Frame &Launch, std::span<const Use> Uses,
                    Event Done) {
  auto IsHosts = [&](const Use &Wanted) {
    return Wanted.Home && (Wanted.Home->Copy.isPinned() ||
                           !Ranges.isUnclaimed(Wanted.Home->Copy.extent()));
  };
  // An upload may still be reading the host's memory.
  if (empty() || Launch.Spent.Timed || Launch.Spent.BytesUp != 0 ||
      Launch.reducesOrLogs() || std::ranges::any_of(Uses, IsHosts))
    return false;
  for (const Use &Wanted : Uses)
    if (Wanted.Home)
      Wanted.Home->Copy.setBusyUntil(Done);
  Running = Done;
  return true;
}

void Hold::wait() {
  if (std::optional<Event> Last = std::exchange(Running, std::nullopt))
    Owner->wait(*Last);
}

void Hold::forget(Span Bytes, Costs &Spent) {
  Ranges.drop(Bytes, Spent);
  Kept.remove(Bytes);
  KeptBytes -= sizeOf(Bytes);
  if (empty()) {
    Additions = 0;
    InDriver.reset();
  }
}

void Hold::access(Span Bytes, uint32_t Kind) {
  for (Span Run = Kept.firstIn(Bytes); !isEmpty(Run);
       Run = Kept.firstIn({Run.End, Bytes.End})) {
    Costs Spent = {.Timed = Settings.ShowTime || isTracing()};
    const TraceSubject Subject = {Latest->where(), Owner};
    Override InTrace(CurrentSubject, &Subject);
    wait();
    if (Kind == GFX_ACCESS_END)
      forget(Run, Spent);
    else
      Ranges.download(Run, Spent);
    if (Kind == GFX_ACCESS_WRITE)
      Ranges.invalidate(Run);
    charge(Spent);
  }
}

void Hold::release() { access(AllMemory, GFX_ACCESS_END); }

std::string Hold::where() const { return Latest->where(); }

void Hold::charge(const Costs &Spent) const {
  if (Spent.BytesDown == 0)
    return;
  if (Settings.ShowTime)
    Latest->record(Owner->label(), Spent);
  if (Settings.Log)
    sayTransfer(where(), Owner->label(), Spent);
}

} // namespace gfx

using namespace gfx;

void __gfx_launch_held(const GfxRegion *Region, const GfxClause *Clauses,
                       uint32_t ClauseCount, const void *Captures,
                       uint64_t Count) {
  KeepErrno Guard;
  Runtime &Shared = runtime();
  // A loop on the host may launch, release or throw, so meanwhile the hold
  // belongs to this call.
  std::unique_ptr<Hold> Mine(std::exchange(Current, nullptr));
  if (!Mine && !InsideTask && Shared.Settings.Backend != "cpu")
    Mine = std::make_unique<Hold>(Shared.Settings, Shared.Ranges);
  Override Offer(OfferedHold, Mine.get());
  try {
    launchInOrder(Shared, *Region, {Clauses, ClauseCount}, Captures, Count);
  } catch (...) {
    // The runtime itself may have run out of memory, with data still held.
    Current = Mine.release();
    __gfx_hold_release();
    throw;
  }
  if (Mine && !Mine->empty())
    Current = Mine.release();
}

void __gfx_hold_access(const void *Address, uint64_t Size, uint32_t Kind) {
  uint64_t Begin = addressOf(Address);
  // The range of a host loop's guarded access may wrap round.
  Span Bytes = Begin + Size < Begin ? AllMemory : Span{Begin, Begin + Size};
  withCurrent([&](Hold &Mine) { Mine.access(Bytes, Kind); });
}

void __gfx_hold_wait() {
  withCurrent([](Hold &Mine) { Mine.wait(); });
}

void __gfx_hold_release() {
  withCurrent([](Hold &Mine) { Mine.release(); });
  delete std::exchange(Current, nullptr);
}
