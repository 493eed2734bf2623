// Implements the device interface with OpenCL.
#include "runtime/backends/opencl/Device.h"
#include "runtime/backends/opencl/Kernel.h"
#include "runtime/backends/opencl/Memory.h"
#include "runtime/device/DeviceChecks.h"
#include "runtime/support/Lazy.h"

namespace gfx::opencl {
namespace {

cl_mem locate(const Buffer &Any, size_t Offset, size_t Size) {
  checkRange(Any, Offset, Size);
  return Memory::from(Any).object();
}

class OpenCLDevice final : public Device {
public:
  explicit OpenCLDevice(const Description &Target)
      : Device(Target.Info), Target(Target) {}

  std::unique_ptr<Buffer> allocate(size_t Size) override {
    checkAllocation(info(), Size);
    return Memory::allocate(context(), Size);
  }

  std::unique_ptr<Buffer> allocateHost(size_t Size) override {
    checkAllocation(info(), Size);
    return Memory::allocateHost(context(), Size);
  }

  std::unique_ptr<Buffer> pin(void *Host, size_t Size, bool ReadOnly) override {
    if (info().PinRoute.empty())
      return nullptr;
    Context &Owner = context();
    if (!worksInPlace(Host, Size, ReadOnly) && !Owner.isUsm(spanOf(Host, Size)))
      return nullptr;
    try {
      return Memory::share(Owner, Host, Size, ReadOnly);
    } catch (const Error &Failure) {
      if (Failure.deviceLost())
        throw;
      return nullptr;
    }
  }

  std::vector<std::unique_ptr<Device>> twinForEachRoute() const override {
    std::vector<std::unique_ptr<Device>> Twins;
    if (!info().PinRoute.empty())
      Twins.push_back(makeDevice(Target));
    if (info().AnyHostPointer && Target.InPlaceAlignment) {
      Description WithoutSvm = Target;
      WithoutSvm.Info.AnyHostPointer = false;
      WithoutSvm.Info.PinRoute = HostPointerRoute;
      Twins.push_back(makeDevice(WithoutSvm));
    }
    return Twins;
  }

  Event upload(const Buffer &To, size_t Offset, const void *From, size_t Size,
               Stream Where) override {
    return context().submit(Where, [&](const Slot &Next, cl_event *Done) {
      GFX_CL(clEnqueueWriteBuffer, Next.Queue, locate(To, Offset, Size),
             CL_FALSE, Offset, Size, From, Next.waitCount(), Next.waitList(),
             Done);
    });
  }

  Event download(void *To, const Buffer &From, size_t Offset, size_t Size,
                 Stream Where) override {
    return context().submit(Where, [&](const Slot &Next, cl_event *Done) {
      GFX_CL(clEnqueueReadBuffer, Next.Queue, locate(From, Offset, Size),
             CL_FALSE, Offset, Size, To, Next.waitCount(), Next.waitList(),
             Done);
    });
  }

  Event copy(const Buffer &To, size_t ToOffset, const Buffer &From,
             size_t FromOffset, size_t Size) override {
    return context().submit(Stream::Main, [&](const Slot &Next,
                                              cl_event *Done) {
      GFX_CL(clEnqueueCopyBuffer, Next.Queue, locate(From, FromOffset, Size),
             locate(To, ToOffset, Size), FromOffset, ToOffset, Size,
             Next.waitCount(), Next.waitList(), Done);
    });
  }

  std::unique_ptr<Kernel> load(CodeFormat Format,
                               std::span<const std::byte> Code) override {
    return std::make_unique<OpenCLKernel>(context(), Format, Code);
  }

  Event launch(const Kernel &Code, uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments) override {
    checkGroupSize(Code, GroupSize);
    return static_cast<const OpenCLKernel &>(Code).launch(Groups, GroupSize,
                                                          Arguments);
  }

  void wait(Event Until) override {
    if (Started.exists())
      context().work().wait(Until);
  }

  bool hasPassed(Event Point) override {
    const auto Done = context().work().find(Point);
    return !Done || !isPending(Done.get());
  }

  void finish() override {
    if (Started.exists())
      context().work().finish();
  }

  void limitWaits(unsigned Seconds) override {
    Target.Info.WaitLimit = Seconds;
  }

private:
  Context &context() { return Started.get(Target); }

  /// A range that kernels write is never rounded outward: a driver that copied
  /// after all would overwrite its neighbours.
  bool worksInPlace(void *Host, size_t Size, bool ReadOnly) const {
    if (info().AnyHostPointer || ReadOnly)
      return true;
    return reinterpret_cast<uintptr_t>(Host) % Target.InPlaceAlignment == 0 &&
           Size % Target.InPlaceAlignment == 0;
  }

  Description Target;
  Lazy<Context> Started;
};

} // namespace

std::unique_ptr<Device> makeDevice(const Description &Target) {
  return std::make_unique<OpenCLDevice>(Target);
}

} // namespace gfx::opencl
