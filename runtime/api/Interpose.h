// For the functions that stand in front of the C library's.
#pragma once

#include <atomic>
#include <dlfcn.h>

namespace gfx {

/// The part of an allocator that the program would have had without ours.
void *findNext(const char *Name);

/// The C library's own. The first call may allocate.
template <auto *Ours> auto *theirs(const char *Name) {
  static std::atomic<decltype(Ours)> Next = nullptr;
  if (!Next)
    Next = reinterpret_cast<decltype(Ours)>(dlsym(RTLD_NEXT, Name));
  return Next.load();
}

} // namespace gfx
