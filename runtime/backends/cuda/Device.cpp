// Implements the device interface with the CUDA driver API.
#include "runtime/backends/cuda/Device.h"
#include "runtime/backends/cuda/Graph.h"
#include "runtime/backends/cuda/Kernel.h"
#include "runtime/backends/cuda/Memory.h"
#include "runtime/device/DeviceChecks.h"
#include "runtime/support/Lazy.h"

namespace gfx::cuda {
namespace {

Address locate(const Buffer &Any, size_t Offset, size_t Size) {
  checkRange(Any, Offset, Size);
  return Memory::addressOf(Any) + Offset;
}

class CudaDevice final : public Device {
public:
  explicit CudaDevice(const Description &Gpu) : Device(Gpu.Info), Gpu(Gpu) {}

  std::unique_ptr<Buffer> allocate(size_t Size) override {
    checkAllocation(info(), Size);
    return Memory::allocate(context(), Size);
  }

  std::unique_ptr<Buffer> allocateHost(size_t Size) override {
    return Memory::allocateHost(context(), Size);
  }

  std::unique_ptr<Buffer> pin(void *Host, size_t Size, bool ReadOnly) override {
    if (info().PinRoute.empty())
      return nullptr;
    if (info().AnyHostPointer)
      return Memory::borrow(context(), Host, Size);
    return Memory::registerHost(context(), Host, Size,
                                ReadOnly && Gpu.RegistersReadOnly);
  }

  uint64_t freeMemory() override {
    Current Scope(context());
    size_t Free = 0, Total = 0;
    GFX_CUDA(cuMemGetInfo, &Free, &Total);
    return Free;
  }

  std::unique_ptr<Buffer> allocateMigrating(size_t Size) override {
    return Memory::allocateManaged(context(), Size);
  }

  Event prefetch(const Buffer &Any, size_t Offset, size_t Size) override {
    return context().submit(Stream::Main, [&](StreamObject *Own) {
      GFX_CUDA(cuMemPrefetchAsync, Memory::addressOf(Any) + Offset, Size,
               Gpu.Handle, Own);
    });
  }

  std::unique_ptr<Buffer> expose(void *Host, size_t Size,
                                 bool ReadOnly) override {
    if (!Gpu.RegisteredKeepsAddress)
      return nullptr;
    return Memory::registerHost(context(), Host, Size,
                                ReadOnly && Gpu.RegistersReadOnly);
  }

  Event upload(const Buffer &To, size_t Offset, const void *From, size_t Size,
               Stream Where) override {
    return context().submit(Where, [&](StreamObject *Own) {
      GFX_CUDA(cuMemcpyHtoDAsync, locate(To, Offset, Size), From, Size, Own);
    });
  }

  Event download(void *To, const Buffer &From, size_t Offset, size_t Size,
                 Stream Where) override {
    return context().submit(Where, [&](StreamObject *Own) {
      GFX_CUDA(cuMemcpyDtoHAsync, To, locate(From, Offset, Size), Size, Own);
    });
  }

  Event copy(const Buffer &To, size_t ToOffset, const Buffer &From,
             size_t FromOffset, size_t Size) override {
    return context().submit(Stream::Main, [&](StreamObject *Own) {
      GFX_CUDA(cuMemcpyDtoDAsync, locate(To, ToOffset, Size),
               locate(From, FromOffset, Size), Size, Own);
    });
  }

  std::unique_ptr<Kernel> load(CodeFormat Format,
                               std::span<const std::byte> Code) override {
    return std::make_unique<CudaKernel>(context(), Format, Code);
  }

  Event launch(const Kernel &Code, uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments) override {
    checkGroupSize(Code, GroupSize);
    const PackedLaunch Packed(Code, Groups, GroupSize, Arguments);
    return context().submit(Stream::Main, [&](StreamObject *Own) {
      GFX_CUDA(cuLaunchKernel, Packed.Params.Function, Groups, 1, 1, GroupSize,
               1, 1,
               /*SharedBytes=*/0, Own, Packed.Params.Arguments, nullptr);
    });
  }

  std::unique_ptr<Recording>
  record(std::span<const Command> Launches) override {
    return recordGraph(context(), Launches);
  }

  void wait(Event Until) override {
    if (Started.exists())
      context().wait(Until);
  }

  bool hasPassed(Event /*Point*/) override { return context().isMainIdle(); }

  void finish() override {
    if (Started.exists())
      context().finish();
  }

  void batch(const std::function<void()> &Work) override {
    // If this fails, each call tries again for itself.
    Current Scope(context(), std::nothrow);
    Work();
  }

private:
  Context &context() { return Started.get(Gpu.Handle); }

  Description Gpu;
  Lazy<Context> Started;
};

} // namespace

std::unique_ptr<Device> makeDevice(const Description &Gpu) {
  return std::make_unique<CudaDevice>(Gpu);
}

} // namespace gfx::cuda
