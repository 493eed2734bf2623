// Keeps the exports of every object file that is loaded.
#include "runtime/code/Exports.h"

#include "runtime/support/Span.h"
#include "runtime/support/Version.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <vector>

namespace gfx {
namespace {

struct Table {
  std::mutex Mutex;
  /// Several shared libraries may have a copy of one template's instance.
  std::multimap<const void *, const GfxExport *> ByAddress;
};

/// Spares most programs a lock in every launch.
std::atomic<bool> AnyVariable = false;

/// Never destroyed, since files unregister in their destructors.
Table &table() {
  static Table *const Only = new Table;
  return *Only;
}

} // namespace

std::mutex &exportsMutex() { return table().Mutex; }

const GfxExport *findExport(const void *Address) {
  std::lock_guard Lock(table().Mutex);
  auto Found = table().ByAddress.find(Address);
  return Found == table().ByAddress.end() ? nullptr : Found->second;
}

GfxSpan findExportedVariable(uint64_t Address, const char *Name) {
  const GfxExport *Found =
      AnyVariable && Name ? findExport(pointerTo(Address)) : nullptr;
  if (!Found || std::strcmp(Name, Found->Symbol.Name) != 0)
    return {};
  return {Address, Address + Found->Symbol.Size};
}

void addExport(const GfxExport *Export) {
  if (!AbiVersions.accept(Export->Version))
    return;
  std::lock_guard Lock(table().Mutex);
  table().ByAddress.emplace(Export->Symbol.Address, Export);
  if (Export->Symbol.Size != 0)
    AnyVariable = true;
}

void removeExport(const GfxExport *Export) {
  if (!AbiVersions.accept(Export->Version))
    return;
  std::lock_guard Lock(table().Mutex);
  auto [Entry, End] = table().ByAddress.equal_range(Export->Symbol.Address);
  while (Entry != End)
    Entry = Entry->second == Export ? table().ByAddress.erase(Entry)
                                    : std::next(Entry);
}

const GfxExport *findTeamwork(const GfxSymbol *Imports) {
  std::vector<const GfxSymbol *> Lists = {Imports};
  for (size_t Done = 0; Done < Lists.size(); ++Done)
    for (const GfxSymbol *Next = Lists[Done]; Next && Next->Name; ++Next) {
      const GfxExport *Callee = findExport(Next->Address);
      if (Callee && (Callee->Flags & GFX_EXPORT_TEAMWORK))
        return Callee;
      if (Callee && std::ranges::count(Lists, Callee->Imports) == 0)
        Lists.push_back(Callee->Imports);
    }
  return nullptr;
}

} // namespace gfx
