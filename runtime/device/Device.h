// The one interface behind which every GPU driver stands. A back end only
// allocates, copies, pins, loads and launches; it decides nothing.
#pragma once

#include "runtime/support/Error.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <memory_resource>
#include <span>
#include <string>
#include <vector>

namespace gfx {

/// What a driver may end for taking too long.
enum class Watchdog {
  Nothing,
  Launch, ///< One launch that runs for too long.
  Queue   ///< Also one that waits for too long behind others.
};

struct DeviceInfo {
  std::string Backend; ///< As in GFX_DEVICE: "level_zero", "cuda" or "opencl".
  std::string Name;
  std::string Target;       ///< For gfx-jit: "spirv" or "sm_NN".
  std::string Architecture; ///< As in -mgpu-arch. Empty when unknown.
  /// Differs whenever a native binary might: model, driver and build options.
  std::string Identity;
  /// The best way to pin that the driver offers, for people. Empty when
  /// Device::pin always declines.
  std::string PinRoute;
  /// The PCI id of an Intel GPU, which two back ends may offer. Otherwise 0.
  uint32_t IntelId = 0;
  std::string DriverVersion; ///< For people.
  std::string KernelDriver;  ///< Linux's, for people. May be empty.

  bool IsGpu = false;
  bool Integrated = false; ///< Its memory is the host's.
  bool Fp64 = false;
  bool Int64Atomics = false;
  /// Kernels reach all host memory at its own address, without pinning.
  bool AnyHostPointer = false;
  /// Kernels reach memory from allocateHost at the host's address, even when it
  /// is not an argument.
  bool HostBuffersKeepAddress = false;
  /// Device::allocateMigrating works.
  bool Migrates = false;
  /// Device::record works.
  bool Replays = false;
  /// Buffer::address works.
  bool BuffersHaveAddresses = false;
  /// Whether atomics work on memory from allocateHost.
  bool HostAtomics = true;
  /// Whether they work on all that AnyHostPointer lets kernels reach.
  bool AnyHostAtomics = true;

  Watchdog Watches = Watchdog::Nothing;
  /// The seconds after which a wait loses the device; 0 for never.
  unsigned WaitLimit = 0;

  uint32_t MaxGroupSize = 0;
  uint32_t ComputeUnits = 0;
  /// How many times slower arithmetic is on double than on float.
  uint32_t DoubleSlowdown = 2;
  /// Those that a kernel can require, if it can also use SPV_INTEL_subgroups.
  std::vector<uint32_t> SubGroupSizes;
  uint64_t LocalMemory = 0;
  uint64_t MaxParameterBytes = 0;
  uint64_t Memory = 0;
  uint64_t MaxAllocation = 0;

  bool takesSpirv() const { return Target == "spirv"; }
};

/// Memory that kernels reach. Destroying it first waits for work that uses it.
class Buffer {
public:
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  virtual ~Buffer() = default;

  size_t size() const { return Size; }
  /// Where the host reaches the same bytes, or null for device memory.
  std::byte *host() const { return Host; }
  /// Where a kernel, or another library, reaches them.
  virtual uint64_t address() const { return 0; }

protected:
  Buffer(size_t Size, void *Host)
      : Size(Size), Host(static_cast<std::byte *>(Host)) {}

private:
  size_t Size;
  std::byte *Host;
};

enum class CodeFormat { Spirv, Ptx, Native };

/// Loaded code, whose entry point is GFX_KERNEL_NAME. Destroying it first waits
/// for its launches.
class Kernel {
public:
  Kernel(const Kernel &) = delete;
  Kernel &operator=(const Kernel &) = delete;
  virtual ~Kernel() = default;

  /// What loads as CodeFormat::Native on a device of the same identity. Empty
  /// if the driver has nothing to give.
  virtual std::vector<std::byte> nativeBinary() const = 0;
  /// May be below the device's limit, as when it needs many registers.
  virtual uint32_t maxGroupSize() const = 0;

protected:
  Kernel() = default;
};

/// A trip count or a parameter of a kernel.
struct Argument {
  static Argument scalar(uint64_t Bits) { return {false, nullptr, Bits}; }
  /// The result may lie outside Memory, provided that the accesses do not.
  static Argument pointer(const Buffer &Memory, int64_t Offset = 0) {
    return {true, &Memory, static_cast<uint64_t>(Offset)};
  }
  /// A host address as it is. Only DeviceInfo::AnyHostPointer lets the kernel
  /// follow it.
  static Argument address(uint64_t Address) { return {true, nullptr, Address}; }

  bool operator==(const Argument &) const = default;

  bool IsPointer;
  const Buffer *Memory;
  uint64_t Value;
};

/// Work in one stream runs in order. Streams overlap, unless the host waits
/// between them. Launches are always in the main stream.
enum class Stream : uint8_t { Main, Upload, Download };
constexpr size_t StreamCount = 3;

/// A place in a stream. It owns nothing, and the default one has always passed.
struct Event {
  Stream Where = Stream::Main;
  uint64_t Serial = 0;
};

/// What Device::launch takes.
struct Command {
  const Kernel *Code = nullptr;
  uint32_t Groups = 0, GroupSize = 0;
  std::pmr::vector<Argument> Arguments;
};

/// Launches that can be submitted again with one call. Not thread-safe.
class Recording {
public:
  Recording(const Recording &) = delete;
  Recording &operator=(const Recording &) = delete;
  virtual ~Recording() = default;

  /// These have the kernels that were recorded, in the same order.
  virtual Event replay(std::span<const Command> Launches) = 0;

protected:
  Recording() = default;
};

/// How a device really pins.
struct PinChoice {
  std::string Route;                   ///< Empty if it copies.
  std::vector<std::string> Rejections; ///< Better routes, and how they failed.
};

/// Every function is thread-safe and throws Error. Work that fails after it has
/// been accepted is reported by a later call, as a lost device.
///
/// A device must outlive its buffers and kernels. No size may be zero.
///
/// Memory from allocateHost and pin needs no hand-over: work sees what the host
/// wrote before submitting it, and the host sees the results after wait.
class Device {
public:
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;
  virtual ~Device() = default;

  const DeviceInfo &info() const { return Info; }

  /// Device memory, aligned to at least AllocationAlignment.
  virtual std::unique_ptr<Buffer> allocate(size_t Size) = 0;
  /// Host memory, aligned likewise, that kernels reach and that is the fastest
  /// to copy. The host must leave all of it alone while a launch uses it. Its
  /// size may be rounded up.
  virtual std::unique_ptr<Buffer> allocateHost(size_t Size) = 0;
  /// Lets kernels use the program's memory in place, or declines with null.
  /// Unless AnyHostPointer is set, live pins may share pages but not bytes, and
  /// must end before the program can free the memory.
  virtual std::unique_ptr<Buffer> pin(void *Host, size_t Size,
                                      bool ReadOnly) = 0;
  /// Memory with one address on both sides, whose pages move to the side that
  /// touches them, system calls included. The host may use it at any time.
  virtual std::unique_ptr<Buffer> allocateMigrating(size_t /*Size*/) {
    throw Error("this device has no memory that migrates");
  }
  /// The bytes that no process is using. Only a device that migrates tells.
  virtual uint64_t freeMemory() { return 0; }
  /// Moves migrating memory to the device, ahead of the launches that follow.
  virtual Event prefetch(const Buffer & /*Memory*/, size_t /*Offset*/,
                         size_t /*Size*/) {
    return {};
  }
  /// Lets kernels reach whole pages of the program's at their own address,
  /// however slowly, or declines with null. They must not be exposed already.
  virtual std::unique_ptr<Buffer> expose(void * /*Host*/, size_t /*Size*/,
                                         bool /*ReadOnly*/) {
    return nullptr;
  }
  /// Tries the routes that need a trial, as the first pin would.
  virtual PinChoice choosePinRoute() { return {Info.PinRoute, {}}; }
  /// For tests: this device once for each route that its driver offers, best
  /// first and taken on trust. Empty if the back end never has a choice.
  virtual std::vector<std::unique_ptr<Device>> twinForEachRoute() const {
    return {};
  }

  /// Copies are for buffers from allocate. Their host side is in use until the
  /// event has passed, and lies within one pin or outside them all.
  virtual Event upload(const Buffer &To, size_t Offset, const void *From,
                       size_t Size, Stream Where = Stream::Main) = 0;
  virtual Event download(void *To, const Buffer &From, size_t Offset,
                         size_t Size, Stream Where = Stream::Main) = 0;
  /// The two ranges must not overlap.
  virtual Event copy(const Buffer &To, size_t ToOffset, const Buffer &From,
                     size_t FromOffset, size_t Size) = 0;

  /// Code has no GfxPlan before it. An error holds the driver's build log.
  virtual std::unique_ptr<Kernel> load(CodeFormat Format,
                                       std::span<const std::byte> Code) = 0;
  /// Groups is below 2^31.
  virtual Event launch(const Kernel &Code, uint32_t Groups, uint32_t GroupSize,
                       std::span<const Argument> Arguments) = 0;
  /// Submits nothing. It may decline with null.
  virtual std::unique_ptr<Recording>
  record(std::span<const Command> /*Launches*/) {
    return nullptr;
  }

  /// Blocks until the event has passed. In the main stream, it may also wait
  /// for whatever else has been submitted by then.
  virtual void wait(Event Until) = 0;
  /// Whether a wait for this event of the main stream would return at once.
  virtual bool hasPassed(Event /*Point*/) { return true; }
  /// Blocks until all streams are idle.
  virtual void finish() = 0;
  /// Throws if it is already known to be lost, and so would start no work.
  virtual void requireAlive() {}
  /// Overrides DeviceInfo::WaitLimit, before the device is first used. Drivers
  /// that report every reset ignore it.
  virtual void limitWaits(unsigned /*Seconds*/) {}

  /// Calls Work, whose calls to this device may then share their set-up. It
  /// must not run the program's own code.
  virtual void batch(const std::function<void()> &Work) { Work(); }

  static constexpr size_t AllocationAlignment = 128;
  /// An Intel GPU may write a whole line of its cache back, over what the host
  /// has stored beside an array meanwhile.
  static constexpr size_t CacheLine = 64;

protected:
  explicit Device(DeviceInfo Info) : Info(std::move(Info)) {}

private:
  DeviceInfo Info;
};

} // namespace gfx
