// Describes and clears the disk cache that the environment selects.
#ifndef GFX_UTILS_INFO_CACHE_H
#define GFX_UTILS_INFO_CACHE_H

namespace gfx::info {

// Both throw an Error if programs would not use the cache.
void listCache();
void clearCache();

} // namespace gfx::info

#endif
