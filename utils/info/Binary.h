// Finds the kernel images in an executable, library, object file or archive.
#pragma once

#include "runtime/code/Image.h"

#include <string>
#include <vector>

namespace gfx::info {

struct StoredImage {
  std::string Member; ///< Of an archive; otherwise empty.
  std::vector<uint64_t> Words;

  Image view() const {
    return Image(*reinterpret_cast<const GfxImage *>(Words.data()));
  }
};

/// Every image is checked. Throws an Error that says what is wrong.
std::vector<StoredImage> readImages(const std::string &Path);

} // namespace gfx::info
