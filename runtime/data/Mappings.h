// OpenMP's table of what is present, with its reference counts.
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
  /// Brings back what is due, and removes references.
  void leave(std::span<const DataClause> Data, Costs &Spent);
  bool isPresent(uint64_t Address);

  /// Taken before the registry's.
  std::mutex Mutex;

private:
  struct Mapping {
    Span Bytes;
    uint64_t References;
  };

  Mapping *find(Span Bytes);

  Registry &Ranges;
  std::map<uint64_t, Mapping> ByEnd;
};

} // namespace gfx
