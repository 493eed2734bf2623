// Allocates and pins Level Zero memory.
#include "runtime/backends/level_zero/Memory.h"

#include <utility>

namespace gfx::level_zero {

Allocator::Allocator(Context &Owner)
    : Owner(Owner), Pages(std::bind_front(&Allocator::mapPages, this),
                          std::bind_front(&Allocator::unmapPages, this)) {
  if (const std::optional<ImportApi> &Calls = Owner.gpu().ImportCalls)
    Imported.emplace(*Calls, [&Owner] { Owner.work().drain(); });
}

/// The extensions for an allocation: relaxed limits if it needs them, which
/// drivers look for only in first place, and then Rest.
const void *Allocator::chain(size_t Size, Limits &Relaxed,
                             const void *Rest) const {
  if (Size <= Owner.gpu().UsualMaxAllocation)
    return Rest;
  Relaxed = {ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, Rest,
             ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
  return &Relaxed;
}

void Allocator::release(void *Address) {
  Owner.work().drain();
  api().zeMemFree(Owner.handle(), Address);
}

std::unique_ptr<Memory> Allocator::allocate(size_t Size) {
  Limits Relaxed{};
  ze_device_mem_alloc_desc_t Desc{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                  chain(Size, Relaxed, nullptr), 0, 0};
  void *Address = nullptr;
  GFX_ZE(zeMemAllocDevice, Owner.handle(), &Desc, Size,
         Device::AllocationAlignment, Owner.gpu().Handle, &Address);
  return std::make_unique<Memory>(Size, nullptr, Address,
                                  [this, Address] { release(Address); });
}

std::unique_ptr<Memory> Allocator::allocateHost(size_t Size) {
  Limits Relaxed{};
  ze_host_mem_alloc_desc_t Desc{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
                                chain(Size, Relaxed, nullptr), 0};
  void *Address = nullptr;
  GFX_ZE(zeMemAllocHost, Owner.handle(), &Desc, Size,
         Device::AllocationAlignment, &Address);
  std::lock_guard Guard(HostLock);
  HostBlocks.add(spanOf(Address, Size));
  return std::make_unique<Memory>(Size, Address, Address,
                                  [this, Address, Size] {
                                    Owner.work().drain();
                                    std::lock_guard Guard(HostLock);
                                    HostBlocks.remove(spanOf(Address, Size));
                                    release(Address);
                                  });
}

/// Whether any context of the driver has an allocation at this address.
bool Allocator::isKnown(uint64_t Address) const {
  auto Found = blank<ze_memory_allocation_properties_t>(
      ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  return api().zeMemGetAllocProperties(Owner.handle(), pointerTo(Address),
                                       &Found, nullptr) == ZE_RESULT_SUCCESS &&
         Found.type != ZE_MEMORY_TYPE_UNKNOWN;
}

bool Allocator::mapPages(Span Run, bool ReadOnly) {
  // The program may have it from another library, such as SYCL's.
  if (isKnown(Run.Begin))
    return false;
  MemmapDesc Memmap{.Memory = pointerTo(Run.Begin), .Size = sizeOf(Run)};
  Limits Relaxed{};
  ze_host_mem_alloc_desc_t Desc{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
                                chain(Memmap.Size, Relaxed, &Memmap),
                                ReadOnly ? HostMemoryReadOnly : 0};
  void *Address = nullptr;
  if (api().zeMemAllocHost(Owner.handle(), &Desc, Memmap.Size, PageSize,
                           &Address) != ZE_RESULT_SUCCESS)
    return false;
  // A driver that ignores the extension hands out fresh memory.
  if (Address != Memmap.Memory) {
    api().zeMemFree(Owner.handle(), Address);
    return false;
  }
  // The driver would make resident only the run that an argument points into.
  if (api().zeContextMakeMemoryResident(Owner.handle(), Owner.gpu().Handle,
                                        Address,
                                        Memmap.Size) == ZE_RESULT_SUCCESS)
    return true;
  unmapPages(Run);
  return false;
}

/// Some drivers put a freed mapping in a cache, still mapped. The route's trial
/// finds that out, unless the cache was full then. From here on a copy or a new
/// mapping at this address might reach the old pages.
void Allocator::unmapPages(Span Run) {
  release(pointerTo(Run.Begin));
  if (isKnown(Run.Begin))
    Owner.work().lose("the driver keeps pages mapped after they are freed");
}

std::unique_ptr<Memory> Allocator::pin(PinRoute Route, Span Bytes, Access How) {
  Owner.work().requireAlive();
  // The driver's own memory, such as SVM, must not be given to it again.
  std::lock_guard Guard(HostLock);
  if (Span Own = HostBlocks.firstIn(Bytes); !isEmpty(Own))
    return same(Own, Bytes) ? pinAsItIs(pointerTo(Bytes.Begin), sizeOf(Bytes))
                            : nullptr;
  if (How == Access::Written &&
      !same(Bytes, roundOutward(Bytes, Device::CacheLine)))
    return nullptr;
  return Route == PinRoute::Memmap
             ? pinByMemmap(Bytes, How == Access::Protected)
             : pinByImport(Bytes);
}

std::unique_ptr<Memory> Allocator::pinAsItIs(void *Host, size_t Size) {
  return std::make_unique<Memory>(Size, Host, Host,
                                  [this] { Owner.work().drain(); });
}

/// The driver turns the host's address into the GPU's when it is an argument.
std::unique_ptr<Memory> Allocator::pinByImport(Span Bytes) {
  void *Host = pointerTo(Bytes.Begin);
  if (!Imported || !Imported->acquire(Bytes))
    return nullptr;
  return std::make_unique<Memory>(sizeOf(Bytes), Host, Host, [this, Bytes] {
    Owner.work().drain();
    std::lock_guard Guard(HostLock);
    Imported->release(Bytes);
  });
}

std::unique_ptr<Memory> Allocator::pinByMemmap(Span Bytes, bool ReadOnly) {
  void *Host = pointerTo(Bytes.Begin);
  if (!Pages.acquire(Bytes, ReadOnly))
    return nullptr;
  return std::make_unique<Memory>(sizeOf(Bytes), Host, Host, [this, Bytes] {
    Owner.work().drain();
    std::lock_guard Guard(HostLock);
    Pages.release(Bytes);
  });
}

/// A copy must not straddle the edge of a mapping, or of an import that the
/// driver has rounded to pages. Only its first and last page can hold the
/// latter.
std::vector<Span> Allocator::split(Span Bytes) const {
  if (!Imported || !(Imported->touchesPageOf(Bytes.Begin) ||
                     Imported->touchesPageOf(Bytes.End - 1)))
    return Pages.split(Bytes);
  std::vector<Span> Pieces;
  for (uint64_t Cut : {std::min(roundUp(Bytes.Begin + 1, PageSize), Bytes.End),
                       roundDown(Bytes.End - 1, PageSize), Bytes.End})
    if (Cut > Bytes.Begin)
      Pieces.push_back({std::exchange(Bytes.Begin, Cut), Cut});
  return Pieces;
}

Event Allocator::transfer(Stream Where, void *To, const void *From, size_t Size,
                          const void *Host) {
  Span Bytes = spanOf(Host, Size);
  std::lock_guard Guard(HostLock);
  Event Last;
  for (Span Piece : split(Bytes)) {
    size_t Offset = Piece.Begin - Bytes.Begin;
    Last = Owner.copy(Where, static_cast<std::byte *>(To) + Offset,
                      static_cast<const std::byte *>(From) + Offset,
                      sizeOf(Piece));
  }
  return Last;
}

} // namespace gfx::level_zero
