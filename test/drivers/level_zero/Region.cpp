// Keeps the map of regions, and makes fenced memory.
#include "test/drivers/level_zero/Region.h"

#include <cstring>
#include <sys/mman.h>

namespace gfx::test_driver {

static size_t roundUp(size_t Value, size_t Unit) {
  return (Value + Unit - 1) / Unit * Unit;
}

Fenced::Fenced(size_t Size, size_t Alignment, bool Accessible) {
  constexpr size_t Fence = 1 << 20;
  // The rest stays untouched, so that a huge buffer costs no memory.
  constexpr size_t MaxJunk = 4 << 20;

  size_t Unit = std::max(Alignment, PageSize);
  size_t Inner = roundUp(Size, Unit);
  size_t Total = Inner + Unit + 2 * Fence;
  void *Start = mmap(nullptr, Total, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (Start == MAP_FAILED)
    throw Refusal{ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY};
  Mapping.reset(Start, [Total](void *Pages) { munmap(Pages, Total); });

  auto *First = reinterpret_cast<std::byte *>(
      roundUp(reinterpret_cast<uintptr_t>(Start) + Fence, Unit));
  Data = First + Inner - roundUp(Size, Alignment);
  if (!Accessible)
    return;
  if (mprotect(First, Inner, PROT_READ | PROT_WRITE) != 0)
    throw Refusal{ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY};
  std::memset(Data, 0xa5, std::min(Size, MaxJunk));
}

Region *findRegion(const void *Address, size_t Size) {
  auto Next = regions().upper_bound(Address);
  if (Next != regions().begin() && std::prev(Next)->second.end() > Address)
    --Next;
  const void *End = static_cast<const std::byte *>(Address) + Size;
  return Next != regions().end() && Next->first < End ? &Next->second : nullptr;
}

void addRegion(Region New) {
  require(!findRegion(New.Address, New.Size),
          "the range overlaps memory that the driver already has");
  const void *Key = New.Address;
  regions().emplace(Key, std::move(New));
}

void removeRegion(const Region &Old) {
  require(!Old.Uses || isLost(),
          "the memory is in use by a command that nobody has waited for");
  const void *Key = Old.Address;
  regions().erase(Key);
}

} // namespace gfx::test_driver
