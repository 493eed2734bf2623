// Shows a kernel only those memmaps that are resident for its launch.
#pragma once

#include "test/drivers/level_zero/Region.h"

#include <set>

namespace gfx::test_driver {

/// The kernel runs in the program's process, whose pages cannot be hidden from
/// it. So where a memmap adjoins one that is not resident, the kernel gets a
/// copy of all that adjoin, with untouched pages in place of the missing ones.
class Residency {
public:
  /// Named has the regions that arguments point into.
  explicit Residency(std::set<const Region *> Named)
      : Named(std::move(Named)) {}

  /// Where the kernel finds the bytes of a memmap.
  std::byte *show(const Region &Memmap);
  /// After the kernel: stores its results, and checks what it has touched.
  void finish() const;

private:
  struct Copy {
    std::vector<const Region *> Parts;
    Fenced Seen;
    std::vector<std::byte> Before;

    size_t offsetOf(const Region &Part) const {
      return Parts.front()->offsetOf(Part.Address);
    }
  };

  bool isResident(const Region *Part) const {
    return Part->Resident || Named.contains(Part);
  }
  Copy makeCopy(const std::vector<const Region *> &Parts) const;

  std::set<const Region *> Named;
  std::map<const Region *, Copy> Copies; ///< By first part.
};

} // namespace gfx::test_driver
