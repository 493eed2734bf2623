// Keeps generated code from one run to the next.
#ifndef GFX_RUNTIME_DISKCACHE_H
#define GFX_RUNTIME_DISKCACHE_H

#include "runtime/Image.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gfx {

/// Any trouble with the folder or an entry is a miss, never an error. A key is
/// text that names everything on which its value depends.
class DiskCache {
public:
  explicit DiskCache(std::filesystem::path Folder)
      : Folder(std::move(Folder)) {}

  std::optional<std::vector<std::byte>> find(const std::string &Key) const;
  void store(const std::string &Key, Bytes Value) const;

private:
  std::filesystem::path Folder;
};

/// The XXH3-128 hash, in hexadecimal.
std::string digest(Bytes Contents);

} // namespace gfx

#endif
