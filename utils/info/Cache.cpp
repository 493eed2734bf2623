// Prints what the disk cache holds, or what it held before it was cleared.
#include "utils/info/Cache.h"

#include "runtime/backends/Backends.h"
#include "runtime/code/DiskCache.h"
#include "utils/info/Text.h"

namespace gfx::info {

static void printUsage(const char *Title, const Options &Settings,
                       DiskCache::Usage Used) {
  std::cout << Title << ": " << printable(Settings.CacheDir) << '\n';
  printField("entries", std::to_string(Used.Entries));
  printField("size", inUnits(Used.Size));
}

void listCache() {
  Options Settings = readOptions();
  printUsage("cache", Settings, DiskCache(Settings).usage());
  printField("limit", inUnits(Settings.CacheSize));
}

void clearCache() {
  Options Settings = readOptions();
  printUsage("removed", Settings, DiskCache(Settings).clear());
}

} // namespace gfx::info
