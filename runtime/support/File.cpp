// Reads and writes whole files.
#include "runtime/support/File.h"

#include <cerrno>
#include <csignal>
#include <unistd.h>

namespace gfx {
namespace {

/// While it lives, the SIGXFSZ that this thread's writes raise is thrown away.
class QuietSizeLimit {
public:
  QuietSizeLimit() {
    sigemptyset(&Signal);
    sigaddset(&Signal, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &Signal, &Mask);
    sigpending(&Pending);
  }
  ~QuietSizeLimit() {
    int Problem = errno;
    const timespec AtOnce = {};
    if (Problem == EFBIG && !sigismember(&Pending, SIGXFSZ))
      sigtimedwait(&Signal, nullptr, &AtOnce);
    pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
    errno = Problem;
  }

private:
  sigset_t Signal = {};
  sigset_t Mask = {};
  sigset_t Pending = {}; ///< The program's own.
};

} // namespace

File::~File() {
  if (*this)
    close(Descriptor);
}

struct stat File::status() const {
  struct stat Status = {};
  fstat(Descriptor, &Status);
  return Status;
}

bool File::resize(uint64_t Size) const {
  QuietSizeLimit Guard;
  return ftruncate(Descriptor, Size) == 0;
}

bool File::write(Bytes Contents, uint64_t Offset) const {
  QuietSizeLimit Guard;
  for (size_t Done = 0; Done < Contents.size();) {
    ssize_t Count = TEMP_FAILURE_RETRY(pwrite(
        Descriptor, &Contents[Done], Contents.size() - Done, Offset + Done));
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
