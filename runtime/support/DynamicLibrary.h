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

  /// A driver's table of functions, which Fill makes at the first call. Null if
  /// the library is not installed.
  template <typename Table, typename Fn>
  static const Table *load(const char *Name, Fn Fill) {
    static const std::optional<Table> Loaded = [&] {
      std::optional<Table> Functions;
      if (std::optional<DynamicLibrary> Library = open(Name))
        Fill(*Library, Functions.emplace());
      return Functions;
    }();
    return Loaded ? &*Loaded : nullptr;
  }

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
