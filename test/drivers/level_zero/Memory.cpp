// Allocates memory, and takes in the program's own by memmap or by import.
#include "test/drivers/level_zero/Memory.h"
#include "test/drivers/level_zero/Counts.h"
#include "test/drivers/level_zero/Region.h"
#include "test/drivers/level_zero/Role.h"

#include <bit>
#include <cstring>
#include <sys/mman.h>

namespace gfx::test_driver {
namespace {

struct MemmapDesc {
  uint32_t Type;
  const void *Next;
  void *Memory;
  uint64_t Size;
};

constexpr uint32_t MemmapType = 0x20037;
constexpr ze_host_mem_alloc_flags_t ReadOnlyFlag = 1U << 4;

const MemmapDesc *findMemmap(const void *Chain) {
  const auto *Link = static_cast<const MemmapDesc *>(Chain);
  while (Link && Link->Type != MemmapType)
    Link = static_cast<const MemmapDesc *>(Link->Next);
  return Link;
}

/// Like Intel's driver, this looks only at the head of the chain.
bool relaxesLimits(const void *Chain) {
  const auto *Head =
      static_cast<const ze_relaxed_allocation_limits_exp_desc_t *>(Chain);
  return Head && !role().NoRelaxedLimits &&
         Head->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC &&
         (Head->flags & ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE);
}

void checkRequest(size_t Size, size_t Alignment, const void *Chain) {
  require(Size != 0, "the size is zero");
  require(Alignment == 0 || std::has_single_bit(Alignment),
          "the alignment is not a power of two");
  if (Size > (relaxesLimits(Chain) ? role().Memory : role().MaxAllocation))
    throw Refusal{ZE_RESULT_ERROR_UNSUPPORTED_SIZE};
}

uint64_t deviceMemoryInUse() {
  uint64_t Total = 0;
  for (const auto &[Address, Each] : regions())
    Total += Each.From == Origin::Device ? Each.Size : 0;
  return Total;
}

/// The caller gets an address that faults for device memory.
void *allocate(Origin From, const Context &Owner, size_t Size,
               size_t Alignment) {
  Alignment = std::max<size_t>(Alignment, 64);
  Fenced Bytes(Size, Alignment);
  Fenced Shown = From == Origin::Device
                     ? Fenced(Size, Alignment, /*Accessible=*/false)
                     : Bytes;
  addRegion({From, &Owner, Shown.data(), Size, Bytes.data(), false,
             std::vector{Bytes, Shown}});
  Counts.BytesAllocated += Size;
  return Shown.data();
}

/// Asks the kernel about every page that a range touches.
bool permits(int Advice, void *Address, size_t Size) {
  size_t Lead = reinterpret_cast<uintptr_t>(Address) % PageSize;
  return !madvise(static_cast<char *>(Address) - Lead, Lead + Size, Advice);
}

bool isWritable(void *Address, size_t Size) {
  return permits(MADV_POPULATE_WRITE, Address, Size);
}

void takeIn(Origin From, const Context *Owner, void *Start, size_t Size,
            bool ReadOnly) {
  require(permits(MADV_POPULATE_READ, Start, Size),
          "the program cannot read all of these pages");
  auto *Address = static_cast<std::byte *>(Start);
  addRegion({From, Owner, Address, Size, Address, ReadOnly});
  ++Counts.Imports;
}

void *mapPages(const Context &Owner, const MemmapDesc &Desc, bool ReadOnly) {
  require((reinterpret_cast<uintptr_t>(Desc.Memory) | Desc.Size) % PageSize ==
              0,
          "a memmap is not of whole pages");
  if ((!ReadOnly || role().MemmapWritable) &&
      !isWritable(Desc.Memory, Desc.Size))
    throw Refusal{ZE_RESULT_ERROR_INVALID_ARGUMENT};
  while (Region *Old = findRegion(Desc.Memory, Desc.Size)) {
    if (Old->From != Origin::Cached)
      break;
    if (Old->Address == Desc.Memory && Old->Size == Desc.Size) {
      Old->From = Origin::Memmap;
      Old->Owner = &Owner;
      return Desc.Memory;
    }
    removeRegion(*Old);
  }
  takeIn(Origin::Memmap, &Owner, Desc.Memory, Desc.Size, ReadOnly);
  return Desc.Memory;
}

void allocDevice(ze_context_handle_t Handle,
                 const ze_device_mem_alloc_desc_t *Desc, size_t Size,
                 size_t Alignment, ze_device_handle_t Device, void **Out) {
  check(Device);
  requireType(Desc, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  checkRequest(Size, Alignment, Desc->pNext);
  if (deviceMemoryInUse() + Size > role().Memory)
    throw Refusal{ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY};
  *Out = allocate(Origin::Device, get<Context>(Handle), Size, Alignment);
}

void allocHost(ze_context_handle_t Handle, const ze_host_mem_alloc_desc_t *Desc,
               size_t Size, size_t Alignment, void **Out) {
  requireType(Desc, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  checkRequest(Size, Alignment, Desc->pNext);
  const MemmapDesc *Memmap = findMemmap(Desc->pNext);
  if (!Memmap || !role().Memmap) {
    *Out = allocate(Origin::Host, get<Context>(Handle), Size, Alignment);
    return;
  }
  require(Memmap->Size == Size, "a memmap has two different sizes");
  *Out = mapPages(get<Context>(Handle), *Memmap, Desc->flags & ReadOnlyFlag);
}

/// Under reuse-cache-later, the cache is full while the first context that
/// frees a memmap lives.
bool staysMapped(const Region &Old, ze_context_handle_t Freeing) {
  if (Old.From != Origin::Memmap)
    return false;
  static const ze_context_handle_t First = Freeing;
  return role().ReuseCache || (role().ReuseCacheLater && Freeing != First);
}

/// A copy stands for the old pages, as if the program had replaced them.
void keepMapped(const Region &Old) {
  Fenced Pages(Old.Size, PageSize);
  std::memcpy(Pages.data(), Old.Bytes, Old.Size);
  addRegion({Origin::Cached, nullptr, Old.Address, Old.Size, Pages.data(),
             Old.ReadOnly, std::vector{Pages}});
}

void freeMemory(ze_context_handle_t Handle, void *Address) {
  const Region *Found = findRegion(Address);
  require(Found && Found->Address == Address &&
              Found->Owner == &get<Context>(Handle),
          "the address does not start an allocation of this context");
  const Region Old = *Found;
  removeRegion(*Found);
  if (staysMapped(Old, Handle))
    keepMapped(Old);
}

void describeMemory(ze_context_handle_t Handle, const void *Address,
                    ze_memory_allocation_properties_t *Out,
                    ze_device_handle_t * /*Device*/) {
  get<Context>(Handle);
  requireType(Out, ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  const Region *Found = findRegion(Address);
  Out->type = ZE_MEMORY_TYPE_UNKNOWN;
  if (Found && Found->From != Origin::Import)
    Out->type = Found->From == Origin::Device ? ZE_MEMORY_TYPE_DEVICE
                                              : ZE_MEMORY_TYPE_HOST;
}

/// Unlike a memmap, an import may start and end anywhere.
void importPointer(ze_driver_handle_t Driver, void *Address, size_t Size) {
  check(Driver);
  require(Size != 0, "the size is zero");
  if (role().ImportPages) {
    size_t Lead = reinterpret_cast<uintptr_t>(Address) % PageSize;
    Address = static_cast<char *>(Address) - Lead;
    Size = (Lead + Size + PageSize - 1) / PageSize * PageSize;
  }
  takeIn(Origin::Import, nullptr, Address, Size, !isWritable(Address, Size));
}

const Region *findImport(ze_driver_handle_t Driver, void *Address) {
  check(Driver);
  const Region *Found = findRegion(Address);
  return Found && Found->From == Origin::Import ? Found : nullptr;
}

void releaseImport(ze_driver_handle_t Driver, void *Address) {
  const Region *Found = findImport(Driver, Address);
  require(Found, "the address is not imported");
  removeRegion(*Found);
}

void getImportBase(ze_driver_handle_t Driver, void *Address, void **Base) {
  const Region *Found = findImport(Driver, Address);
  if (!Found)
    throw Refusal{ZE_RESULT_ERROR_INVALID_ARGUMENT};
  if (Base)
    *Base = Found->Address;
}

template <auto Function, typename... Types>
std::pair<std::string, void *> extension(const char *Name) {
  ze_result_t (*Slot)(ze_driver_handle_t, Types...) = nullptr;
  provide<Function>(Slot, Name);
  return {Name, reinterpret_cast<void *>(Slot)};
}

} // namespace

std::map<std::string, void *> importFunctions() {
  return {extension<importPointer, void *, size_t>(
              "zexDriverImportExternalPointer"),
          extension<releaseImport, void *>("zexDriverReleaseImportedPointer"),
          extension<getImportBase, void *, void **>(
              "zexDriverGetHostPointerBaseAddress")};
}

} // namespace gfx::test_driver

using namespace gfx::test_driver;

ze_result_t zeGetMemProcAddrTable(ze_api_version_t, ze_mem_dditable_t *Table) {
  provide<allocDevice>(Table->pfnAllocDevice, "zeMemAllocDevice");
  provide<allocHost>(Table->pfnAllocHost, "zeMemAllocHost");
  provide<freeMemory>(Table->pfnFree, "zeMemFree");
  provide<describeMemory>(Table->pfnGetAllocProperties,
                          "zeMemGetAllocProperties");
  importFunctions(); // Declares their names.
  return ZE_RESULT_SUCCESS;
}
