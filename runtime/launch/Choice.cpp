// One launch seldom repays moving its data, though the launches to come would.
// So loops stay on the host until what that has cost would have paid for a
// round trip. From then on they follow their data, even those that are slower
// for it: pages that change sides cost far more. If that loses more than it
// would take to bring everything back, all loops retreat to the host, for
// longer each time.
//
// Times are in microseconds, and rates are for each of those. They were
// measured with an H100 and 16 Xeon cores.
#include "runtime/launch/Choice.h"

#include "runtime/launch/gpu/Hold.h"

namespace gfx {
namespace {

constexpr double CopyTime = 8;
constexpr double CopiedBytes = 8e3, PinnedBytes = 12e3, BusBytes = 15e3;
/// Pages go up ahead of a kernel, but come down one fault at a time.
constexpr double SentBytes = 34e3, FaultedBytes = 10e3,
                 SeriallyFaultedBytes = 4e3;
/// The least that it costs to take a page back, and to fault it in again.
constexpr double TouchTime = 300;
/// In terms of what a retreat costs: the most savings that are remembered, and
/// the credit that the first retreat asks for.
constexpr double Memory = 16, Caution = 16;
constexpr double LeastRetreat = 2e3, WaitGrowth = 4;
constexpr double StartTime = 4e5; ///< Of a driver.
/// What past launches have lost says little of how long the program will go on.
constexpr double WorthStarting = 4 * StartTime;
constexpr double ScanTime = 100, ScanTimePerIteration = 0.03;

constexpr const char *TooSmall = "it is too small to gain from a GPU";
constexpr const char *TooMuchData =
    "moving its data would cost more than a GPU has stood to gain";
constexpr const char *WantedBack =
    "the host has soon wanted its data back each time";

double sizeAs(Span Bytes) { return static_cast<double>(sizeOf(Bytes)); }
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

/// What the data of a launch adds to its time.
struct Bill {
  double EachLaunch = 0; ///< On the device.
  double Up = 0;         ///< Of the data that is on the host.
  double UpAndDown = 0;  ///< Of the same.
  double DownAndUp = 0;  ///< Of the data that is on the device.
  double TakenBack = 0;  ///< Which the host has paid already.
};

void addParts(Bill &To, std::span<const HeapPart> Parts) {
  for (const HeapPart &Part : Parts) {
    if (Part.How < Access::Direct)
      To.EachLaunch += sizeAs(Part.Bytes) / BusBytes;
    const auto OnHost = static_cast<double>(Part.OnHost);
    To.Up += OnHost / SentBytes;
    To.UpAndDown += roundTrip(Part.OnHost);
    To.TakenBack += Part.WasSent ? OnHost / SeriallyFaultedBytes : 0;
    if (Part.OnDevice != 0)
      To.DownAndUp += TouchTime + roundTrip(Part.OnDevice);
  }
}

void addCopies(Bill &To, const Frame &Launch, const Hold *Held,
               const Gpu &Where, bool ZeroCopy) {
  const DeviceInfo &Info = Where.info();
  const bool Pins = ZeroCopy && !Where.isDiscrete() && !Info.PinRoute.empty();
  for (const Footprint &Reached : Launch.Footprints) {
    const double Bytes = sizeAs(Reached.moved());
    if (Bytes == 0)
      continue;
    if (Pins) {
      To.EachLaunch += Info.AnyHostPointer ? 0 : CopyTime + Bytes / PinnedBytes;
    } else if (!Held) {
      To.EachLaunch += timeToCopy(Reached);
    } else if (Held->has(Reached.moved())) {
      To.DownAndUp += 2 * (CopyTime + Bytes / CopiedBytes);
    } else {
      To.Up += timeToCopy(Reached);
      To.UpAndDown += timeToCopy(Reached);
    }
  }
}

} // namespace

const char *Chooser::beforeStart(const Candidate &Loop, bool MayHold) {
  const double Host = timeOnHost(Loop.Launch, Loop.Threads);
  const double Speedup = Host - timeOnDevice(Loop.Launch, {});
  double Gain = Speedup;
  for (const Footprint &Reached : Loop.Launch.Footprints)
    Gain -= MayHold ? 0 : timeToCopy(Reached);
  std::lock_guard Lock(Mutex);
  Credit = std::max(Credit + Gain * Loop.Weight, 0.0);
  if (Gain >= StartTime || Credit >= WorthStarting)
    return nullptr;
  return Speedup <= 0 ? TooSmall
         : Gain <= 0  ? TooMuchData
                      : "the loops so far would not repay the start of a GPU";
}

const char *Chooser::beforeFollowing(const Candidate &Loop, const Gpu &Where) {
  const Frame &Launch = Loop.Launch;
  const double Host = timeOnHost(Launch, Loop.Threads);
  if (Where.info().AnyHostPointer && !Where.isDiscrete())
    return nullptr;
  if (Launch.Code->hops() == 0)
    return "the host would first have to follow all its chains of pointers";
  const double Scan =
      ScanTime + ScanTimePerIteration * static_cast<double>(Launch.Counts[0]);
  if (Host <= Scan + timeOnDevice(Launch, {Launch, Where}))
    return TooSmall;
  return nullptr;
}

void Chooser::keepAccount(double Gain, double Up) {
  SharedHeap *Heap = SharedHeap::active();
  const double Retreat =
      LeastRetreat +
      (static_cast<double>(Heap ? Heap->Pages.sent() : 0) + Up * SentBytes) /
          FaultedBytes;
  Balance = std::min(Balance + Gain - Up, Memory * Retreat);
  if (Balance == Memory * Retreat)
    Wait = 0;
  if (Balance > -Retreat)
    return;
  HasRetreated = true;
  Wait = std::max(Wait * WaitGrowth, Caution * (Retreat - Balance));
  Balance = Credit = 0;
}

const char *Chooser::choose(const Candidate &Loop, Placement &Place,
                            const Gpu &Where, bool ZeroCopy) {
  const Frame &Launch = Loop.Launch;
  SharedHeap *Heap = SharedHeap::active();
  std::lock_guard Lock(Mutex);
  const bool WasTouched =
      Heap && !HasRetreated && Heap->Pages.locate(Place.Parts);
  for (HeapPart &Part : Place.Parts)
    if (HasRetreated && Part.How == Access::Migrating)
      Part.OnHost = sizeOf(Part.Bytes);
  Bill Data;
  addParts(Data, Place.Parts);
  if (Place.InPlace.empty())
    addCopies(Data, Launch, Place.Held, Where, ZeroCopy);
  const double Host = timeOnHost(Launch, Loop.Threads);
  const double Speedup = Host - timeOnDevice(Launch, {Launch, Where});
  const double Gain = Speedup - Data.EachLaunch;

  const bool Follows =
      !HasRetreated && Data.DownAndUp != 0 && Gain + Data.DownAndUp > Data.Up;
  if (!Follows)
    Credit = std::max(Credit + Gain * Loop.Weight, 0.0);
  const bool HasWaited =
      Gain > 0 && Credit >= Data.UpAndDown + (HasRetreated ? Wait : 0);
  if (!Follows && !HasWaited && Gain <= Data.UpAndDown)
    return Speedup <= 0 ? TooSmall : HasRetreated ? WantedBack : TooMuchData;

  if (!Follows)
    Credit = std::max(Credit - std::max(Gain, Data.UpAndDown), 0.0);
  if (HasRetreated && HasWaited) {
    HasRetreated = false;
    Credit = 0;
    if (Heap)
      Heap->Pages.forget();
  }
  if (!HasRetreated)
    keepAccount(Gain - std::max(Data.TakenBack, WasTouched ? TouchTime : 0),
                Data.Up);
  return nullptr;
}

void Chooser::follow(Placement &Place) {
  SharedHeap *Heap = SharedHeap::active();
  if (!Heap || Place.Parts.empty())
    return;
  std::lock_guard Lock(Mutex);
  if (std::exchange(HasRetreated, false))
    Heap->Pages.forget();
  Heap->Pages.locate(Place.Parts);
  Balance = std::max(Balance, 0.0);
}

} // namespace gfx
