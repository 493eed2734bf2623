// Looks for the faults in an installation that loaders pass over in silence.
#pragma once

#include <string>
#include <vector>

namespace gfx::info {

/// Sentences for the user. This opens drivers' libraries.
std::vector<std::string> examineInstallation(std::string_view Backend,
                                             bool HasDevices);

} // namespace gfx::info
