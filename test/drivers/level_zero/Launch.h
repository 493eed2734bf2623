// Turns a kernel and its arguments into a command.
#pragma once

#include "test/drivers/level_zero/Event.h"
#include "test/drivers/level_zero/Kernel.h"

namespace gfx::test_driver {

/// Takes the arguments as they are now.
Command prepareLaunch(Kernel &Code, pocl::Extent Groups);

} // namespace gfx::test_driver
