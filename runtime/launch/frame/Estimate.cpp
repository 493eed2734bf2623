// A launch takes as long as its instructions or its bytes do. The rates were
// measured with an H100 and 16 Xeon cores; those for SPIR-V are from Intel's
// data sheets.
#include "runtime/launch/frame/Estimate.h"

namespace gfx {
namespace {

constexpr double ForkTime = 1, TimePerThread = 0.2;
constexpr double CoreInstructions = 8e3, CoreBytes = 8e3, MostHostBytes = 2e5;
/// One thread of a GPU mostly waits.
constexpr double ThreadInstructions = 500;
/// Where it follows pointers, each access may depend on the last store.
constexpr double FollowingInstructions = 25;
/// With so little data for each core, that of the loops around it is likely to
/// fit the core's own cache too, and to come so many times as fast.
constexpr double CacheBytes = 2e5, CacheSpeedup = 4;
/// More is a loose bound, such as a whole block for an index array.
constexpr double MostBytesPerInstruction = 8;

double workOf(const Frame &Launch) {
  return static_cast<double>(Launch.work());
}

double trafficOf(const Frame &Launch) {
  double Bytes = Launch.isBounded() ? 0 : workOf(Launch);
  for (const Footprint &Reached : Launch.Footprints)
    Bytes +=
        static_cast<double>(sizeOf(Reached.Read) + sizeOf(Reached.Written));
  return std::min(Bytes, workOf(Launch) * MostBytesPerInstruction);
}

} // namespace

Machine::Machine(const Frame &Launch, const Gpu &Where) {
  const DeviceInfo &Info = Where.info();
  const double Units = std::max(Info.ComputeUnits, 1U);
  Instructions = Units * (!Info.takesSpirv() ? 1e5
                          : Info.IsGpu       ? 6e3
                                             : CoreInstructions);
  Bytes = Units * (!Info.takesSpirv() ? 15e3 : Info.IsGpu ? 800 : CoreBytes);
  if (Launch.Code->needs(GFX_NEEDS_FP64))
    Instructions /= std::max(Info.DoubleSlowdown / 4.0, 1.0);
}

double timeOnHost(const Frame &Launch, unsigned Threads) {
  const auto Cores =
      static_cast<double>(std::min<uint64_t>(Threads, Launch.iterations()));
  const double Traffic = trafficOf(Launch);
  const double Rate = Traffic <= Cores * CacheBytes
                          ? Cores * CoreBytes * CacheSpeedup
                          : std::min(Cores * CoreBytes, MostHostBytes);
  return ForkTime + TimePerThread * Threads +
         std::max(workOf(Launch) / (Cores * CoreInstructions), Traffic / Rate);
}

double timeOnDevice(const Frame &Launch, const Machine &Rates) {
  return LaunchTime +
         std::max({workOf(Launch) / Rates.Instructions,
                   static_cast<double>(Launch.Cost) /
                       (Launch.Code &&
                                Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES) &&
                                Launch.Code->hops() != 0
                            ? FollowingInstructions
                            : ThreadInstructions),
                   trafficOf(Launch) / Rates.Bytes});
}

} // namespace gfx
