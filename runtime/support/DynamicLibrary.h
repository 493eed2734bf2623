// A shared library that is opened at run time and never closed.
#pragma once

#include <optional>
#include <string>

namespace gfx {

/// Drivers leave threads and exit handlers behind, so closing one is not safe.
class DynamicLibrary {
public:
  /// Gives nothing if there is no such library, and throws Error if there is
  /// one that cannot be loaded.
  static std::optional<DynamicLibrary> open(const std::string &Name);

  /// Null if the library has no such symbol.
  template <typename Pointer> Pointer find(const char *Symbol) const {
    return reinterpret_cast<Pointer>(lookUp(Symbol, /*Required=*/false));
  }

  /// Throws Error if the library has no such symbol.
  template <typename Pointer> Pointer require(const char *Symbol) const {
    return reinterpret_cast<Pointer>(lookUp(Symbol, /*Required=*/true));
  }

private:
  DynamicLibrary(std::string Name, void *Handle)
      : Name(std::move(Name)), Handle(Handle) {}

  void *lookUp(const char *Symbol, bool Required) const;

  std::string Name;
  void *Handle;
};

} // namespace gfx
