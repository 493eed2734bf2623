// A module's entry point, with the arguments of its next launch.
#pragma once

#include "test/drivers/level_zero/Module.h"

namespace gfx::test_driver {

struct Kernel : Object {
  Kernel(const Module &Built, const char *Name)
      : Object("kernel", &Built), Entry(pocl::createKernel(Built.Code, Name)),
        Parameters(Built.Kernels.at(Name)), Arguments(Parameters.size()),
        LargeBuffers(Built.LargeBuffers) {}

  pocl::Kernel Entry;
  std::vector<Parameter> Parameters;
  std::vector<std::optional<uint64_t>> Arguments;
  bool LargeBuffers;
  pocl::Extent GroupSize = {};
};

} // namespace gfx::test_driver
