// Allocates OpenCL memory, and keeps host memory coherent by mapping it.
#include "runtime/backends/opencl/Memory.h"

#include <cstdlib>

namespace gfx::opencl {

/// CL_MEM_ALLOW_UNRESTRICTED_SIZE_INTEL, which Khronos's headers lack.
constexpr cl_mem_flags UnrestrictedSize = 1U << 23;

static Owned<cl_mem> createBuffer(Context &Owner, cl_mem_flags Flags,
                                  size_t Size, void *Host) {
  const Description &Target = Owner.target();
  if (Size > Target.UsualMaxAllocation && Size <= Target.Info.MaxAllocation)
    Flags |= UnrestrictedSize;
  return GFX_CL_CREATE(clCreateBuffer, Owner.handle(), Flags, Size, Host);
}

std::unique_ptr<Memory> Memory::allocate(Context &Owner, size_t Size) {
  std::unique_ptr<Memory> Result(new Memory(Owner, Size, nullptr));
  Result->Object = createBuffer(Owner, CL_MEM_READ_WRITE, Size, nullptr);
  return Result;
}

std::unique_ptr<Memory> Memory::allocateUsm(Context &Owner, size_t Size) {
  const UsmApi &Usm = *Owner.target().Usm;
  const cl_mem_properties_intel Large[] = {CL_MEM_FLAGS, UnrestrictedSize, 0};
  cl_int Status = CL_SUCCESS;
  void *Host =
      Usm.Allocate(Owner.handle(),
                   Size > Owner.target().UsualMaxAllocation ? Large : nullptr,
                   Size, Device::AllocationAlignment, &Status);
  check(Status, "clHostMemAllocINTEL");
  std::shared_ptr<void> Storage(Host, [&Owner, &Usm, Size](void *Used) {
    Owner.noteUsm(spanOf(Used, Size), /*Allocated=*/false);
    Usm.Free(Owner.handle(), Used);
  });
  Owner.noteUsm(spanOf(Host, Size), /*Allocated=*/true);
  std::unique_ptr<Memory> Result(new Memory(Owner, Size, Host));
  Result->Storage = std::move(Storage);
  return Result;
}

std::unique_ptr<Memory> Memory::allocateHost(Context &Owner, size_t Size) {
  if (Owner.target().Usm)
    return allocateUsm(Owner, Size);
  // Memory of our own is the only kind that is mapped at the same address every
  // time. Whole pages let the driver use it in place.
  size_t Padded = roundUp(Size, PageSize);
  std::shared_ptr<void> Storage(std::aligned_alloc(PageSize, Padded),
                                std::free);
  if (!Storage)
    throw Error("cannot allocate " + std::to_string(Size) + " host bytes",
                ErrorKind::OutOfMemory);
  auto Result = share(Owner, Storage.get(), Padded, /*ReadOnly=*/false);
  Result->Storage = std::move(Storage);
  return Result;
}

std::unique_ptr<Memory> Memory::share(Context &Owner, void *Host, size_t Size,
                                      bool ReadOnly) {
  std::unique_ptr<Memory> Result(new Memory(Owner, Size, Host));
  Span Bytes = spanOf(Host, Size);
  if (Owner.target().Info.AnyHostPointer || Owner.isUsm(Bytes))
    return Result;

  if (ReadOnly)
    Bytes = roundOutward(Bytes, Owner.target().InPlaceAlignment);
  if (!Owner.reserve(Bytes))
    throw Error("another buffer lies over the same host memory");
  Result->Reserved = Bytes;
  Result->ReadOnly = ReadOnly;
  cl_mem_flags Access = ReadOnly ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
  Result->Object = createBuffer(Owner, Access | CL_MEM_USE_HOST_PTR,
                                sizeOf(Bytes), pointerTo(Bytes.Begin));
  if (ReadOnly)
    return Result;

  Event Done =
      Owner.submit(Stream::Main, [&](const Slot &Next, cl_event *Last) {
        check(Result->map(Next, Last), "clEnqueueMapBuffer");
      });
  Result->Mapped = true;
  Owner.work().wait(Done);
  return Result;
}

Memory::~Memory() {
  Owner.work().drain();
  if (Mapped)
    unmapForGood();
  Object.reset();
  Owner.unreserve(Reserved);
}

void Memory::unmapForGood() {
  try {
    Owner.work().wait(
        Owner.submit(Stream::Main, [&](const Slot &Next, cl_event *Last) {
          check(unmap(Next, Last), "clEnqueueUnmapMemObject");
        }));
  } catch (const Error &) {
    // The buffer is released all the same, and a loss is reported later.
    Mapped = false;
  }
}

/// Given no event to wait for, Intel's driver for Xe2 and later copies through
/// a buffer of its own, before it looks whether the two sides are one.
cl_int Memory::refresh(const Slot &Next) const {
  cl_event Marker = nullptr;
  if (cl_int Status = api().clEnqueueMarkerWithWaitList(
          Next.Queue, Next.waitCount(), Next.waitList(), &Marker))
    return Status;
  Owned<cl_event> Before(Marker);
  return api().clEnqueueWriteBuffer(Next.Queue, object(), CL_FALSE, offset(),
                                    size(), host(), 1, &Marker, nullptr);
}

cl_int Memory::map(const Slot &Next, cl_event *Done) const {
  cl_int Status = CL_SUCCESS;
  api().clEnqueueMapBuffer(Next.Queue, object(), CL_FALSE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, size(),
                           Next.waitCount(), Next.waitList(), Done, &Status);
  return Status;
}

cl_int Memory::unmap(const Slot &Next, cl_event *Done) const {
  return api().clEnqueueUnmapMemObject(Next.Queue, object(), host(),
                                       Next.waitCount(), Next.waitList(), Done);
}

} // namespace gfx::opencl
