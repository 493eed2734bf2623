// Opens shared libraries, telling one that is absent from one that is broken.
#include "runtime/support/DynamicLibrary.h"
#include "runtime/support/Error.h"

#include <dlfcn.h>

namespace gfx {

std::optional<DynamicLibrary> DynamicLibrary::open(const std::string &Name) {
  if (void *Handle = dlopen(Name.c_str(), RTLD_LAZY | RTLD_LOCAL))
    return DynamicLibrary(Name, Handle);

  // The message starts with the file at fault, which may be a dependency.
  std::string Reason = dlerror();
  if (Reason.starts_with(Name + ": "))
    return std::nullopt;
  throw Error("cannot load " + Name + ": " + Reason);
}

void *DynamicLibrary::lookUp(const char *Symbol, bool Required) const {
  void *Address = dlsym(Handle, Symbol);
  if (!Address && Required)
    throw Error(Name + " is too old: it lacks " + Symbol);
  return Address;
}

} // namespace gfx
