// A built OpenCL program and its entry point.
#pragma once

#include "runtime/backends/opencl/Context.h"

namespace gfx::opencl {

class OpenCLKernel final : public Kernel {
public:
  OpenCLKernel(Context &Owner, CodeFormat Format,
               std::span<const std::byte> Code);
  ~OpenCLKernel() override { Owner.work().drain(); }

  std::vector<std::byte> nativeBinary() const override;
  uint32_t maxGroupSize() const override { return MaxGroupSize; }

  Event launch(uint32_t Groups, uint32_t GroupSize,
               std::span<const Argument> Arguments) const;

private:
  void setArguments(std::span<const Argument> Arguments) const;
  uint64_t setBuffer(cl_uint Index, const Argument &Pointer) const;

  Context &Owner;
  Owned<cl_program> Program;
  Owned<cl_kernel> Entry;
  size_t MaxGroupSize = 0;
};

} // namespace gfx::opencl
