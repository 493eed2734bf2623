// Checks that every back end makes, on input that a driver might not survive.
#pragma once

#include "runtime/device/Device.h"

#include <cstring>

namespace gfx {

inline void checkAllocation(const DeviceInfo &Info, size_t Size) {
  if (Size > Info.MaxAllocation)
    throw Error("cannot allocate " + std::to_string(Size) + " bytes: " +
                    Info.Name + " allows " + std::to_string(Info.MaxAllocation),
                ErrorKind::OutOfMemory);
}

inline void checkRange(const Buffer &Memory, size_t Offset, size_t Size) {
  if (Offset > Memory.size() || Size > Memory.size() - Offset)
    throw Error("cannot copy " + std::to_string(Size) + " bytes at offset " +
                std::to_string(Offset) + " of a buffer of " +
                std::to_string(Memory.size()));
}

inline void checkGroupSize(const Kernel &Code, uint32_t GroupSize) {
  if (GroupSize > Code.maxGroupSize())
    throw Error("cannot launch groups of " + std::to_string(GroupSize) +
                " threads: the kernel allows " +
                std::to_string(Code.maxGroupSize()));
}

/// For devices that take SPIR-V. Intel's compiler ends the process when it
/// meets a version that it does not know.
inline void checkSpirvOrNative(CodeFormat Format,
                               std::span<const std::byte> Code) {
  if (Format == CodeFormat::Ptx)
    throw Error("this device does not take PTX");
  if (Format == CodeFormat::Native)
    return;

  struct {
    uint32_t Magic, Version, Generator, Bound, Schema;
  } Header{};
  if (Code.size() >= sizeof(Header))
    std::memcpy(&Header, Code.data(), sizeof(Header));
  if (Header.Magic != 0x07230203 || Code.size() % sizeof(uint32_t) != 0)
    throw Error("the code is not SPIR-V");
  if (Header.Version > 0x00010200)
    throw Error("the code is newer than SPIR-V 1.2");
}

} // namespace gfx
