// A built module.
#pragma once

#include "test/drivers/level_zero/Object.h"
#include "test/drivers/level_zero/Pocl.h"
#include "test/drivers/level_zero/Spirv.h"

namespace gfx::test_driver {

struct Module : Object {
  explicit Module(const Context &Owner) : Object("module", &Owner) {}

  std::vector<uint32_t> Spirv;
  Signatures Kernels;
  pocl::Program Code;
  /// Whether it was built for allocations above the usual limit.
  bool LargeBuffers = false;
};

} // namespace gfx::test_driver
