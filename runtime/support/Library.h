// Finds the program or library that an address is in, and keeps it loaded.
#pragma once

#include "runtime/support/Span.h"

#include <algorithm>
#include <cxxabi.h>
#include <dlfcn.h>
#include <link.h>
#include <memory>
#include <span>
#include <string_view>
#include <sys/auxv.h>
#include <unwind.h>

namespace gfx {

inline const link_map *libraryOf(const void *Address) {
  dl_find_object Found;
  return _dl_find_object(const_cast<void *>(Address), &Found) == 0
             ? Found.dlfo_link_map
             : nullptr;
}

inline bool inOneObject(const void *A, const void *B) {
  const link_map *OfA = libraryOf(A);
  return OfA && OfA == libraryOf(B);
}

/// Whether a library's own name, with the slash before it, holds one of Names.
inline bool isOneOf(std::string_view Path,
                    std::span<const std::string_view> Names) {
  if (const size_t Slash = Path.rfind('/'); Slash != Path.npos)
    Path.remove_prefix(Slash);
  return std::ranges::any_of(Names, [&](std::string_view Name) {
    return Path.find(Name) != Path.npos;
  });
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
