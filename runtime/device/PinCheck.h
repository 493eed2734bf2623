// Proves, by running a kernel, that a device really works on host memory.
#pragma once

#include "runtime/device/Device.h"

namespace gfx {

/// Pages of their own, which take no memory until they are touched.
class ScratchPages {
public:
  static constexpr size_t WordsInPage = 1024;

  explicit ScratchPages(size_t Pages);
  ScratchPages(const ScratchPages &) = delete;
  ScratchPages &operator=(const ScratchPages &) = delete;
  ~ScratchPages();

  std::span<uint32_t> words() const { return Words; }
  /// Fills the pages and makes them read-only.
  std::span<const uint32_t> protect();

private:
  std::span<uint32_t> Words;
};

class PinCheck {
public:
  /// Which arrays were used in place. The others were copied.
  struct Pinned {
    bool In;
    bool Out;
  };

  /// Builds the kernel. Without TryPins, everything is copied.
  PinCheck(Device &Target, bool TryPins);

  /// Computes the last In.size() words of Out from In, and then from what the
  /// host has stored there since. Meanwhile the host writes the word on each
  /// side of Out. Throws Error if any of them ends up wrong.
  Pinned run(std::span<const uint32_t> In, std::span<uint32_t> Out);

private:
  struct Operand;

  Operand place(std::span<const uint32_t> Words, size_t Used, bool ReadOnly);
  void add(const Operand &From, const Operand &To, std::span<uint32_t> Out);

  Device &Target;
  bool TryPins;
  std::unique_ptr<Kernel> Adder;
  uint32_t Addend = 0;
};

} // namespace gfx
