// OpenACC's calls about data. Each does what a directive would, or what
// OpenMP's call does.
#include "gfx/openacc/openacc.h"
#include "runtime/api/OpenMPMemory.h"
#include "runtime/device/DriverUse.h"
#include "runtime/queue/Signals.h"
#include "runtime/support/Override.h"

using namespace gfx;

namespace {

/// Stands in messages where a directive's file and line would.
struct Call {
  explicit Call(const char *Name) {
    Region.Version = GFX_ABI_VERSION;
    Region.Flags = GFX_REGION_OFFLOAD;
    Region.File = Region.Function = Name;
    Region.State = &State;
  }

  void transfer(GfxClause Data) const {
    KeepErrno Guard;
    Data.Flags |= GFX_CLAUSE_MAPPED;
    const GfxClause List[] = {{GFX_CLAUSE_TARGET,
                               GFX_CLAUSE_MAPPED | GFX_CLAUSE_OPENACC, nullptr,
                               nullptr, 0, -1, 0},
                              Data};
    launchInOrder(session(), Region, List, nullptr, 0, nullptr);
  }

  GfxRegion Region = {};
  void *State = nullptr;
};

template <GfxClauseKind Kind, uint32_t Flags>
void transfer(const char *Name, void *Host, size_t Size) {
  static const Call Own(Name);
  Own.transfer(
      {Kind, Flags, "its argument", Host, 0, static_cast<int64_t>(Size), 1});
}

constexpr uint32_t Finalizes = GFX_CLAUSE_FREE | GFX_CLAUSE_DELETE,
                   Updates = GFX_CLAUSE_ALWAYS | GFX_CLAUSE_PRESENT;

int deviceNumber() { return defaultOpenMPDevice().value_or(0); }

bool isOnHost() {
  const DriverUse InDriver;
  return !currentDevice();
}

/// To ask a device without addresses for one would end its having a copy.
void *addressIfAny(void *Host) {
  {
    const DriverUse InDriver;
    const Gpu *Device = currentDevice();
    if (!Device || !Device->info().BuffersHaveAddresses)
      return Host;
  }
  return acc_deviceptr(Host);
}

const Call &declaration() {
  static const Call Own("acc declare");
  return Own;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
GFX_EXPORT void acc_copyin_async(void *Host, size_t Size, int /*Queue*/) {
  transfer<GFX_CLAUSE_IN, GFX_CLAUSE_ALLOC>("acc_copyin", Host, Size);
}
GFX_EXPORT void acc_create_async(void *Host, size_t Size, int /*Queue*/) {
  transfer<GFX_CLAUSE_NOCOPY, GFX_CLAUSE_ALLOC>("acc_create", Host, Size);
}
GFX_EXPORT void *acc_copyin(void *Host, size_t Size) {
  acc_copyin_async(Host, Size, acc_async_sync);
  return addressIfAny(Host);
}
GFX_EXPORT void *acc_create(void *Host, size_t Size) {
  acc_create_async(Host, Size, acc_async_sync);
  return addressIfAny(Host);
}
GFX_EXPORT void acc_copyout(void *Host, size_t Size) {
  transfer<GFX_CLAUSE_OUT, GFX_CLAUSE_FREE>("acc_copyout", Host, Size);
}
GFX_EXPORT void acc_copyout_finalize(void *Host, size_t Size) {
  transfer<GFX_CLAUSE_OUT, Finalizes>("acc_copyout_finalize", Host, Size);
}
GFX_EXPORT void acc_delete(void *Host, size_t Size) {
  transfer<GFX_CLAUSE_NOCOPY, GFX_CLAUSE_FREE>("acc_delete", Host, Size);
}
GFX_EXPORT void acc_delete_finalize(void *Host, size_t Size) {
  transfer<GFX_CLAUSE_NOCOPY, Finalizes>("acc_delete_finalize", Host, Size);
}
GFX_EXPORT void acc_update_device(void *Host, size_t Size) {
  transfer<GFX_CLAUSE_IN, Updates>("acc_update_device", Host, Size);
}
GFX_EXPORT void acc_update_self(void *Host, size_t Size) {
  transfer<GFX_CLAUSE_OUT, Updates>("acc_update_self", Host, Size);
}

/// A launch finds the device's copy of whatever a pointer leads to.
GFX_EXPORT void acc_attach(const void * /*Pointer*/) {}

GFX_EXPORT int acc_is_present(void *Host, size_t Size) {
  return isOnHost() || runtime().Ranges.Mapped.holds(spanOf(Host, Size));
}

GFX_EXPORT void *acc_deviceptr(void *Host) {
  return __gfx_omp_get_mapped_ptr(Host, deviceNumber());
}

GFX_EXPORT void *acc_hostptr(void *Device) {
  void *Host = pointerTo(runtime().Ranges.Addressed.toHost(addressOf(Device)));
  return acc_is_present(Host, 0) ? Host : nullptr;
}

GFX_EXPORT void *acc_malloc(size_t Size) {
  return __gfx_omp_target_alloc(Size, deviceNumber());
}
GFX_EXPORT void acc_free(void *Device) {
  __gfx_omp_target_free(Device, deviceNumber());
}
GFX_EXPORT void __gfx_acc_memcpy(void *To, const void *From, size_t Size) {
  if (__gfx_omp_target_memcpy(To, From, Size, 0, 0, 0, 0) != 0)
    stop("acc_memcpy", "an address is null");
}

GFX_EXPORT void acc_map_data(void *Host, void *Device, size_t Size) {
  if (isOnHost())
    return acc_create_async(Host, Size, acc_async_sync);
  if (__gfx_omp_target_associate_ptr(Host, Device, Size, 0, 0) != 0)
    stop("acc_map_data",
         "the host's data is present already, the device's is not from "
         "acc_malloc, or this device's memory has no addresses");
}

GFX_EXPORT void acc_unmap_data(void *Host) {
  if (isOnHost())
    return acc_delete_finalize(Host, 0);
  if (__gfx_omp_target_disassociate_ptr(Host, 0) != 0)
    stop("acc_unmap_data", "acc_map_data has not been given this address");
}
// NOLINTEND(readability-identifier-naming)

/// Starts the data region of a 'declare' in a function, for one operand.
GFX_EXPORT void *__gfx_acc_enter(int Kind, int Flags, const char *Name,
                                 const void *Base, int64_t First, int64_t Count,
                                 int64_t Size) {
  auto *Data = new GfxClause{static_cast<uint32_t>(Kind),
                             static_cast<uint32_t>(Flags | GFX_CLAUSE_ALLOC),
                             Name,
                             Base,
                             First,
                             Count,
                             Size};
  declaration().transfer(*Data);
  return Data;
}

/// Takes the variable that holds what that has returned.
GFX_EXPORT void __gfx_acc_leave(void **Entered) {
  const std::unique_ptr<GfxClause> Data(static_cast<GfxClause *>(*Entered));
  Data->Flags ^= GFX_CLAUSE_ALLOC | GFX_CLAUSE_FREE;
  declaration().transfer(*Data);
}
