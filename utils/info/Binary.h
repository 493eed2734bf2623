// Finds the kernel images in an executable, library, object file or archive.
//
// Only the bitcode has a checksum, so damage inside SPIR-V or a native binary
// goes unnoticed.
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
