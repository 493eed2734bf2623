// The table of GFX_SHOW_TIME, and the advice under it.
#pragma once

#include "runtime/report/Report.h"

#include <map>
#include <vector>

namespace gfx {

/// What made a launch slower than it might be. Any may be empty.
struct Causes {
  std::string Fallback = {};
  std::string LooseArray = {};
  std::string Choice = {};    ///< Why the host was judged better.
  std::string TakenBack = {}; ///< An array of the shared heap.
};

/// The launches of one loop on one device.
struct Totals {
  Totals() = default;
  /// Of one launch, or of data that came back after one.
  Totals(const Costs &Spent, const Causes &Why);
  Totals &operator+=(const Totals &Other);

  Costs Spent;
  /// How many times data moved each way.
  uint64_t Uploads = 0;
  uint64_t Downloads = 0;
  uint64_t TakenBack = 0;
  Causes Latest; ///< Of each kind.
  /// How many launches fell back for each of the first few reasons.
  std::map<std::string, uint64_t> Reasons;
};

/// By "file:line" and device.
using TimeTable = std::map<std::pair<std::string, std::string>, Totals>;

/// The slowest row comes first. The last lines say what has cost the most.
std::vector<std::string> formatTimes(const TimeTable &Table);

} // namespace gfx
