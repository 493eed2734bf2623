// Describes the kernels in a binary, and extracts their SPIR-V.
#pragma once

#include <filesystem>
#include <string>

namespace gfx::info {

class KernelLister {
public:
  /// An empty folder means that nothing is extracted.
  explicit KernelLister(std::filesystem::path Folder)
      : Folder(std::move(Folder)) {}

  /// Throws Error. Nothing is printed or written for a damaged file.
  void list(const std::string &Path);

private:
  std::filesystem::path Folder;
  unsigned Number = 0; ///< Counts on from file to file, to keep names apart.
};

} // namespace gfx::info
