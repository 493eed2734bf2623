// Finds the program or library that an address is in, and keeps it loaded.
#pragma once

#include "runtime/support/Span.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <memory>
#include <sys/auxv.h>
#include <unwind.h>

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

/// Whether the dynamic loader is among this thread's callers, as it is for a
/// library's constructors and destructors. The thread may then hold its lock.
inline bool isCalledByLoader() {
  bool Found = false;
  auto Visit = [](_Unwind_Context *Caller, void *Result) {
    const link_map *Library = libraryOf(pointerTo(_Unwind_GetIP(Caller)));
    bool InLoader =
        Library && *Library->l_name && Library->l_addr == getauxval(AT_BASE);
    // The code between this one and the loader cannot be unwound.
    bool Finalizes = _Unwind_GetRegionStart(Caller) ==
                     reinterpret_cast<_Unwind_Ptr>(&abi::__cxa_finalize);
    if (!InLoader && !Finalizes)
      return _URC_NO_REASON;
    *static_cast<bool *>(Result) = true;
    return _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(Visit, &Found);
  return Found;
}

} // namespace gfx
