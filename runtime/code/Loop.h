// What the runtime remembers about one pragma from launch to launch.
#pragma once

#include "runtime/code/LinkedKernel.h"
#include "runtime/code/Variants.h"
#include "runtime/device/Gpu.h"
#include "runtime/report/TimeTable.h"
#include "runtime/support/Lazy.h"

#include <array>

namespace gfx {

/// Thread-safe. It outlives its region, whose library may be unloaded.
class Loop {
public:
  /// Throws Error if the region or its image is not what this runtime expects.
  Loop(const GfxRegion &Region, uint64_t Process);

  /// "file:line".
  const std::string &where() const { return Where; }
  uint64_t process() const { return Process; }
  const Image *image() const { return Code ? &*Code : nullptr; }

  /// For a region with imports. It is linked once.
  const LinkedKernel &link(const Options &Settings, const GfxRegion &Region) {
    return Linked.get(Settings, Region);
  }

  /// Keeps a copy of its bitcode, which outlasts its library.
  void keepImage(const Image &Source) { Kept.get(Source); }
  const Image &keptImage() const { return Kept.existing().image(); }

  /// Null stands for the CPU.
  Variants &variantsOn(const Gpu *Device);
  /// The work of all its launches on the CPU so far.
  uint64_t hostWork() const { return HostWork; }
  /// Returns the new total.
  uint64_t addHostWork(uint64_t Work);
  bool hasRunOnDevice() const { return RanOnDevice; }
  /// Returns whether this was the first.
  bool noteRunOnDevice() { return !RanOnDevice && !RanOnDevice.exchange(true); }

  void record(const std::string &Device, const Costs &Spent,
              const Causes &Why = {});
  /// Adds one row for each device that it has run on.
  void addRowsTo(TimeTable &Table);

  /// How many times its estimate a launch last took on a GPU; 0 before that.
  std::atomic<double> Slowness = 0;
  /// GFX_VERIFY has said why it passes over this loop.
  std::atomic<bool> SaidUnverified = false;

  /// For Shortcuts: the dates between which launches of some size are too
  /// small.
  struct Verdict {
    static constexpr uint32_t Never = UINT32_MAX;
    std::atomic<uint32_t> Given = Never, Revoked = Never;
  };
  std::array<Verdict, 24> Verdicts;

private:
  const std::string Where;
  const uint64_t Process;
  std::optional<Image> Code;
  Lazy<LinkedKernel> Linked;
  Lazy<OwnedImage> Kept;
  std::atomic<uint64_t> HostWork = 0;
  std::atomic<bool> RanOnDevice = false;

  std::mutex Mutex;
  std::map<const Gpu *, Variants> Loaded;
  std::map<std::string, Totals> Rows;
};

/// "file:line".
std::string locate(const GfxRegion &Region);

} // namespace gfx
