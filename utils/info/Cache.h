// Describes and clears the disk cache that the environment selects.
#pragma once

namespace gfx::info {

// Both throw an Error if programs would not use the cache.
void listCache();
void clearCache();

} // namespace gfx::info
