// Provides the memory that Level Zero kernels reach, and copies to and from it.
#pragma once

#include "runtime/backends/level_zero/Context.h"
#include "runtime/backends/level_zero/PageMap.h"

namespace gfx::level_zero {

class Memory final : public Buffer {
public:
  Memory(size_t Size, void *Host, void *OnDevice, std::function<void()> GiveUp)
      : Buffer(Size, Host), OnDevice(static_cast<std::byte *>(OnDevice)),
        GiveUp(std::move(GiveUp)) {}
  ~Memory() override { GiveUp(); }
  uint64_t address() const override {
    return reinterpret_cast<uint64_t>(OnDevice);
  }

  static std::byte *addressOf(const Buffer &Any) {
    return static_cast<const Memory &>(Any).OnDevice;
  }

private:
  std::byte *OnDevice;
  std::function<void()> GiveUp;
};

/// What kernels may do to a pinned range. The host cannot write a protected
/// one.
enum class Access { Written, Read, Protected };

class Allocator {
public:
  explicit Allocator(Context &Owner);

  std::unique_ptr<Memory> allocate(size_t Size);
  std::unique_ptr<Memory> allocateHost(size_t Size);
  /// By memmap or by import. Null if the memory cannot be used in place.
  std::unique_ptr<Memory> pin(PinRoute Route, Span Bytes, Access How);
  /// For memory that kernels reach already.
  std::unique_ptr<Memory> pinAsItIs(void *Host, size_t Size);

  /// Copies between the device and Host, which is either To or From.
  Event transfer(Stream Where, void *To, const void *From, size_t Size,
                 const void *Host);

  /// Keeps imports as they are, while a launch names them.
  std::unique_lock<std::mutex> holdPins() { return std::unique_lock(HostLock); }

private:
  using Limits = ze_relaxed_allocation_limits_exp_desc_t;

  const void *chain(size_t Size, Limits &Relaxed, const void *Rest) const;
  bool isKnown(uint64_t Address) const;
  bool mapPages(Span Pages, bool ReadOnly);
  void unmapPages(Span Pages);
  void release(void *Address);
  std::vector<Span> split(Span Bytes) const;
  std::unique_ptr<Memory> pinByMemmap(Span Bytes, bool ReadOnly);
  std::unique_ptr<Memory> pinByImport(Span Bytes);

  Context &Owner;
  std::mutex HostLock; ///< Guards the rest.
  SpanSet HostBlocks;  ///< From allocateHost.
  PageMap Pages;
  std::optional<Imports> Imported;
};

} // namespace gfx::level_zero
