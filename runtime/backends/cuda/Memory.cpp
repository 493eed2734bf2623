// Allocates, registers and frees CUDA memory.
#include "runtime/backends/cuda/Memory.h"

namespace gfx::cuda {

std::unique_ptr<Memory> Memory::allocate(Context &Owner, size_t Size) {
  Current Scope(Owner);
  Address OnDevice = 0;
  GFX_CUDA(cuMemAlloc, &OnDevice, Size);
  return std::unique_ptr<Memory>(
      new Memory(Owner, Origin::Device, Size, nullptr, OnDevice));
}

std::unique_ptr<Memory> Memory::allocateManaged(Context &Owner, size_t Size) {
  Current Scope(Owner);
  Address Start = 0;
  GFX_CUDA(cuMemAllocManaged, &Start, Size, AttachGlobal);
  return std::unique_ptr<Memory>(new Memory(
      Owner, Origin::Device, Size, reinterpret_cast<void *>(Start), Start));
}

std::unique_ptr<Memory> Memory::adoptLocked(Context &Owner, Origin From,
                                            void *Host, size_t Size) {
  std::unique_ptr<Memory> Locked(new Memory(Owner, From, Size, Host, 0));
  GFX_CUDA(cuMemHostGetDevicePointer, &Locked->OnDevice, Host, 0);
  return Locked;
}

std::unique_ptr<Memory> Memory::allocateHost(Context &Owner, size_t Size) {
  Current Scope(Owner);
  void *Host = nullptr;
  GFX_CUDA(cuMemHostAlloc, &Host, Size, HostDeviceMap);
  return adoptLocked(Owner, Origin::Host, Host, Size);
}

std::unique_ptr<Memory> Memory::registerHost(Context &Owner, void *Host,
                                             size_t Size, bool ReadOnly) {
  Current Scope(Owner);
  // Not rounded to pages: a copy that spans registered and other memory fails.
  unsigned Flags = HostDeviceMap | (ReadOnly ? HostRegisterReadOnly : 0);
  if (api().cuMemHostRegister(Host, Size, Flags) != Success)
    return nullptr;
  return adoptLocked(Owner, Origin::Registered, Host, Size);
}

std::unique_ptr<Memory> Memory::borrow(Context &Owner, void *Host,
                                       size_t Size) {
  return std::unique_ptr<Memory>(new Memory(Owner, Origin::Borrowed, Size, Host,
                                            reinterpret_cast<Address>(Host)));
}

Memory::~Memory() {
  Current Scope(Owner, std::nothrow);
  Owner.drain();
  switch (From) {
  case Origin::Device:
    api().cuMemFree(OnDevice);
    break;
  case Origin::Host:
    api().cuMemFreeHost(host());
    break;
  case Origin::Registered:
    api().cuMemHostUnregister(host());
    break;
  case Origin::Borrowed:
    break;
  }
}

} // namespace gfx::cuda
