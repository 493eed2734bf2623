// Keeps a driver's files out of descriptors 0 to 2. A program that has closed
// those may still print to them, or put other files there with dup2.
#pragma once

#include <fcntl.h>
#include <unistd.h>
#include <vector>

namespace gfx {

/// While it lives, those that were closed are taken. Reading and writing them
/// fail as before.
class ReserveStandardStreams {
public:
  ReserveStandardStreams() {
    int Next = 0;
    while ((Next = open("/", O_PATH | O_CLOEXEC)) >= 0 && Next <= STDERR_FILENO)
      Taken.push_back(Next);
    if (Next >= 0)
      close(Next);
  }
  ReserveStandardStreams(const ReserveStandardStreams &) = delete;
  ReserveStandardStreams &operator=(const ReserveStandardStreams &) = delete;
  ~ReserveStandardStreams() {
    // Another thread may have put a file of its own there.
    for (int Descriptor : Taken)
      if (fcntl(Descriptor, F_GETFL) == O_PATH)
        close(Descriptor);
  }

private:
  std::vector<int> Taken;
};

} // namespace gfx
