// OpenMP's calls for a device's memory. Those that may fail give 0 for success.
#include "runtime/api/OpenMPMemory.h"

#include "runtime/device/DriverUse.h"
#include "runtime/support/HostMemory.h"
#include "runtime/support/Override.h"

#include <cstring>

using namespace gfx;

namespace {

DeviceMemory &memory() { return runtime().Ranges.Addressed; }

/// Null for the host. It needs a DriverUse.
Gpu *findDevice(int Number) {
  DeviceList &Devices = runtime().Devices;
  return Devices.findDefault() && Devices.isOpenMPDevice(Number)
             ? Devices.find(Number)
             : nullptr;
}

/// Runs \p Work after all that is queued. An error stops the program.
template <typename Fn> auto inDriver(const char *Call, Fn Work) {
  KeepErrno Guard;
  session().Tasks.finish();
  const DriverUse Use;
  try {
    return Work();
  } catch (const Error &Problem) {
    stop(Call, Problem.what());
  }
}

/// One side of a rectangular copy.
struct Array {
  /// The same for its element at \p Index, whose own elements have \p Size
  /// bytes.
  Array at(size_t Index, size_t Rank, size_t Size) const {
    for (size_t D = 1; D < Rank; ++D)
      Size *= Extents[D];
    return {Address + (Offsets[0] + Index) * Size, Offsets + 1, Extents + 1};
  }

  uint64_t Address;
  const size_t *Offsets, *Extents;
};

void copyBox(Array To, Array From, std::span<const size_t> Volume,
             size_t Size) {
  const size_t Rank = Volume.size();
  if (Rank == 1)
    return memory().copy(To.at(0, 1, Size).Address, From.at(0, 1, Size).Address,
                         Volume[0] * Size);
  for (size_t I = 0; I < Volume[0]; ++I)
    copyBox(To.at(I, Rank, Size), From.at(I, Rank, Size), Volume.subspan(1),
            Size);
}

} // namespace

GFX_EXPORT void *__gfx_omp_target_alloc(size_t Size, int Device) {
  return inDriver("omp_target_alloc", [&] {
    Gpu *Where = findDevice(Device);
    return Where  ? pointerTo(memory().allocate(Size, *Where))
           : Size ? std::malloc(Size)
                  : nullptr;
  });
}

GFX_EXPORT void __gfx_omp_target_free(void *Address, int Device) {
  inDriver("omp_target_free", [&] {
    if (!Address || memory().free(addressOf(Address)))
      return;
    if (findDevice(Device))
      throw Error("omp_target_alloc has not given this address for this "
                  "device, or it is freed already");
    std::free(Address);
  });
}

GFX_EXPORT int __gfx_omp_target_memcpy(void *To, const void *From, size_t Size,
                                       size_t ToOffset, size_t FromOffset,
                                       int /*ToDevice*/, int /*FromDevice*/) {
  if (!To || !From)
    return Size ? EINVAL : 0;
  inDriver("omp_target_memcpy", [&] {
    memory().copy(addressOf(To) + ToOffset, addressOf(From) + FromOffset, Size);
  });
  return 0;
}

GFX_EXPORT int __gfx_omp_target_memcpy_rect(
    void *To, const void *From, size_t Size, int Rank, const size_t *Volume,
    const size_t *ToOffsets, const size_t *FromOffsets, const size_t *ToExtents,
    const size_t *FromExtents, int /*ToDevice*/, int /*FromDevice*/) {
  constexpr int MostDimensions = 64;
  if (!To && !From)
    return MostDimensions;
  if (!To || !From || Rank < 1 || Rank > MostDimensions)
    return EINVAL;
  inDriver("omp_target_memcpy_rect", [&] {
    copyBox({addressOf(To), ToOffsets, ToExtents},
            {addressOf(From), FromOffsets, FromExtents},
            {Volume, static_cast<size_t>(Rank)}, Size);
  });
  return 0;
}

GFX_EXPORT void *__gfx_omp_target_memset(void *Address, int Value, size_t Size,
                                         int /*Device*/) {
  constexpr size_t MostAtOnce = 16 << 20;
  const std::vector<char> Filled(std::min(Size, MostAtOnce),
                                 static_cast<char>(Value));
  inDriver("omp_target_memset", [&] {
    for (size_t Done = 0; Done < Size; Done += MostAtOnce)
      memory().copy(addressOf(Address) + Done, addressOf(Filled.data()),
                    std::min(Size - Done, MostAtOnce));
  });
  return Address;
}

GFX_EXPORT int __gfx_omp_target_associate_ptr(const void *Host,
                                              const void *Address, size_t Size,
                                              size_t Offset, int /*Device*/) {
  return inDriver("omp_target_associate_ptr", [&] {
    return memory().associate(spanOf(Host, Size), addressOf(Address) + Offset)
               ? 0
               : EINVAL;
  });
}

GFX_EXPORT int __gfx_omp_target_disassociate_ptr(const void *Host,
                                                 int /*Device*/) {
  return inDriver("omp_target_disassociate_ptr", [&] {
    Costs Spent;
    return runtime().Ranges.Mapped.disassociate(addressOf(Host), Spent)
               ? 0
               : EINVAL;
  });
}

GFX_EXPORT int __gfx_omp_target_is_accessible(const void * /*Address*/,
                                              size_t /*Size*/, int Device) {
  return inDriver("omp_target_is_accessible", [&] {
    const Gpu *Where = findDevice(Device);
    return !Where || Where->info().AnyHostPointer;
  });
}

/// For 'use_device_ptr' and 'use_device_addr', where -1 is the default device.
GFX_EXPORT void *__gfx_omp_to_device(const void *Pointer, int Device) {
  return inDriver("use_device_ptr", [&] {
    Gpu *Where =
        findDevice(Device < 0 ? defaultOpenMPDevice().value_or(0) : Device);
    return pointerTo(Where ? memory().toDevice(addressOf(Pointer), *Where)
                           : addressOf(Pointer));
  });
}

GFX_EXPORT void *__gfx_omp_get_mapped_ptr(const void *Pointer, int Device) {
  if (!runtime().Devices.isOpenMPDevice(Device))
    return pointerTo(addressOf(Pointer));
  return runtime().Ranges.Mapped.isPresent(addressOf(Pointer))
             ? __gfx_omp_to_device(Pointer, Device)
             : nullptr;
}

/// For 'is_device_ptr' and 'has_device_addr'.
GFX_EXPORT void *__gfx_omp_to_host(const void *Pointer) {
  KeepErrno Guard;
  const uint64_t Given = addressOf(Pointer), Host = memory().toHost(Given);
  if (char Byte = 0; Host == Given && Given != 0 &&
                     !runtime().Ranges.isClaimed({Given - 1, Given + 1}) &&
                     !tryRead(&Byte, {Given, Given + 1}) &&
                     !tryRead(&Byte, {Given - 1, Given}))
    stop("is_device_ptr", "this address is in no memory from omp_target_alloc "
                          "or 'use_device_ptr'");
  return pointerTo(Host);
}
