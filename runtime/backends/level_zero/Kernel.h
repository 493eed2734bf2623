// A built Level Zero module and its entry point.
#pragma once

#include "runtime/backends/level_zero/Context.h"

namespace gfx::level_zero {

class LevelZeroKernel final : public Kernel {
public:
  LevelZeroKernel(Context &Owner, CodeFormat Format,
                  std::span<const std::byte> Code);
  ~LevelZeroKernel() override { Owner.work().drain(); }

  std::vector<std::byte> nativeBinary() const override;
  uint32_t maxGroupSize() const override { return MaxGroupSize; }

  Event launch(uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments) const;

private:
  void setArguments(std::span<const Argument> Arguments) const;
  uint64_t setBuffer(uint32_t Index, const Argument &Pointer) const;

  Context &Owner;
  Owned<ze_module_handle_t> Module;
  Owned<ze_kernel_handle_t> Entry;
  uint32_t MaxGroupSize = 0;
};

} // namespace gfx::level_zero
