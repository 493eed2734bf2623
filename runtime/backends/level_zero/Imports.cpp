// Imports only what overlaps no other import. The driver counts no references,
// reports success for a range inside another, and overlooks one around another.
#include "runtime/backends/level_zero/Imports.h"

#include <utility>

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

static Span pagesOf(Span Bytes) { return roundOutward(Bytes, PageSize); }

std::vector<Span> Imports::overlapping(const SpanMap &All, Span Bytes) {
  std::vector<Span> Found;
  for (auto At = All.upper_bound(Bytes.Begin);
       At != All.end() && overlap(At->second, Bytes); ++At)
    Found.push_back(At->second);
  return Found;
}

bool Imports::touchesPageOf(uint64_t Address) const {
  return !overlapping(Live, pagesOf({Address, Address + 1})).empty();
}

bool Imports::import(Span Bytes) {
  if (isImported(Bytes.Begin) || isImported(Bytes.End - 1) ||
      Calls.Import(Calls.Driver, pointerTo(Bytes.Begin), sizeOf(Bytes)) !=
          ZE_RESULT_SUCCESS)
    return false;
  Live.emplace(Bytes.End, Bytes);
  return true;
}

void Imports::withdraw(Span Import) {
  Drain();
  Calls.Release(Calls.Driver, pointerTo(Import.Begin));
  Live.erase(Import.End);
}

/// Restores ranges whose import was withdrawn. If the driver refuses one now,
/// it also refuses it as an argument, and the launch falls back.
void Imports::importRangesIn(Span Window) {
  Span Group = {};
  for (Span Each : overlapping(Ranges, Window)) {
    if (!isEmpty(Group) && !overlap(pagesOf(Group), Each))
      import(std::exchange(Group, {}));
    Group = hull(Group, Each);
  }
  if (!isEmpty(Group))
    import(Group);
}

bool Imports::acquire(Span Bytes) {
  if (!overlapping(Ranges, Bytes).empty())
    return false;
  Span Whole = Bytes;
  if (isImported(Bytes.Begin) || isImported(Bytes.End - 1)) {
    for (Span Neighbour : overlapping(Live, pagesOf(Bytes))) {
      Whole = hull(Whole, Neighbour);
      withdraw(Neighbour);
    }
  }
  if (!import(Whole)) {
    importRangesIn(Whole);
    return false;
  }
  Ranges.emplace(Bytes.End, Bytes);
  return true;
}

void Imports::release(Span Bytes) {
  Ranges.erase(Bytes.End);
  for (Span Import : overlapping(Live, Bytes)) {
    withdraw(Import);
    importRangesIn(Import);
  }
}

} // namespace gfx::level_zero
