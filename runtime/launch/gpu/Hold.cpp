// Decides what joins the held data, and what must come back.
#include "runtime/launch/gpu/Hold.h"

#include "runtime/code/Loop.h"
#include "runtime/launch/gpu/Pieces.h"
#include "runtime/support/Override.h"

namespace gfx {
namespace {

/// Each span takes a block of its own, which the pool cannot lend out again.
constexpr size_t MostAdditions = 4096;
/// Enough for a grid to gain its six faces one by one.
constexpr uint64_t CreditPerByte = 8;

} // namespace

/// A run that grows moves to a new block. If each launch added a little, as
/// when it fills the next row of a table, that would take quadratic time.
void Hold::limitGrowth(const Frame &Launch) {
  for (const Footprint &Reached : Launch.Footprints) {
    const Span Bytes = Reached.moved();
    Credit += CreditPerByte * sizeOf(Bytes);
    if (Held.empty() || isEmpty(Held.firstGapIn(Bytes)))
      continue;
    auto First = std::ranges::upper_bound(Held, Bytes.Begin, {}, &Span::End);
    auto Last = std::ranges::lower_bound(Held, Bytes.End, {}, &Span::Begin);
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
  uint64_t Most = 0;
  for (const Footprint &Reached : Launch.Footprints)
    Most = saturatingSum(Most, sizeOf(Reached.moved()));
  if (canAllocate(Where, Most) &&
      saturatingSum(HeldBytes, Most) <= deviceRoom(Settings, Where))
    return true;
  SpanSet Needed;
  for (const Footprint &Reached : Launch.Footprints)
    Needed.add(Reached.moved());
  uint64_t Total = HeldBytes;
  for (Span Run : Needed) {
    if (!canAllocate(Where, sizeOf(Run)))
      return false;
    Held.forEachGapIn(Run, [&](Span Gap) { Total += sizeOf(Gap); });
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

void Hold::add(const Frame &Launch, std::span<const Use> Uses) {
  for (size_t I = 0; I < Uses.size(); ++I) {
    if (!Uses[I].Home)
      continue;
    bool Stays = false;
    for (Span Bytes : {Launch.Footprints[I].Read, Launch.Footprints[I].Written})
      Stays |= !isEmpty(Bytes) && Ranges.hold(*Uses[I].Home, Bytes);
    if (!Stays)
      continue;
    if (!InDriver)
      InDriver.emplace();
    Held.forEachGapIn(Uses[I].Bytes, [&](Span Gap) {
      HeldBytes += sizeOf(Gap);
      ++Additions;
    });
    Held.add(Uses[I].Bytes);
  }
}

void Hold::noteRunning() {
  if (!InDriver)
    InDriver.emplace();
  Running = true;
}

void Hold::wait() {
  if (std::exchange(Running, false))
    Owner->settle();
  if (empty())
    InDriver.reset();
}

void Hold::forget(Span Bytes, Costs &Spent) {
  Ranges.endHold(Bytes, Spent);
  Held.remove(Bytes);
  HeldBytes -= sizeOf(Bytes);
  if (empty()) {
    Additions = 0;
    InDriver.reset();
  }
}

void Hold::access(Span Bytes, uint32_t Kind) {
  for (Span Run = Held.firstIn(Bytes); !isEmpty(Run);
       Run = Held.firstIn({Run.End, Bytes.End})) {
    Costs Spent = {.Timed = Settings.ShowTime || isTracing()};
    const TraceSubject Subject = {Latest->where(), Owner->label()};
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

void Hold::release() {
  wait();
  access(AllMemory, GFX_ACCESS_END);
}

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
