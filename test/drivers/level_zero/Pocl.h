// Builds and runs SPIR-V on PoCL, whose kernels take any address of the
// process.
#pragma once

#include <CL/cl.h>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace gfx::test_driver::pocl {

/// The driver reports these as its own. gfx-jit then writes the same SPIR-V for
/// both, and PoCL compiles it once.
struct Limits {
  uint32_t ComputeUnits;
  uint32_t GroupSize;
  uint32_t LocalMemory;
  uint32_t ParameterBytes;
};

using Program = std::shared_ptr<_cl_program>;
using Kernel = std::shared_ptr<_cl_kernel>;
using Extent = std::array<size_t, 3>;

bool isPresent();
Limits limits();

/// Null if the build fails.
Program build(std::span<const uint32_t> Spirv, std::string &Log);
Kernel createKernel(const Program &Code, const char *Name);
void setPointer(const Kernel &Entry, uint32_t Index, const void *Address);
void setScalar(const Kernel &Entry, uint32_t Index, uint64_t Bits, size_t Size);
/// Returns when the kernel has finished.
void run(const Kernel &Entry, Extent Groups, Extent GroupSize);

} // namespace gfx::test_driver::pocl
