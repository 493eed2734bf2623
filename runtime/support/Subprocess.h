// Runs a helper program as a filter.
#pragma once

#include "runtime/support/Bytes.h"

#include <chrono>
#include <string>
#include <vector>

namespace gfx {

/// Gives Input to the program Command[0] and returns its output, less the
/// XXH3-64 checksum that must end it. If the program fails or is too slow,
/// throws an Error with what it wrote to standard error.
///
/// Its first argument is --parent=PID, so that it can end with this process.
std::vector<std::byte> runFilter(const std::vector<std::string> &Command,
                                 Bytes Input, std::chrono::seconds Limit);

} // namespace gfx
