// Reads /proc/self/maps.
#include "runtime/support/PointerScan.h"

#include <fstream>
#include <limits>

namespace gfx {

const ProcessMaps::Mapping *ProcessMaps::find(uint64_t Address) {
  if (All.empty()) {
    std::ifstream Maps("/proc/self/maps");
    Span Bytes = {};
    char Dash = 0;
    std::string Rights, Offset, Volume, Node;
    while (Maps >> std::hex >> Bytes.Begin >> Dash >> Bytes.End >> Rights >>
           Offset >> Volume >> Node) {
      if (Rights.starts_with('r'))
        All.push_back(
            {Bytes, Rights.starts_with("rw"), Rights == "rw-p" && Node == "0"});
      Maps.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
  }
  if (All.empty())
    All.push_back({AllMemory, true});
  auto Found = std::ranges::upper_bound(
      All, Address, {}, [](const Mapping &Each) { return Each.Bytes.End; });
  return Found != All.end() && contains(Found->Bytes, Address) ? &*Found
                                                               : nullptr;
}

} // namespace gfx
