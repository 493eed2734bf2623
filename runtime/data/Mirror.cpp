// Moves only the bytes that the other side lacks.
#include "runtime/data/Mirror.h"

#include "runtime/support/HostMemory.h"
#include "runtime/support/Untouched.h"

#include <utility>

namespace gfx {

void Mirror::setResident(const SpanSet &Bytes) {
  std::lock_guard Lock(Mutex);
  markTransientStale(Extent);
  Resident = Bytes;
  for (Span Run : Retained)
    Resident.add(Run);
  Resident.forEachGapIn(Extent, [&](Span Gap) { Newer.remove(Gap); });
}

void Mirror::retain(Span Bytes) {
  std::lock_guard Lock(Mutex);
  if (isEmpty(Bytes))
    return;
  markTransientStale(Bytes);
  Resident.add(Bytes);
  Retained.add(Bytes);
}

void Mirror::letGo(Span Bytes, Costs &Spent) {
  std::lock_guard Lock(Mutex);
  for (Span Run = Retained.firstIn(Bytes); !isEmpty(Run);
       Run = Retained.firstIn(Bytes)) {
    fetchNewer(Run, Spent);
    Resident.remove(Run);
    Retained.remove(Run);
  }
}

bool Mirror::retainsAny() {
  std::lock_guard Lock(Mutex);
  return !Retained.empty();
}

bool Mirror::isResident(Span Bytes) {
  if (isEmpty(Bytes))
    return true;
  std::lock_guard Lock(Mutex);
  return isEmpty(Resident.firstGapIn(Bytes));
}

bool Mirror::isNewer(Span Bytes) {
  std::lock_guard Lock(Mutex);
  return isEmpty(Newer.firstGapIn(Bytes));
}

void Mirror::adopt(Mirror &Part) {
  std::lock_guard Lock(Part.Mutex);
  Owner->wait(Owner->device().copy(
      *Memory, offsetOf(Part.Extent.Begin), *Part.Memory,
      Part.offsetOf(Part.Extent.Begin), sizeOf(Part.Extent)));
  for (Span Run : Part.Retained) {
    Retained.add(Run);
    Resident.add(Run);
    Part.Stale.forEachGapIn(Run, [&](Span Current) { Stale.remove(Current); });
  }
  for (Span Run : Part.Newer)
    Newer.add(Run);
}

void Mirror::place(Gpu &Where, Backing How, Span Wanted) {
  std::lock_guard Lock(Mutex);
  if (Memory)
    return markTransientStale(Wanted);
  Owner = &Where;
  if (How != Backing::Copy)
    Memory = Where.pin(pointerTo(Extent.Begin), sizeOf(Extent),
                       How == Backing::PinToRead);
  Pinned = Memory != nullptr;
  Start = 0;
  if (Pinned)
    return;
  Start = Extent.Begin % Congruence;
  Memory = Where.allocate(offsetOf(Extent.End));
  Stale.add(Extent);
}

void Mirror::placeAt(Gpu &Where, Argument First) {
  std::lock_guard Lock(Mutex);
  Owner = &Where;
  Memory = {const_cast<Buffer *>(First.Memory), {nullptr, false}};
  Start = First.Value;
  Stale.remove(Extent);
}

uint64_t Mirror::offsetOf(uint64_t Address) const {
  return Address - Extent.Begin + Start;
}

Argument Mirror::translate(uint64_t Address) const {
  return Argument::pointer(*Memory, static_cast<int64_t>(offsetOf(Address)));
}

void Mirror::markStale(Span Bytes) {
  if (Memory && !Pinned)
    Newer.forEachGapIn(intersect(Bytes, Extent),
                       [&](Span Gap) { Stale.add(Gap); });
}

void Mirror::markTransientStale(Span Bytes) {
  Resident.forEachGapIn(Bytes, [&](Span Gap) { markStale(Gap); });
}

void Mirror::invalidate(Span Bytes) {
  std::lock_guard Lock(Mutex);
  markStale(Bytes);
}

void Mirror::upload(Span Bytes, Costs &Spent) {
  if (isEmpty(Bytes))
    return;
  std::lock_guard Lock(Mutex);
  sendStale(Bytes, Spent, /*Waits=*/Spent.Timed);
}

void Mirror::publish(Costs &Spent) {
  std::lock_guard Lock(Mutex);
  if (!Published.exchange(true) && Owner)
    Owner->settle();
  for (Span Run : Resident) {
    sendStale(Run, Spent, /*Waits=*/true);
    Newer.add(Run);
  }
}

void Mirror::send(Span Run, Costs &Spent, bool Waits) {
  Event Done = Owner->upload(*Memory, offsetOf(Run.Begin), pointerTo(Run.Begin),
                             sizeOf(Run));
  if (Waits)
    Owner->wait(Done);
  else
    Spent.ReadsHost |= Done.Serial != 0 && sizeOf(Run) > Backlog::MostCopied;
  Spent.BytesUp += sizeOf(Run);
}

/// An array that is only to receive results is often fresh from the allocator.
/// To read it would fault in each page, just to learn that it has zeros.
void Mirror::sendStale(Span Bytes, Costs &Spent, bool Waits) {
  for (Span Run = Stale.firstIn(Bytes); !isEmpty(Run);
       Run = Stale.firstIn(Bytes)) {
    Stopwatch Timer(Spent, &Costs::Transfer);
    const SpanSet Blank = findUntouched(Run);
    for (Span Zeros : Blank)
      Owner->fillWithZeros(*Memory, offsetOf(Zeros.Begin), sizeOf(Zeros));
    Blank.forEachGapIn(Run, [&](Span Rest) { send(Rest, Spent, Waits); });
    if (Waits && !Blank.empty())
      Owner->finish();
    Stale.remove(Run);
  }
}

void Mirror::fetchNewer(Span Bytes, Costs &Spent) {
  for (Span Run = Newer.firstIn(Bytes); !isEmpty(Run);
       Run = Newer.firstIn(Bytes)) {
    Stopwatch Timer(Spent, &Costs::Transfer);
    for (Span Part = firstWritable(Run); !isEmpty(Part);
         Part = firstWritable({Part.End, Run.End})) {
      Owner->wait(Owner->download(pointerTo(Part.Begin), *Memory,
                                  offsetOf(Part.Begin), sizeOf(Part)));
      Spent.BytesDown += sizeOf(Part);
    }
    Newer.remove(Run);
  }
}

void Mirror::download(Span Bytes, Costs &Spent) {
  std::lock_guard Lock(Mutex);
  try {
    fetchNewer(Bytes, Spent);
  } catch (const Error &Problem) {
    throw Error("the only copy of its data is out of reach: " +
                    std::string(Problem.what()),
                Problem.kind());
  }
}

void Mirror::prefer(Span Bytes) {
  std::lock_guard Lock(Mutex);
  if (!Memory || Pinned)
    return;
  for (Span Run : Resident)
    if (overlap(Run, Bytes))
      Stale.forEachGapIn(intersect(Run, Bytes),
                         [&](Span Current) { Newer.add(Current); });
}

void Mirror::commit(Span Bytes, Costs &Spent) {
  std::lock_guard Lock(Mutex);
  if (Pinned)
    return;
  Stale.remove(Bytes);
  Newer.add(Bytes);
  Resident.forEachGapIn(Bytes, [&](Span Gap) { fetchNewer(Gap, Spent); });
}

} // namespace gfx
