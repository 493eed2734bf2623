// Keeps a thread's data on the device, and exports the calls that the residency
// pass puts between launches.
#pragma GCC visibility push(default)
#include "gfx/abi.h"
#pragma GCC visibility pop

#include "runtime/Hold.h"

#include "runtime/Api.h"
#include "runtime/Pieces.h"
#include "runtime/queue/Signals.h"

namespace gfx {
namespace {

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

/// Whether a launch's data can join what is held, without running in pieces.
bool hasRoom(const Frame &Launch, SpanSet All, const Gpu &Where,
             uint64_t Room) {
  for (const Footprint &Reached : Launch.Footprints)
    All.add(Reached.touched());
  uint64_t Total = 0;
  for (Span Run : All) {
    if (sizeOf(Run) > Where.info().MaxAllocation)
      return false;
    Total += sizeOf(Run);
  }
  return Total <= Room;
}

} // namespace

bool Hold::admit(const Frame &Launch, Gpu &Where, Loop &State) {
  bool Fits = !Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES) &&
              !Launch.hasLooseSpan() &&
              hasRoom(Launch, Kept, Where, deviceRoom(Settings, Where));
  if (!Fits || Owner != &Where)
    release();
  Owner = &Where;
  Latest = &State;
  return Fits;
}

void Hold::keep(const Frame &Launch, std::span<const Use> Uses) {
  for (size_t I = 0; I < Uses.size(); ++I)
    for (Span Bytes : {Launch.Footprints[I].Read, Launch.Footprints[I].Written})
      if (!isEmpty(Bytes) && Ranges.keep(*Uses[I].Home, Bytes))
        Kept.add(Bytes);
}

bool Hold::runAhead(const Frame &Launch, std::span<const Use> Uses,
                    Event Done) {
  auto GivesResult = [](const GfxParam &Param) {
    return Param.Kind == GFX_PARAM_REDUCTION || Param.Kind == GFX_PARAM_LOG;
  };
  auto IsHosts = [&](const Use &Wanted) {
    return Wanted.Home && (Wanted.Home->Copy.isPinned() ||
                           !Ranges.isUnclaimed(Wanted.Home->Copy.extent()));
  };
  // An upload may still be reading the host's memory.
  if (empty() || Launch.Spent.Timed || Launch.Spent.BytesUp != 0 ||
      std::ranges::any_of(Launch.params(), GivesResult) ||
      std::ranges::any_of(Uses, IsHosts))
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
}

void Hold::access(Span Bytes, uint32_t Kind) {
  for (Span Run = Kept.firstIn(Bytes); !isEmpty(Run);
       Run = Kept.firstIn({Run.End, Bytes.End})) {
    Costs Spent = {.Timed = Settings.ShowTime};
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
    Latest->record(Owner->label(), Spent, "");
  if (Settings.Log)
    say(where() + ": transfer device=" + Owner->label() +
        " up=0 down=" + std::to_string(Spent.BytesDown));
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
  launchInOrder(Shared, *Region, {Clauses, ClauseCount}, Captures, Count);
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
