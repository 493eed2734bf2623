// The host has a page exactly when it is mapped, which mincore tells. Taking
// one back is a major fault, so nothing has moved while the count of those
// stands.
#include "runtime/heap/Whereabouts.h"

#include <optional>
#include <sys/mman.h>
#include <sys/resource.h>

namespace gfx {
namespace {

constexpr uint64_t MostSamples = 8;

/// The samples avoid both ends, since a program often looks at only those.
uint64_t countOnHost(Span Bytes) {
  const uint64_t Samples = std::min(MostSamples, sizeOf(Bytes) / RunUnit + 1);
  uint64_t Found = 0;
  for (uint64_t I = 0; I < Samples; ++I) {
    const uint64_t At =
        Bytes.Begin + sizeOf(Bytes) / (2 * Samples) * (2 * I + 1);
    unsigned char State = 0;
    mincore(pointerTo(roundDown(At, PageSize)), PageSize, &State);
    Found += State & 1;
  }
  return sizeOf(Bytes) * Found / Samples;
}

bool migrates(const HeapPart &Part) { return Part.How == Access::Migrating; }

} // namespace

uint64_t countFaults() {
  rusage Usage = {};
  getrusage(RUSAGE_SELF, &Usage);
  return Usage.ru_majflt;
}

void Whereabouts::locate(HeapPart &Part) {
  Run &Home = *Part.Home;
  const Span Pages = roundOutward(Part.Bytes, RunUnit);
  if (std::exchange(Home.Checked, Changes) != Changes &&
      !isEmpty(Home.OnDevice) && countOnHost(Home.OnDevice) != 0)
    Home.OnDevice = {};
  if (covers(Home.OnDevice, Part.Bytes)) {
    Part.OnDevice = sizeOf(Part.Bytes);
    return;
  }
  Part.OnHost = covers(Home.OnHost, Part.Bytes) ? sizeOf(Part.Bytes)
                                                : countOnHost(Part.Bytes);
  if (Part.OnHost == sizeOf(Part.Bytes) && Part.OnHost > sizeOf(Home.OnHost))
    Home.OnHost = Part.Bytes;
  Part.WasSent = !isEmpty(Sent.firstIn(Pages));
  if (Part.WasSent)
    Part.OnDevice = sizeOf(Part.Bytes) - Part.OnHost;
}

bool Whereabouts::locate(std::span<HeapPart> Parts) {
  if (std::ranges::none_of(Parts, migrates))
    return false;
  std::lock_guard Lock(Mutex);
  const uint64_t Before = std::exchange(Faults, CountFaults());
  Changes += Faults != Before;
  for (HeapPart &Part : Parts)
    if (migrates(Part))
      locate(Part);
  return Faults != Before && !Sent.empty();
}

void Whereabouts::forget() {
  std::lock_guard Lock(Mutex);
  Sent = {};
  SentBytes = 0;
  ++Changes;
}

void Whereabouts::send(std::span<const HeapPart> Parts, Gpu &Where,
                       Costs &Spent) {
  std::lock_guard Lock(Mutex);
  // Rows come as many neighbouring runs, and each call has its cost.
  std::map<const Chunk *, SpanSet> Due;
  for (const HeapPart &Part : Parts) {
    if (!migrates(Part))
      continue;
    Run &Home = *Part.Home;
    Spent.BytesUp += Part.OnHost;
    if (Part.OnHost == 0 && covers(Home.OnDevice, Part.Bytes))
      continue;
    const Span Pages = roundOutward(Part.Bytes, RunUnit);
    if (Part.OnHost != 0 || !isEmpty(Sent.firstGapIn(Pages)))
      Due[Home.Home].add(Pages);
    Sent.forEachGapIn(Pages, [&](Span Gap) { SentBytes += sizeOf(Gap); });
    Sent.add(Pages);
    Home.OnDevice = hull(Home.OnDevice, Part.Bytes);
    Home.OnHost = {};
  }
  if (Due.empty())
    return;
  const Duration Before = Spent.Transfer;
  std::optional<Stopwatch> Timer(std::in_place, Spent, &Costs::Transfer);
  Event Last;
  for (const auto &[Whole, Spans] : Due)
    for (Span Pages : Spans)
      Last = Where.device().prefetch(
          *Whole->FromDriver, Pages.Begin - Whole->Bytes.Begin, sizeOf(Pages));
  if (Spent.Timed)
    Where.wait(Last);
  Timer.reset();
  Spent.Migration += Spent.Transfer - Before;
}

} // namespace gfx
