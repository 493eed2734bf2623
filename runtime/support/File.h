// An open file that closes itself.
#pragma once

#include "runtime/support/Bytes.h"

#include <cstdint>
#include <sys/stat.h>
#include <vector>

namespace gfx {

class File {
public:
  /// Takes a descriptor, or the -1 of a call that failed.
  explicit File(int Descriptor) : Descriptor(Descriptor) {}
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File();

  explicit operator bool() const { return Descriptor >= 0; }
  int descriptor() const { return Descriptor; }

  /// All zeros if the file is not open.
  struct stat status() const;

  // Past the process's limit on file sizes, these two fail without a signal.
  [[nodiscard]] bool resize(uint64_t Size) const;
  /// Starts at Offset, or at the end under O_APPEND. Like read, it
  /// leaves the file's position alone.
  [[nodiscard]] bool write(Bytes Contents, uint64_t Offset = 0) const;
  /// Everything up to the end or the first error.
  std::vector<std::byte> read() const;

private:
  int Descriptor;
};

} // namespace gfx
