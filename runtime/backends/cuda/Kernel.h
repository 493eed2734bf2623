// A loaded CUDA module and its entry point.
#pragma once

#include "runtime/backends/cuda/Context.h"

namespace gfx::cuda {

class CudaKernel final : public Kernel {
public:
  CudaKernel(Context &Owner, CodeFormat Format,
             std::span<const std::byte> Code);
  ~CudaKernel() override;

  std::vector<std::byte> nativeBinary() const override { return Cubin; }
  uint32_t maxGroupSize() const override { return MaxGroupSize; }

  Event launch(uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments) const;

private:
  Context &Owner;
  std::vector<std::byte> Cubin;
  Owned<ModuleObject> Module;
  FunctionObject *Function = nullptr;
  int MaxGroupSize = 0;
};

} // namespace gfx::cuda
