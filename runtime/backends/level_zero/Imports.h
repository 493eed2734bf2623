// Lends host memory to Intel's driver through zexDriverImportExternalPointer.
#pragma once

#include "runtime/backends/level_zero/Api.h"
#include "runtime/support/Span.h"

#include <functional>
#include <map>
#include <optional>

namespace gfx::level_zero {

struct ImportApi {
  /// Nothing if the driver lacks these functions.
  static std::optional<ImportApi> find(ze_driver_handle_t Driver);

  /// The driver's own handle, since these calls bypass the loader.
  ze_driver_handle_t Driver;
  ze_result_t (*Import)(ze_driver_handle_t, void *, size_t);
  ze_result_t (*Release)(ze_driver_handle_t, void *);
  ze_result_t (*GetBase)(ze_driver_handle_t, void *, void **);
};

/// The GPU may see an import at any address, so a range cannot be pieced
/// together from several, as it is in a PageMap. Where the driver rounds
/// imports to pages, ranges that share a page share one import instead, which
/// is made anew as they come and go.
///
/// Not thread-safe, and no work may be submitted during a call.
class Imports {
public:
  /// Drain waits until the GPU is idle.
  Imports(const ImportApi &Calls, std::function<void()> Drain)
      : Calls(Calls), Drain(std::move(Drain)) {}

  bool acquire(Span Bytes);
  void release(Span Bytes);

  /// Whether an import has bytes in the page of this address.
  bool touchesPageOf(uint64_t Address) const;

private:
  using SpanMap = std::map<uint64_t, Span>; ///< By End. No two overlap.

  static std::vector<Span> overlapping(const SpanMap &All, Span Bytes);
  bool isImported(uint64_t Address) const;
  bool import(Span Bytes);
  void withdraw(Span Import);
  void importRangesIn(Span Window);

  ImportApi Calls;
  std::function<void()> Drain;
  SpanMap Ranges;
  SpanMap Live; ///< The imports, each of which covers one or more ranges.
};

} // namespace gfx::level_zero
