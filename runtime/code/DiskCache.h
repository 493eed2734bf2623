// Keeps generated code from one run to the next.
#pragma once

#include "runtime/support/Bytes.h"
#include "runtime/support/Options.h"

#include <vector>

namespace gfx {

/// A key is text that names everything on which its value depends.
class DiskCache {
public:
  /// Each file counts as a whole number of these.
  static constexpr uint64_t BlockSize = 4096;

  struct Usage {
    uint64_t Entries = 0;
    uint64_t Size = 0; ///< In bytes, with unfinished entries.
  };

  explicit DiskCache(const Options &Settings)
      : Folder(Settings.CacheDir), Limit(Settings.CacheSize) {}

  // For these two, trouble with the folder or an entry is never an error.
  std::optional<std::vector<std::byte>> find(const std::string &Key) const;
  void store(const std::string &Key, Bytes Value) const;

  // These two throw an Error that says why the folder is not used.
  Usage usage() const;
  /// Returns what it removed, which is never a file that store did not write.
  Usage clear() const;

private:
  std::filesystem::path Folder;
  uint64_t Limit;
};

/// The XXH3-128 hash, in hexadecimal.
std::string digest(Bytes Contents);

} // namespace gfx
