// Has the kernel do the accesses that might fault: it answers EFAULT instead.
#include "runtime/support/HostMemory.h"

#include "runtime/support/Error.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <linux/futex.h>
#include <optional>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace gfx {
namespace {

/// Copies up to a page at a time.
class Pipe {
public:
  Pipe() {
    if (pipe2(Ends, O_CLOEXEC | O_NONBLOCK) != 0)
      throw Error(std::string("cannot examine memory: ") +
                  std::strerror(errno));
  }
  Pipe(const Pipe &) = delete;
  Pipe &operator=(const Pipe &) = delete;
  ~Pipe() {
    close(Ends[0]);
    close(Ends[1]);
  }

  bool copy(void *To, const void *From, size_t Size) {
    // A sanitizer would object to write() of bytes beyond an array.
    ssize_t Sent = syscall(SYS_write, Ends[1], From, Size);
    return Sent > 0 && read(Ends[0], To, Sent) == static_cast<ssize_t>(Size);
  }

private:
  int Ends[2];
};

bool tryCopy(void *To, void *From, size_t Size) {
  iovec Local = {To, Size};
  iovec Remote = {From, Size};
  if (process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0) ==
      static_cast<ssize_t>(Size))
    return true;
  // Containers often forbid that call, and it refuses drivers' mappings.
  return Pipe().copy(To, From, Size);
}

bool isWritable(uint64_t Address) {
  return tryCopy(pointerTo(Address), pointerTo(Address), 1);
}

/// The frames of this thread's callers, where most peeks point.
bool isOnLiveStack(Span Bytes) {
  thread_local const Span Stack = findOwnStack();
  uint64_t Here = addressOf(__builtin_frame_address(0));
  return contains(Stack, Here) && covers({Here, Stack.End}, Bytes);
}

} // namespace

Span findOwnStack() {
  pthread_attr_t Attributes;
  if (pthread_getattr_np(pthread_self(), &Attributes) != 0)
    return {};
  void *Lowest = nullptr;
  size_t Size = 0;
  pthread_attr_getstack(&Attributes, &Lowest, &Size);
  pthread_attr_destroy(&Attributes);
  return spanOf(Lowest, Size);
}

bool tryRead(void *To, Span From) {
  if (isEmpty(From) || From.Begin < PageSize)
    return false;
  if (!isOnLiveStack(From))
    return tryCopy(To, pointerTo(From.Begin), sizeOf(From));
  // A sanitizer would check a memcpy.
  std::copy_n(static_cast<const volatile char *>(pointerTo(From.Begin)),
              sizeOf(From), static_cast<char *>(To));
  return true;
}

void copyReadable(void *To, Span From) {
  auto Target = [&](uint64_t At) {
    return pointerTo(addressOf(To) + (At - From.Begin));
  };
  std::optional<Pipe> Probe;
  for (uint64_t At = From.Begin; At < From.End;) {
    iovec Local = {Target(At), From.End - At};
    iovec Remote = {pointerTo(At), From.End - At};
    At += std::max<ssize_t>(
        process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0), 0);
    // Go on page by page, as far as one that can be read.
    for (bool Copied = false; !Copied && At < From.End;) {
      if (!Probe)
        Probe.emplace();
      uint64_t Next = std::min(From.End, roundUp(At + 1, PageSize));
      Copied = Probe->copy(Target(At), pointerTo(At), Next - At);
      At = Next;
    }
  }
}

bool isPageWritable(uint64_t Address) {
  // The kernel atomically ORs a word with zero, and wakes nobody who minds.
  // Unlike MADV_POPULATE_WRITE, this works before Linux 5.14.
  uint32_t Unused = 0;
  void *Word = pointerTo(Address - Address % sizeof(uint32_t));
  return syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0, nullptr, Word,
                 FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0)) >= 0;
}

Span firstWritable(Span Bytes) {
  if (isEmpty(Bytes) || isOnLiveStack(Bytes) ||
      (isWritable(Bytes.Begin) && isWritable(Bytes.End - 1)))
    return Bytes;
  auto SkipWhile = [&](uint64_t At, bool Writable) {
    while (At < Bytes.End && isWritable(At) == Writable)
      At = roundUp(At + 1, PageSize);
    return std::min(At, Bytes.End);
  };
  uint64_t Begin = SkipWhile(Bytes.Begin, false);
  return {Begin, SkipWhile(Begin, true)};
}

} // namespace gfx
