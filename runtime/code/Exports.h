// The table of marked functions and variables that object files have
// registered. It is thread-safe, and works before the runtime has started.
#pragma once

#include "gfx/abi.h"

#include <mutex>

namespace gfx {

/// For fork to hold.
std::mutex &exportsMutex();

/// Both pass over a version that this runtime does not know.
void addExport(const GfxExport *Export);
void removeExport(const GfxExport *Export);

/// Null if nothing at this host address is registered.
const GfxExport *findExport(const void *Address);

/// The bytes of the marked variable that has this name and starts at this
/// address, or none.
GfxSpan findExportedVariable(uint64_t Address, const char *Name);

/// A GFX_EXPORT_TEAMWORK function that \p Imports lead to, or null.
const GfxExport *findTeamwork(const GfxSymbol *Imports);

} // namespace gfx
