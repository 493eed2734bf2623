// Lends host memory to Intel's driver through zexDriverImportExternalPointer.
#ifndef GFX_RUNTIME_LEVEL_ZERO_IMPORTS_H
#define GFX_RUNTIME_LEVEL_ZERO_IMPORTS_H

#include "runtime/Span.h"
#include "runtime/level_zero/Api.h"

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

/// Each range is one import of exactly its bytes. The GPU may see an import at
/// any address, so a range cannot be pieced together from several, as it is in
/// a PageMap. Not thread-safe.
class Imports {
public:
  explicit Imports(const ImportApi &Calls) : Calls(Calls) {}

  bool acquire(Span Bytes);
  void release(Span Bytes);

private:
  bool isImported(uint64_t Address) const;

  ImportApi Calls;
  SpanSet Live;
};

} // namespace gfx::level_zero

#endif
