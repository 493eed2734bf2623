// Finds the program or library that an address is in, and keeps it loaded.
#ifndef GFX_RUNTIME_QUEUE_LIBRARY_H
#define GFX_RUNTIME_QUEUE_LIBRARY_H

#include <dlfcn.h>
#include <link.h>
#include <memory>

namespace gfx {

inline const link_map *libraryOf(const void *Address) {
  dl_find_object Found;
  return _dl_find_object(const_cast<void *>(Address), &Found) == 0
             ? Found.dlfo_link_map
             : nullptr;
}

/// Postpones dlclose. Waiting in the library's destructor instead would hold
/// the loader's lock, which a task needs in order to start a driver.
inline std::shared_ptr<void> keepLoaded(const void *Address) {
  const link_map *Library = libraryOf(Address);
  if (!Library || !*Library->l_name)
    return nullptr;
  void *Handle = dlopen(Library->l_name, RTLD_LAZY | RTLD_NOLOAD);
  return Handle ? std::shared_ptr<void>(Handle, dlclose) : nullptr;
}

} // namespace gfx

#endif
