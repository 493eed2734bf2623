// A block lasts as long as its range, which the registry ends.
#include "runtime/data/DeviceMemory.h"

#include "runtime/data/Registry.h"

#include <cstring>
#include <sys/mman.h>

namespace gfx {

void DeviceMemory::HostWork::add(int Change) {
  if (!Owner)
    return;
  std::lock_guard Lock(Owner->Mutex);
  Owner->Workers += Change;
}

/// Gives resident bytes memory on a device. Null if they are pinned there.
std::shared_ptr<Range> DeviceMemory::place(Span Bytes, Gpu &Where,
                                           bool HasContents) {
  Costs Spent;
  Use Wanted = {Bytes, true, false, nullptr};
  Lease Held(Ranges, Where, {&Wanted, 1}, Spent);
  Mirror &Copy = Wanted.Home->Copy;
  Copy.place(Where, Wanted.Home->How);
  if (!HasContents)
    Copy.commit(Bytes, Spent);
  return Copy.isPinned() ? nullptr : Wanted.Home->shared_from_this();
}

/// Returns the address that \p Pointer has on the device.
uint64_t DeviceMemory::publish(const std::shared_ptr<Range> &Home,
                               uint64_t Pointer) {
  const Span Host = Home->Copy.extent();
  const Argument Start = Home->Copy.translate(Host.Begin);
  const uint64_t Begin = Start.Memory->address() + Start.Value;
  const uint64_t Result = Begin + (Pointer - Host.Begin);
  if (!Home->Copy.isPublished()) {
    // Blocks that have ended may have had these addresses.
    Blocks.erase(Blocks.lower_bound(Begin),
                 Blocks.lower_bound(Begin + sizeOf(Host)));
    std::erase_if(Bases, [&](const auto &Base) {
      return find(Base.second) == Blocks.end();
    });
    Blocks[Begin] = {Host, Home};
    Published.push_back(Home);
    InUse = true;
  }
  if (!contains(Host, Pointer))
    Bases[Result] = Begin;
  if (Costs Spent; Workers == 0 || !Home->Copy.isPublished())
    Home->Copy.publish(Spent);
  return Result;
}

uint64_t DeviceMemory::allocate(uint64_t Size, Gpu &Where) {
  if (Size == 0 || Size > Where.info().MaxAllocation)
    return 0;
  // The spare page keeps the next block from being its neighbour.
  void *Pages = mmap(nullptr, Size + PageSize, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Pages == MAP_FAILED)
    return 0;
  const Span Bytes = spanOf(Pages, Size);
  const bool IsShared = !Where.info().BuffersHaveAddresses;
  std::lock_guard Lock(Mutex);
  Costs Spent;
  Ranges.claim({Bytes, Bytes.Begin, IsShared}, Spent);
  try {
    const uint64_t Address =
        IsShared
            ? Bytes.Begin
            : publish(place(Bytes, Where, /*HasContents=*/false), Bytes.Begin);
    Allocated[Address] = Bytes;
    return Address;
  } catch (const Error &Problem) {
    Where.recover(Problem);
    Ranges.release(Bytes, Registry::Reach::Covered, false, Spent);
    munmap(Pages, Size + PageSize);
    return 0;
  }
}

bool DeviceMemory::free(uint64_t Address) {
  std::lock_guard Lock(Mutex);
  const auto Entry = Allocated.extract(Address);
  if (!Entry)
    return false;
  Costs Spent;
  Blocks.erase(Address);
  Ranges.release(Entry.mapped(), Registry::Reach::Covered, false, Spent);
  munmap(pointerTo(Entry.mapped().Begin), sizeOf(Entry.mapped()) + PageSize);
  return true;
}

bool DeviceMemory::associate(Span Host, uint64_t Address) {
  const std::optional<Location> At = locate(Address, sizeOf(Host));
  std::lock_guard Lock(Mutex);
  Costs Spent;
  if (!At || isEmpty(Host) || !Ranges.isUnclaimed(Host) ||
      !Ranges.Mapped.associate(Host, Spent))
    return false;
  Use Wanted = {Host, true, false, nullptr};
  Lease Held(Ranges, At->Owner, {&Wanted, 1}, Spent);
  Wanted.Home->Copy.placeAt(At->Owner, At->Start);
  Wanted.Home->Copy.publish(Spent);
  Published.push_back(Wanted.Home->weak_from_this());
  return true;
}

uint64_t DeviceMemory::toDevice(uint64_t Pointer, Gpu &Where) {
  const Span Bytes = Pointer ? Ranges.extentAround(Pointer) : Span{};
  if (isEmpty(Bytes))
    return Pointer;
  if (!Where.info().BuffersHaveAddresses) {
    Ranges.share(Bytes);
    return Pointer;
  }
  std::lock_guard Lock(Mutex);
  const std::shared_ptr<Range> Home = place(Bytes, Where, /*HasContents=*/true);
  return Home ? publish(Home, Pointer) : Pointer;
}

/// The block that holds an address, or ends at it.
std::map<uint64_t, DeviceMemory::Block>::iterator
DeviceMemory::find(uint64_t Address) {
  for (auto Next = Blocks.upper_bound(Address); Next != Blocks.begin();) {
    const auto At = std::prev(Next);
    if (!At->second.Home.expired())
      return Address - At->first <= sizeOf(At->second.Host) ? At : Blocks.end();
    Blocks.erase(At);
  }
  return Blocks.end();
}

uint64_t DeviceMemory::toHost(uint64_t Pointer) {
  if (!InUse)
    return Pointer;
  std::lock_guard Lock(Mutex);
  auto At = find(Pointer);
  if (const auto Base = Bases.find(Pointer);
      Base != Bases.end() && At == Blocks.end())
    At = find(Base->second);
  return At == Blocks.end() ? Pointer
                            : At->second.Host.Begin + (Pointer - At->first);
}

std::optional<DeviceMemory::Location> DeviceMemory::locate(uint64_t Address,
                                                           uint64_t Size) {
  std::lock_guard Lock(Mutex);
  const auto At = find(Address);
  const std::shared_ptr<Range> Home =
      At == Blocks.end() ? nullptr : At->second.Home.lock();
  if (!Home)
    return std::nullopt;
  const uint64_t Offset = Address - At->first,
                 Room = sizeOf(At->second.Host) - Offset;
  if (Size > Room)
    throw Error(std::to_string(Size) + " bytes do not fit in the " +
                std::to_string(Room) + " that the device has at that address");
  return Location{*Home->Owner,
                  Home->Copy.translate(At->second.Host.Begin + Offset)};
}

void DeviceMemory::copy(uint64_t To, uint64_t From, uint64_t Size) {
  if (Size == 0)
    return;
  const std::optional<Location> Target = locate(To, Size),
                                Source = locate(From, Size);
  if (Target && Source && &Target->Owner == &Source->Owner &&
      !overlap({To, To + Size}, {From, From + Size}))
    return Target->Owner.wait(Target->Owner.device().copy(
        *Target->Start.Memory, Target->Start.Value, *Source->Start.Memory,
        Source->Start.Value, Size));
  std::vector<std::byte> Between(Target && Source ? Size : 0);
  void *Host = !Source   ? pointerTo(From)
               : !Target ? pointerTo(To)
                         : Between.data();
  if (Source)
    Source->Owner.wait(Source->Owner.download(Host, *Source->Start.Memory,
                                              Source->Start.Value, Size));
  if (Target)
    Target->Owner.wait(Target->Owner.upload(*Target->Start.Memory,
                                            Target->Start.Value, Host, Size));
  if (!Source && !Target)
    std::memmove(pointerTo(To), Host, Size);
}

void DeviceMemory::publishAgain(Costs &Spent) {
  if (!InUse)
    return;
  std::lock_guard Lock(Mutex);
  std::erase_if(Published, [](const std::weak_ptr<Range> &Each) {
    return Each.expired();
  });
  for (const std::weak_ptr<Range> &Each : Published)
    if (const std::shared_ptr<Range> Home = Each.lock();
        Home && Workers == 0 && !Home->Owner->isLost())
      Home->Copy.publish(Spent);
}

} // namespace gfx
