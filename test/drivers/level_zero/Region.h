// The GPU's address space: which ranges it knows, and where their bytes are.
#pragma once

#include "test/drivers/level_zero/Object.h"

#include <map>

namespace gfx::test_driver {

constexpr size_t PageSize = 4096;

/// Bytes full of junk, which end just before pages that fault.
class Fenced {
public:
  Fenced(size_t Size, size_t Alignment, bool Accessible = true);
  std::byte *data() const { return Data; }

private:
  std::shared_ptr<void> Mapping;
  std::byte *Data;
};

/// What is Cached is a memmap that has been freed, but is still mapped.
enum class Origin { Device, Host, Memmap, Import, Cached };

struct Region {
  Origin From;
  const Object *Owner; ///< Its context. An import belongs to the driver.
  std::byte *Address;  ///< As the caller knows it.
  size_t Size;
  std::byte *Bytes; ///< For device memory, not at Address.
  bool ReadOnly = false;
  std::vector<Fenced> Storage = {};
  unsigned Uses = 0;     ///< By commands that have not run.
  bool Resident = false; ///< Even for a kernel whose arguments do not name it.

  std::byte *end() const { return Address + Size; }
  bool isProgramMemory() const {
    return From == Origin::Memmap || From == Origin::Import;
  }
  size_t offsetOf(const void *Inside) const {
    return static_cast<const std::byte *>(Inside) - Address;
  }
};

using RegionMap = std::map<const void *, Region>;

inline RegionMap &regions() { return immortal<RegionMap>(); }
/// The first region that overlaps a range, or null.
Region *findRegion(const void *Address, size_t Size = 1);
void addRegion(Region New);
void removeRegion(const Region &Old);

} // namespace gfx::test_driver
