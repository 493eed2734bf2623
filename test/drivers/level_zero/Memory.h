// The memory functions that are in no dispatch table.
#pragma once

#include <map>
#include <string>

namespace gfx::test_driver {

/// zexDriverImportExternalPointer and its companions, by name.
std::map<std::string, void *> importFunctions();

} // namespace gfx::test_driver
