// Implements the device interface with Level Zero.
#include "runtime/backends/level_zero/Device.h"
#include "runtime/backends/level_zero/Kernel.h"
#include "runtime/backends/level_zero/Memory.h"
#include "runtime/backends/level_zero/Routes.h"
#include "runtime/device/DeviceChecks.h"
#include "runtime/support/HostMemory.h"
#include "runtime/support/Lazy.h"

namespace gfx::level_zero {
namespace {

std::byte *locate(const Buffer &Any, size_t Offset, size_t Size) {
  checkRange(Any, Offset, Size);
  return Memory::addressOf(Any) + Offset;
}

/// Judges a range by its two ends.
bool isWritable(void *Host, size_t Size) {
  return isPageWritable(addressOf(Host)) &&
         isPageWritable(addressOf(Host) + Size - 1);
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
    std::optional<PinRoute> Route = Chosen.get(Gpu).Route;
    if (!Route)
      return nullptr;
    if (Route == PinRoute::SystemUsm)
      return heap().pinAsItIs(Host, Size);
    bool Writable = isWritable(Host, Size);
    if (!Writable && !(ReadOnly && Protected.get(Gpu, *Route).Work))
      return nullptr;
    return heap().pin(*Route, spanOf(Host, Size),
                      !ReadOnly  ? Access::Written
                      : Writable ? Access::Read
                                 : Access::Protected);
  }

  PinChoice choosePinRoute() override {
    const ChosenRoute &Best = Chosen.get(Gpu);
    return {Best.Route ? nameOf(*Best.Route) : "", Best.Rejections};
  }

  std::vector<std::unique_ptr<Device>> twinForEachRoute() const override {
    std::vector<std::unique_ptr<Device>> Twins;
    Twins.reserve(Gpu.Routes.size());
    for (PinRoute Route : Gpu.Routes)
      Twins.push_back(makeDevice(withRoute(Gpu, Route)));
    return Twins;
  }

  Event upload(const Buffer &To, size_t Offset, const void *From, size_t Size,
               Stream Where) override {
    return heap().transfer(Where, locate(To, Offset, Size), From, Size, From);
  }

  Event download(void *To, const Buffer &From, size_t Offset, size_t Size,
                 Stream Where) override {
    return heap().transfer(Where, To, locate(From, Offset, Size), Size, To);
  }

  Event copy(const Buffer &To, size_t ToOffset, const Buffer &From,
             size_t FromOffset, size_t Size) override {
    return context().copy(Stream::Main, locate(To, ToOffset, Size),
                          locate(From, FromOffset, Size), Size);
  }

  std::unique_ptr<Kernel> load(CodeFormat Format,
                               std::span<const std::byte> Code) override {
    return std::make_unique<LevelZeroKernel>(context(), Format, Code);
  }

  Event launch(const Kernel &Code, uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments) override {
    checkGroupSize(Code, GroupSize);
    std::unique_lock Held = heap().holdPins();
    return static_cast<const LevelZeroKernel &>(Code).launch(Groups, GroupSize,
                                                             Arguments);
  }

  void wait(Event Until) override {
    if (Started.exists())
      context().work().wait(Until);
  }

  bool hasPassed(Event Point) override {
    const auto Done = context().work().find(Point);
    return !Done ||
           api().zeEventHostSynchronize(Done.get(), 0) != ZE_RESULT_NOT_READY;
  }

  void finish() override {
    if (Started.exists())
      context().work().finish();
  }

  void requireAlive() override {
    if (Started.exists())
      context().work().requireAlive();
  }

  void limitWaits(unsigned Seconds) override { Gpu.Info.WaitLimit = Seconds; }

private:
  Context &context() { return Started.get(Gpu).Owner; }
  Allocator &heap() { return Started.get(Gpu).Heap; }

  Description Gpu;
  Lazy<ChosenRoute> Chosen;
  Lazy<ProtectedPages> Protected;
  Lazy<Resources> Started;
};

} // namespace

std::unique_ptr<Device> makeDevice(const Description &Gpu) {
  return std::make_unique<LevelZeroDevice>(Gpu);
}

} // namespace gfx::level_zero
