// Has the kernel do the accesses that might fault: it answers EFAULT instead.
#include "runtime/HostMemory.h"

#include "runtime/Error.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

namespace gfx {
namespace {

constexpr uint64_t PageSize = 4096;

bool copyThroughPipe(void *To, const void *From, ssize_t Size) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC | O_NONBLOCK) != 0)
    throw Error(std::string("cannot examine memory: ") + std::strerror(errno));
  // A sanitizer would object to write() of bytes beyond an array.
  bool Copied = syscall(SYS_write, Pipe[1], From, Size) == Size &&
                read(Pipe[0], To, Size) == Size;
  close(Pipe[0]);
  close(Pipe[1]);
  return Copied;
}

bool tryCopy(void *To, void *From, size_t Size) {
  iovec Local = {To, Size};
  iovec Remote = {From, Size};
  if (process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0) ==
      static_cast<ssize_t>(Size))
    return true;
  // Containers often forbid that call, and it refuses drivers' mappings.
  return copyThroughPipe(To, From, static_cast<ssize_t>(Size));
}

bool isWritable(uint64_t Address) {
  return tryCopy(pointerTo(Address), pointerTo(Address), 1);
}

Span findStack() {
  pthread_attr_t Attributes;
  if (pthread_getattr_np(pthread_self(), &Attributes) != 0)
    return {};
  void *Lowest = nullptr;
  size_t Size = 0;
  pthread_attr_getstack(&Attributes, &Lowest, &Size);
  pthread_attr_destroy(&Attributes);
  return {addressOf(Lowest), addressOf(Lowest) + Size};
}

/// The frames of this thread's callers, where most peeks point.
bool isOnLiveStack(Span Bytes) {
  thread_local const Span Stack = findStack();
  uint64_t Here = addressOf(__builtin_frame_address(0));
  return contains(Stack, Here) && covers({Here, Stack.End}, Bytes);
}

} // namespace

bool tryRead(void *To, Span From) {
  if (isEmpty(From) || From.Begin < PageSize)
    return false;
  if (!isOnLiveStack(From))
    return tryCopy(To, pointerTo(From.Begin), sizeOf(From));
  std::memcpy(To, pointerTo(From.Begin), sizeOf(From));
  return true;
}

void copyReadable(void *To, Span From) {
  for (uint64_t At = From.Begin; At < From.End;) {
    iovec Local = {pointerTo(addressOf(To) + (At - From.Begin)), From.End - At};
    iovec Remote = {pointerTo(At), From.End - At};
    if (ssize_t Copied = process_vm_readv(getpid(), &Local, 1, &Remote, 1, 0);
        Copied > 0) {
      At += Copied;
      continue;
    }
    uint64_t Next = std::min(From.End, (At / PageSize + 1) * PageSize);
    copyThroughPipe(Local.iov_base, pointerTo(At),
                    static_cast<ssize_t>(Next - At));
    At = Next;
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
      At = (At / PageSize + 1) * PageSize;
    return std::min(At, Bytes.End);
  };
  uint64_t Begin = SkipWhile(Bytes.Begin, false);
  return {Begin, SkipWhile(Begin, true)};
}

} // namespace gfx
