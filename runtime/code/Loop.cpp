// Checks a region once, and keeps its code and its totals.
#include "runtime/code/Loop.h"

#include "runtime/support/Version.h"

namespace gfx {

std::string locate(const GfxRegion &Region) {
  if (!AbiVersions.accept(Region.Version))
    return "";
  // A call of the runtime's own has a name, and no line.
  if (!Region.Host && Region.Line == 0 && Region.File == Region.Function &&
      Region.File)
    return Region.File;
  return std::string(Region.File ? Region.File : "?") + ":" +
         std::to_string(Region.Line);
}

Loop::Loop(const GfxRegion &Region, uint64_t Process)
    : Where(locate(Region)), Process(Process) {
  if (Region.Host && (Region.Rank < 1 || Region.Rank > GFX_MAX_RANK))
    throw Error("the loop's rank is out of range");
  // Prepare writes one argument for each parameter, so not even the host
  // version can run without a sound image.
  if (Region.Image && Code.emplace(*Region.Image).header().Rank != Region.Rank)
    throw Error("its kernel image is damaged: its rank is not the loop's");
}

Variants &Loop::variantsOn(const Gpu *Device) {
  std::lock_guard Lock(Mutex);
  return Loaded[Device];
}

uint64_t Loop::addHostWork(uint64_t Work) {
  uint64_t Before = HostWork.load(std::memory_order_relaxed);
  uint64_t After = 0;
  do
    After = saturatingSum(Before, Work);
  while (!HostWork.compare_exchange_weak(Before, After));
  return After;
}

void Loop::record(const std::string &Device, const Costs &Spent,
                  const Causes &Why) {
  std::lock_guard Lock(Mutex);
  Rows[Device] += Totals(Spent, Why);
}

void Loop::addRowsTo(TimeTable &Table) {
  std::lock_guard Lock(Mutex);
  for (const auto &[Device, Row] : Rows)
    Table[{Where, Device}] += Row;
}

} // namespace gfx
