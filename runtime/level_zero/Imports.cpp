// Imports only what overlaps no other import. The driver counts no references,
// reports success for a range inside another, and overlooks one around another.
#include "runtime/level_zero/Imports.h"

namespace gfx::level_zero {

template <typename Pointer>
static bool resolve(ze_driver_handle_t Driver, const char *Name, Pointer &To) {
  void *Address = nullptr;
  ze_result_t Status =
      api().zeDriverGetExtensionFunctionAddress(Driver, Name, &Address);
  To = reinterpret_cast<Pointer>(Address);
  return Status == ZE_RESULT_SUCCESS && Address;
}

std::optional<ImportApi> ImportApi::find(ze_driver_handle_t Driver) {
  ImportApi Calls{};
  if (!resolve(Driver, "zexDriverImportExternalPointer", Calls.Import) ||
      !resolve(Driver, "zexDriverReleaseImportedPointer", Calls.Release) ||
      !resolve(Driver, "zexDriverGetHostPointerBaseAddress", Calls.GetBase))
    return std::nullopt;

  // With several drivers installed, the loader wraps their handles.
  void *Own = nullptr;
  if (api().zelLoaderTranslateHandle(ZEL_HANDLE_DRIVER, Driver, &Own) !=
      ZE_RESULT_SUCCESS)
    return std::nullopt;
  Calls.Driver = static_cast<ze_driver_handle_t>(Own);
  return Calls;
}

/// Imports belong to the whole process, so the program may have made this one.
bool Imports::isImported(uint64_t Address) const {
  void *Base = nullptr;
  return Calls.GetBase(Calls.Driver, pointerTo(Address), &Base) ==
         ZE_RESULT_SUCCESS;
}

bool Imports::acquire(Span Bytes) {
  if (!isEmpty(Live.firstIn(Bytes)) || isImported(Bytes.Begin) ||
      isImported(Bytes.End - 1))
    return false;
  if (Calls.Import(Calls.Driver, pointerTo(Bytes.Begin), sizeOf(Bytes)) !=
      ZE_RESULT_SUCCESS)
    return false;
  Live.add(Bytes);
  return true;
}

void Imports::release(Span Bytes) {
  Calls.Release(Calls.Driver, pointerTo(Bytes.Begin));
  Live.remove(Bytes);
}

} // namespace gfx::level_zero
