// Asks the dynamic loader where a name is defined.
#include "runtime/api/Interpose.h"

#include "runtime/support/Library.h"
#include "runtime/support/Linked.h"

#include <pthread.h>

/// Each object with our allocator has this, which looks a name up in the
/// objects after it. A program exports it only because we refer to it.
// NOLINTNEXTLINE(readability-identifier-naming)
GFX_IF_LINKED void *__gfx_heap_next(const char *Name);

namespace gfx {

void *findNext(const char *Name) {
  // A lookup that fails allocates its message, and can do without.
  static std::atomic<pthread_t> Searching = {};
  if (Searching.exchange(pthread_self()) == pthread_self())
    return nullptr;
  void *Found = dlsym(RTLD_DEFAULT, Name);
  for (auto *Search = __gfx_heap_next;
       Search && inOneObject(Found, reinterpret_cast<void *>(Search));
       Search = reinterpret_cast<decltype(Search)>(Search("__gfx_heap_next")))
    Found = Search(Name);
  dlerror();
  Searching = {};
  return Found;
}

} // namespace gfx
