// Reads and writes whole files.
#include "runtime/File.h"

#include <cerrno>
#include <unistd.h>

namespace gfx {

File::~File() {
  if (*this)
    close(Descriptor);
}

bool File::write(Bytes Contents) const {
  for (size_t Done = 0; Done < Contents.size();) {
    ssize_t Count = TEMP_FAILURE_RETRY(
        pwrite(Descriptor, &Contents[Done], Contents.size() - Done, Done));
    if (Count <= 0)
      return false;
    Done += Count;
  }
  return true;
}

std::vector<std::byte> File::read() const {
  constexpr size_t Chunk = 1 << 16;
  std::vector<std::byte> Contents;
  for (;;) {
    size_t Done = Contents.size();
    Contents.resize(Done + Chunk);
    ssize_t Count =
        TEMP_FAILURE_RETRY(pread(Descriptor, &Contents[Done], Chunk, Done));
    Contents.resize(Done + (Count > 0 ? Count : 0));
    if (Count <= 0)
      return Contents;
  }
}

} // namespace gfx
