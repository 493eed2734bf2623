// OpenMP's and OpenACC's table of what is present, with its reference counts.
#pragma once

#include "runtime/report/Report.h"
#include "runtime/support/Span.h"

#include <map>
#include <mutex>
#include <span>

namespace gfx {

class Registry;
struct DataClause;

/// Each mapping is one claim in the registry. A directive changes its count at
/// most once, however many of its clauses lie in there.
class Mappings {
public:
  explicit Mappings(Registry &Ranges) : Ranges(Ranges) {}

  /// Adds references. Returns the bytes that the device must take from the
  /// host. Throws Error if a clause is only partly present.
  std::vector<Span> enter(std::span<const DataClause> Data, Costs &Spent);
  /// Brings back what is due, and removes references. With \p Restores, that
  /// includes what no kernel has changed.
  void leave(std::span<const DataClause> Data, bool Restores, Costs &Spent);
  bool isPresent(uint64_t Address);
  /// Whether one mapping has all of these bytes.
  bool holds(Span Bytes);
  /// Throws Error if a clause wrongly says that its data is present.
  void requirePresent(std::span<const DataClause> Data);
  /// Adds a mapping that no directive ends, unless a part of it is present.
  bool associate(Span Bytes, Costs &Spent);
  /// Ends the one that starts at an address, if there is one.
  bool disassociate(uint64_t Begin, Costs &Spent);

  /// Taken before the registry's.
  std::mutex Mutex;

private:
  struct Mapping {
    Span Bytes;
    uint64_t References;
    bool IsAssociated = false;
    uint64_t Structured = 0; ///< Those among the references.
  };

  Mapping *find(Span Bytes);

  Registry &Ranges;
  std::map<uint64_t, Mapping> ByEnd;
  /// The counts of scalars, by address. Loops use the host's copy of those.
  std::map<uint64_t, uint64_t> Scalars;
};

} // namespace gfx
