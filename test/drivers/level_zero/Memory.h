// The memory functions that are in no dispatch table.
#ifndef GFX_TEST_DRIVERS_LEVEL_ZERO_MEMORY_H
#define GFX_TEST_DRIVERS_LEVEL_ZERO_MEMORY_H

#include <map>
#include <string>

namespace gfx::test_driver {

/// zexDriverImportExternalPointer and its companions, by name.
std::map<std::string, void *> importFunctions();

} // namespace gfx::test_driver

#endif
