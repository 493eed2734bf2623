// Takes copies of the memory that a loop may write, and finds where two of them
// differ.
//
// There is no tolerance, so what may rightly differ is left out: floating-point
// sums and products that are reductions, declared private variables, arrays
// with atomic updates whose order matters, padding, and the unions and arrays
// of char inside structs.
#pragma once

#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// The bytes of each span of a Results, at one moment.
using Snapshot = std::vector<std::vector<std::byte>>;

/// An element, and its value in each of two snapshots.
struct Difference {
  std::string Element;
  std::string Expected;
  std::string Found;
};

class Results {
public:
  /// The footprints of what the launch writes must be valid.
  Results(const Frame &Launch, std::span<const GfxField> Described);

  const SpanSet &bytes() const { return Written; }
  /// An address in terms of the nearest array or variable.
  std::string locate(uint64_t Address) const;

  /// Brings to the host whatever is newer on a device, and copies it.
  Snapshot take() const;
  /// Stores only the bytes in which Wanted differs from Current.
  void restore(const Snapshot &Current, const Snapshot &Wanted) const;

  /// The first difference that two right runs could not have.
  std::optional<Difference> compare(const Snapshot &Expected,
                                    const Snapshot &Found) const;

private:
  struct Field : GfxField {
    uint64_t Pointer;
    Span Bytes;

    /// How far into one of its recurrences an address is, if it is in one.
    std::optional<uint64_t> placeOf(uint64_t Address) const;
  };

  void addReduction(uint32_t Param);
  std::string nameOf(const Field &Owner, uint64_t Address) const;
  std::optional<Difference> judge(uint64_t Address, Span Run,
                                  const std::byte *Expected,
                                  const std::byte *Found) const;

  const Frame &Launch;
  SpanSet Written;
  /// The more telling come first. A byte that none covers is not a result.
  std::vector<Field> Fields;
};

} // namespace gfx
