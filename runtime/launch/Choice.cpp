// One launch seldom repays moving its data, though the launches to come would.
// So loops stay where they are until what that has cost them would have paid
// for the move. Data that the host soon takes back has to wait longer each
// time.
//
// Times are in microseconds, and rates are for each of those. They were
// measured with an H100 and 16 Xeon cores; those for SPIR-V are from Intel's
// data sheets.
#include "runtime/launch/Choice.h"

#include "runtime/launch/gpu/Hold.h"

namespace gfx {
namespace {

constexpr double ForkTime = 3, LaunchTime = 12, CopyTime = 8;
constexpr double CoreInstructions = 8e3, CoreBytes = 8e3, MostHostBytes = 2e5;
/// One thread of a GPU mostly waits.
constexpr double ThreadInstructions = 500;
constexpr double CopiedBytes = 8e3, PinnedBytes = 12e3, BusBytes = 15e3;
/// Pages go up ahead of a kernel, but come down one fault at a time.
constexpr double SentBytes = 34e3, FaultedBytes = 10e3,
                 SeriallyFaultedBytes = 4e3;
/// A driver takes a quarter of this to start, and it is not known yet whether
/// there is a GPU, or how long the program will go on.
constexpr double WorthStarting = 1.6e6;
constexpr double ScanTime = 100, ScanTimePerIteration = 0.03;
/// More is a loose bound, such as a whole block for an index array.
constexpr double MostBytesPerInstruction = 8;

constexpr const char *TooSmall = "it is too small to gain from a GPU";
constexpr const char *TooMuchData =
    "moving its data would cost more than a GPU has stood to gain";
constexpr const char *WantedBack =
    "the host has soon wanted its data back each time";

struct Machine {
  double Instructions = 1e7, Bytes = 1e6;

  Machine() = default;
  Machine(const Frame &Launch, const Gpu &Where) {
    const DeviceInfo &Info = Where.info();
    const double Units = std::max(Info.ComputeUnits, 1U);
    Instructions = Units * (!Info.takesSpirv() ? 1e5
                            : Info.IsGpu       ? 6e3
                                               : CoreInstructions);
    Bytes = Units * (!Info.takesSpirv() ? 15e3 : Info.IsGpu ? 800 : CoreBytes);
    if (Launch.Code->needs(GFX_NEEDS_FP64))
      Instructions /= std::max(Info.DoubleSlowdown / 4.0, 1.0);
  }
};

double sizeAs(Span Bytes) { return static_cast<double>(sizeOf(Bytes)); }
double workOf(const Frame &Launch) {
  return static_cast<double>(Launch.work());
}

double trafficOf(const Frame &Launch) {
  double Bytes = Launch.isBounded() ? 0 : workOf(Launch);
  for (const Footprint &Reached : Launch.Footprints)
    Bytes += sizeAs(Reached.Read) + sizeAs(Reached.Written);
  return std::min(Bytes, workOf(Launch) * MostBytesPerInstruction);
}

double timeOnDevice(const Frame &Launch, const Machine &Rates) {
  return LaunchTime +
         std::max({workOf(Launch) / Rates.Instructions,
                   static_cast<double>(Launch.Cost) / ThreadInstructions,
                   trafficOf(Launch) / Rates.Bytes});
}

double timeToCopy(const Footprint &Reached) {
  const Span Up = Reached.Overwritten ? Reached.Read : Reached.touched();
  // A loose span is also copied aside, and compared afterwards.
  const double Times = Reached.Known == Footprint::Certainty::Bounded ? 3 : 1;
  double Time = 0;
  for (Span Bytes : {Up, Reached.Written})
    Time += isEmpty(Bytes) ? 0 : CopyTime + Times * sizeAs(Bytes) / CopiedBytes;
  return Time;
}

double roundTrip(uint64_t Bytes) {
  return static_cast<double>(Bytes) *
         (1 / SentBytes + 1 / SeriallyFaultedBytes);
}

/// What the data of a launch adds to the time on either side.
struct Bill {
  double EachLaunch = 0;   ///< On the device.
  double Up = 0, Down = 0; ///< Once, for the data that is on the other side.
  double RoundTrips = 0;   ///< Of what would go up.
  double Wariness = 0;     ///< The same, times the patience with each part.
  bool WasWantedBack = false;

  void addMove(double Time, double RoundTrip, double Patience) {
    Up += Time;
    RoundTrips += RoundTrip;
    Wariness += RoundTrip * Patience;
    WasWantedBack |= RoundTrip != 0 && Patience > 1;
  }
};

void addParts(Bill &To, std::span<const HeapPart> Parts, double Patience) {
  for (const HeapPart &Part : Parts) {
    if (Part.How < Access::Direct)
      To.EachLaunch += sizeAs(Part.Bytes) / BusBytes;
    if (Part.How != Access::Migrating)
      continue;
    Stay &Stayed = Part.Home->Stayed;
    if (Part.TakenBack != 0)
      Stayed.end(roundTrip(Part.TakenBack));
    const auto OnHost = static_cast<double>(Part.OnHost);
    To.addMove(OnHost / SentBytes, roundTrip(Part.OnHost),
               Stayed.Patience.value_or(Patience));
    To.Down += (sizeAs(Part.Bytes) - OnHost) / FaultedBytes;
  }
}

void addCopies(Bill &To, const Frame &Launch, const Hold *Held,
               const Gpu &Where, bool ZeroCopy, double Patience) {
  const DeviceInfo &Info = Where.info();
  const bool Pins = ZeroCopy && !Where.isDiscrete() && !Info.PinRoute.empty();
  for (const Footprint &Reached : Launch.Footprints) {
    const double Bytes = sizeAs(Reached.moved());
    if (Bytes == 0)
      continue;
    if (Pins)
      To.EachLaunch += Info.AnyHostPointer ? 0 : CopyTime + Bytes / PinnedBytes;
    else if (!Held)
      To.EachLaunch += timeToCopy(Reached);
    else if (Held->has(Reached.moved()))
      To.Down += CopyTime + Bytes / CopiedBytes;
    else
      To.addMove(timeToCopy(Reached), timeToCopy(Reached), Patience);
  }
}

} // namespace

double timeOnHost(const Frame &Launch, unsigned Threads) {
  const auto Cores =
      static_cast<double>(std::min<uint64_t>(Threads, Launch.iterations()));
  return ForkTime + std::max(workOf(Launch) / (Cores * CoreInstructions),
                             trafficOf(Launch) /
                                 std::min(Cores * CoreBytes, MostHostBytes));
}

const char *Chooser::beforeStart(const Frame &Launch, unsigned Threads,
                                 bool MayHold) {
  const double Speedup = timeOnHost(Launch, Threads) - timeOnDevice(Launch, {});
  double Gain = Speedup;
  for (const Footprint &Reached : Launch.Footprints)
    Gain -= MayHold ? 0 : timeToCopy(Reached);
  std::lock_guard Lock(Mutex);
  Credit = std::max(Credit + Gain, 0.0);
  if (Credit >= WorthStarting)
    return nullptr;
  return Speedup <= 0 ? TooSmall
         : Gain <= 0  ? TooMuchData
                      : "the loops so far would not repay the start of a GPU";
}

const char *Chooser::beforeFollowing(const Frame &Launch, unsigned Threads,
                                     const Gpu &Where) {
  if (Where.info().AnyHostPointer && !Where.isDiscrete())
    return nullptr;
  if (Launch.Code->hops() == 0)
    return "the host would first have to follow all its chains of pointers";
  const double Scan =
      ScanTime + ScanTimePerIteration * static_cast<double>(Launch.Counts[0]);
  return timeOnHost(Launch, Threads) <=
                 Scan + timeOnDevice(Launch, {Launch, Where})
             ? TooSmall
             : nullptr;
}

const char *Chooser::choose(const Frame &Launch, unsigned Threads,
                            const Placement &Place, const Gpu &Where,
                            bool ZeroCopy) {
  std::lock_guard Lock(Mutex);
  const double Patience = std::max(Moves.Patience.value_or(1), 1.0);
  Bill Data;
  addParts(Data, Place.Parts, Patience);
  if (Place.InPlace.empty())
    addCopies(Data, Launch, Place.Held, Where, ZeroCopy, Patience);
  const double Speedup =
      timeOnHost(Launch, Threads) - timeOnDevice(Launch, {Launch, Where});
  const double Gain = Speedup - Data.EachLaunch;

  // By how much the device loses this launch, unless the past is counted.
  const double Shortfall = Data.Up + Data.Wariness - Data.Down - Gain;
  const bool Moving = Shortfall > 0;
  if (Gain > 0 ? Shortfall > Credit : Shortfall + Debt > 0) {
    Credit = std::max(Credit + Gain, 0.0);
    Debt = Data.Down == 0 ? Debt : std::max(Debt - Data.Down, 0.0);
    return Speedup <= 0         ? TooSmall
           : Data.WasWantedBack ? WantedBack
                                : TooMuchData;
  }
  if (Moving) {
    Credit = 0;
    Moves.end(std::exchange(LatestMove, Data.RoundTrips));
  }
  Debt = std::max(Debt - Gain, 0.0);
  Moves.Earned += Gain;
  double Bytes = 1;
  for (const HeapPart &Part : Place.Parts)
    Bytes += sizeAs(Part.Bytes);
  for (const HeapPart &Part : Place.Parts)
    if (Part.Home)
      Part.Home->Stayed.Earned += Gain * sizeAs(Part.Bytes) / Bytes;
  return nullptr;
}

} // namespace gfx
