// Sizes go up by 16 to 128, and then in four steps to each power of two.
#include "runtime/heap/Slabs.h"

#include "runtime/heap/Callers.h"

#include <bit>
#include <unordered_map>

namespace gfx {
namespace {

constexpr uint64_t Step = 16;
constexpr uint32_t EvenClasses = 8, StepsPerDoubling = 4;
constexpr uint64_t BatchBytes = 16384, LeastToSearch = 4 << 20;

void *&linkOf(void *Slot) { return *static_cast<void **>(Slot); }

} // namespace

uint64_t Slabs::slotSize(uint32_t Class) {
  if (Class < EvenClasses)
    return (Class + 1) * Step;
  const uint64_t Base = (EvenClasses * Step)
                        << ((Class - EvenClasses) / StepsPerDoubling);
  return Base + Base / StepsPerDoubling * (Class % StepsPerDoubling + 1);
}

uint32_t Slabs::classFor(uint64_t Size, uint64_t Alignment) {
  const uint64_t Last = Size - 1;
  const int Doublings = std::bit_width(Last / (EvenClasses * Step));
  uint32_t Class = Doublings == 0 ? Last / Step
                                  : Doublings * StepsPerDoubling +
                                        (Last / Step >> Doublings);
  while (Alignment > Step && slotSize(Class) % Alignment != 0)
    ++Class;
  return Class;
}

uint64_t Slabs::runSize(uint32_t Class) {
  return slotSize(Class) <= PageSize ? RunUnit : 4 * RunUnit;
}

Slabs::Slabs() { pthread_key_create(&Key, retire); }

Slabs::~Slabs() {
  delete static_cast<Cache *>(pthread_getspecific(Key));
  pthread_key_delete(Key);
}

Slabs::Cache &Slabs::ownCache() {
  auto *Own = static_cast<Cache *>(pthread_getspecific(Key));
  if (!Own) {
    const OutsideHeap Plainly;
    Own = new Cache{this, {}};
    pthread_setspecific(Key, Own);
  }
  return *Own;
}

void Slabs::retire(void *Ending) {
  const OutsideHeap Plainly;
  const std::unique_ptr<Cache> Old(static_cast<Cache *>(Ending));
  std::lock_guard Lock(Old->Owner->Mutex);
  for (uint32_t Class = 0; Class < ClassCount; ++Class) {
    const Shelf &Own = Old->Shelves[Class];
    for (const List &Batch : {Own.Free, Own.Full})
      if (Batch.First)
        Old->Owner->stock(Batch, Class);
    if (!isEmpty(Own.Untouched))
      Old->Owner->Unused[Class].push_back(Own.Untouched);
  }
}

void *Slabs::take(uint32_t Class) {
  Shelf &Own = ownCache().Shelves[Class];
  if (!Own.Free.First)
    Own.Free = std::exchange(Own.Full, {});
  if (!Own.Free.First && isEmpty(Own.Untouched)) {
    std::lock_guard Lock(Mutex);
    if (!Batches[Class].empty()) {
      Own.Free = Batches[Class].back();
      Batches[Class].pop_back();
      Stocked -= Own.Free.Count * slotSize(Class);
    } else if (!Unused[Class].empty()) {
      Own.Untouched = Unused[Class].back();
      Unused[Class].pop_back();
    } else {
      return nullptr;
    }
  }
  if (!Own.Free.First)
    return pointerTo(std::exchange(Own.Untouched.Begin,
                                   Own.Untouched.Begin + slotSize(Class)));
  --Own.Free.Count;
  return std::exchange(Own.Free.First, linkOf(Own.Free.First));
}

void Slabs::add(Run &New, uint32_t Class) {
  New.Class = Class;
  New.SlotSize = slotSize(Class);
  ownCache().Shelves[Class].Untouched = {
      New.Bytes.Begin, New.Bytes.End - sizeOf(New.Bytes) % New.SlotSize};
}

void Slabs::give(void *Slot, uint32_t Class) {
  Shelf &Own = ownCache().Shelves[Class];
  if (Own.Free.Count * slotSize(Class) >= BatchBytes) {
    if (Own.Full.First) {
      const OutsideHeap Plainly;
      std::lock_guard Lock(Mutex);
      stock(Own.Full, Class);
    }
    Own.Full = std::exchange(Own.Free, {});
  }
  linkOf(Slot) = std::exchange(Own.Free.First, Slot);
  ++Own.Free.Count;
}

void Slabs::stock(List Batch, uint32_t Class) {
  Batches[Class].push_back(Batch);
  Stocked += Batch.Count * slotSize(Class);
}

std::vector<Run *> Slabs::findEmpty(const RunTable &Table) {
  std::vector<Run *> Found;
  if (Stocked < LeastToSearch + WorthSearching)
    return Found;
  std::lock_guard Lock(Mutex);
  Stocked = 0;
  for (uint32_t Class = 0; Class < ClassCount; ++Class) {
    const std::vector<List> Old = std::exchange(Batches[Class], {});
    auto ForEachSlot = [&](auto Visit) {
      for (const List &Batch : Old)
        for (void *Next = Batch.First; Next;) {
          void *Slot = std::exchange(Next, linkOf(Next));
          Visit(Slot, *Table.find(addressOf(Slot)));
        }
    };
    std::unordered_map<const Run *, uint64_t> Free;
    ForEachSlot([&](void *, Run &Home) {
      if (++Free[&Home] == sizeOf(Home.Bytes) / Home.SlotSize)
        Found.push_back(&Home);
    });
    List Rest;
    ForEachSlot([&](void *Slot, const Run &Home) {
      if (Free[&Home] == sizeOf(Home.Bytes) / Home.SlotSize)
        return;
      linkOf(Slot) = std::exchange(Rest.First, Slot);
      if (++Rest.Count * Home.SlotSize >= BatchBytes)
        stock(std::exchange(Rest, {}), Class);
    });
    if (Rest.First)
      stock(Rest, Class);
  }
  WorthSearching = 2 * Stocked;
  return Found;
}

} // namespace gfx
