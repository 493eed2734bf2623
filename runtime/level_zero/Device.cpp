// Implements the device interface with Level Zero.
#include "runtime/level_zero/Device.h"
#include "runtime/DeviceChecks.h"
#include "runtime/Lazy.h"
#include "runtime/level_zero/Kernel.h"
#include "runtime/level_zero/Memory.h"

namespace gfx::level_zero {
namespace {

std::byte *locate(const Buffer &Any, size_t Offset, size_t Size) {
  checkRange(Any, Offset, Size);
  return Memory::addressOf(Any) + Offset;
}

struct Resources {
  explicit Resources(const Description &Gpu) : Owner(Gpu), Heap(Owner) {}

  Context Owner;
  Allocator Heap;
};

class LevelZeroDevice final : public Device {
public:
  explicit LevelZeroDevice(const Description &Gpu)
      : Device(Gpu.Info), Gpu(Gpu) {}

  std::unique_ptr<Buffer> allocate(size_t Size) override {
    checkAllocation(info(), Size);
    return heap().allocate(Size);
  }

  std::unique_ptr<Buffer> allocateHost(size_t Size) override {
    return heap().allocateHost(Size);
  }

  std::unique_ptr<Buffer> pin(void *Host, size_t Size, bool ReadOnly) override {
    if (info().PinRoute.empty())
      return nullptr;
    return heap().pin(Host, Size, ReadOnly);
  }

  Event upload(const Buffer &To, size_t Offset, const void *From, size_t Size,
               Lane Where) override {
    return heap().transfer(Where, locate(To, Offset, Size), From, Size, From);
  }

  Event download(void *To, const Buffer &From, size_t Offset, size_t Size,
                 Lane Where) override {
    return heap().transfer(Where, To, locate(From, Offset, Size), Size, To);
  }

  Event copy(const Buffer &To, size_t ToOffset, const Buffer &From,
             size_t FromOffset, size_t Size) override {
    return context().copy(Lane::Main, locate(To, ToOffset, Size),
                          locate(From, FromOffset, Size), Size);
  }

  std::unique_ptr<Kernel> load(CodeFormat Format,
                               std::span<const std::byte> Code) override {
    return std::make_unique<LevelZeroKernel>(context(), Format, Code);
  }

  Event launch(const Kernel &Code, uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments) override {
    checkGroupSize(Code, GroupSize);
    return static_cast<const LevelZeroKernel &>(Code).launch(Groups, GroupSize,
                                                             Arguments);
  }

  void order(Lane Where, Event After) override {
    context().work().order(Where, After);
  }

  void wait(Event Until) override {
    if (Started.exists())
      context().work().wait(Until);
  }

  void finish() override {
    if (Started.exists())
      context().work().finish();
  }

private:
  Context &context() { return Started.get(Gpu).Owner; }
  Allocator &heap() { return Started.get(Gpu).Heap; }

  Description Gpu;
  Lazy<Resources> Started;
};

} // namespace

std::unique_ptr<Device> makeDevice(const Description &Gpu) {
  return std::make_unique<LevelZeroDevice>(Gpu);
}

} // namespace gfx::level_zero
