// Takes the smallest gap that fits, so that a solver's temporaries get the same
// pages in every step.
#include "runtime/heap/Arena.h"

#include <sys/mman.h>

namespace gfx {
namespace {

/// The system gets the pages of so large a run back, as it would from glibc.
constexpr uint64_t LeastToReturn = uint64_t{32} << 20;

void *mapZeros(uint64_t Size) {
  void *Start = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return Start == MAP_FAILED ? nullptr : Start;
}

} // namespace

RunTable::~RunTable() {
  for (Entry *Leaf : Root)
    if (Leaf)
      munmap(Leaf, LeafSize * sizeof(Entry));
}

bool RunTable::cover(Span Bytes) {
  for (uint64_t Leaf = Bytes.Begin / RunUnit / LeafSize;
       Leaf * LeafSize * RunUnit < Bytes.End; ++Leaf) {
    if (Leaf < Leaves && !Root[Leaf])
      Root[Leaf] = static_cast<Entry *>(mapZeros(LeafSize * sizeof(Entry)));
    if (Leaf >= Leaves || !Root[Leaf])
      return false;
  }
  return true;
}

void RunTable::set(Span Bytes, Run *Owner) {
  for (uint64_t Unit = Bytes.Begin / RunUnit; Unit < Bytes.End / RunUnit;
       ++Unit)
    Root[Unit / LeafSize].load(Order)[Unit % LeafSize].store(
        Owner, std::memory_order_release);
}

Arena::~Arena() {
  for (Chunk &Each : Chunks) {
    Each.Exposed.reset();
    if (!Each.FromDriver)
      munmap(pointerTo(Each.Bytes.Begin), sizeOf(Each.Bytes));
  }
}

bool Arena::addFromSystem(uint64_t Size) {
  void *Start = mapZeros(Size);
  if (Start && add({spanOf(Start, Size)}))
    return true;
  if (Start)
    munmap(Start, Size);
  return false;
}

bool Arena::addFromDriver(std::unique_ptr<Buffer> Memory) {
  const Span Bytes = spanOf(Memory->host(), Memory->size());
  Dirty.add(Bytes);
  return add({Bytes, std::move(Memory)});
}

bool Arena::add(Chunk New) {
  const Span Whole = {roundUp(New.Bytes.Begin, RunUnit),
                      roundDown(New.Bytes.End, RunUnit)};
  if (!Table.cover(Whole))
    return false;
  Capacity += sizeOf(Whole);
  addGap(Whole, Chunks.emplace_back(std::move(New)));
  return true;
}

void Arena::removeGap(std::map<uint64_t, Gap>::iterator Old) {
  BySize.erase({Old->second.End - Old->first, Old->first});
  Gaps.erase(Old);
}

void Arena::addGap(Span Bytes, Chunk &Home) {
  if (isEmpty(Bytes))
    return;
  if (auto Next = Gaps.find(Bytes.End);
      Next != Gaps.end() && Next->second.Home == &Home) {
    Bytes.End = Next->second.End;
    removeGap(Next);
  }
  if (auto After = Gaps.lower_bound(Bytes.Begin); After != Gaps.begin()) {
    const auto Before = std::prev(After);
    if (Before->second.End == Bytes.Begin && Before->second.Home == &Home) {
      Bytes.Begin = Before->first;
      removeGap(Before);
    }
  }
  Gaps[Bytes.Begin] = {Bytes.End, &Home};
  BySize.emplace(sizeOf(Bytes), Bytes.Begin);
}

Run *Arena::take(uint64_t Size, Span &Unclean) {
  auto Fitting = BySize.lower_bound({Size, 0});
  if (Fitting == BySize.end())
    return nullptr;
  if (Spare.empty())
    Spare.push_back(&Runs.emplace_back());
  const Span Bytes = {Fitting->second, Fitting->second + Size};
  const Gap Whole = Gaps.at(Bytes.Begin);
  removeGap(Gaps.find(Bytes.Begin));
  addGap({Bytes.End, Whole.End}, *Whole.Home);

  Unclean = {};
  for (Span Part = Dirty.firstIn(Bytes); !isEmpty(Part);
       Part = Dirty.firstIn({Part.End, Bytes.End}))
    Unclean = hull(Unclean, Part);
  Dirty.add(Bytes);
  Run *New = Spare.back();
  Spare.pop_back();
  *New = {Bytes, Whole.Home};
  Table.set(Bytes, New);
  Used += Size;
  return New;
}

void Arena::give(Run &Unused) {
  const Span Bytes = std::exchange(Unused.Bytes, {});
  Chunk &Home = *Unused.Home;
  Table.set(Bytes, nullptr);
  Used -= sizeOf(Bytes);
  // A device would go on using the old pages of a chunk that is exposed to it.
  if (sizeOf(Bytes) >= LeastToReturn && !Home.FromDriver && !Home.Exposed &&
      madvise(pointerTo(Bytes.Begin), sizeOf(Bytes), MADV_DONTNEED) == 0)
    Dirty.remove(Bytes);
  addGap(Bytes, Home);
  Spare.push_back(&Unused);
}

} // namespace gfx
