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
  FunctionObject *function() const { return Function; }

private:
  Context &Owner;
  std::vector<std::byte> Cubin;
  Owned<ModuleObject> Module;
  FunctionObject *Function = nullptr;
  int MaxGroupSize = 0;
};

/// A launch in the driver's terms.
class PackedLaunch {
public:
  PackedLaunch(const Kernel &Code, uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments);
  explicit PackedLaunch(const Command &Order)
      : PackedLaunch(*Order.Code, Order.Groups, Order.GroupSize,
                     Order.Arguments) {}
  PackedLaunch(const PackedLaunch &) = delete;
  PackedLaunch &operator=(const PackedLaunch &) = delete;

  std::span<const uint64_t> values() const { return {Values.data(), Count}; }

  KernelParams Params;

private:
  static constexpr size_t MostArguments = MaxParameterBytes / sizeof(uint64_t);

  size_t Count;
  std::array<uint64_t, MostArguments> Values;
  std::array<void *, MostArguments> Pointers;
};

} // namespace gfx::cuda
