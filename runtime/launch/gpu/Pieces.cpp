// Groups a launch's pointers into arrays, asks Prepare what each piece touches,
// and splits the arrays that divide well.
#include "runtime/launch/gpu/Pieces.h"

#include <bit>

namespace gfx {
namespace {

/// A launch that fits is split only into at least this many pieces, each with
/// enough bytes to fill the bus and enough iterations to fill the device.
constexpr uint64_t LeastPiecesForOverlap = 4;
constexpr uint64_t BytesForOverlap = uint64_t{128} << 20;
constexpr uint64_t IterationsForOverlap = uint64_t{1} << 20;
/// With fewer instructions for each byte, the kernel's time is nothing beside
/// that of the copies, so there is nothing to hide.
constexpr uint64_t LeastWorkPerByte = 16;
/// With more, the kernel's time counts most. Code for pieces knows no trip
/// count, so it goes without tiles, which would cost more than overlap saves.
constexpr uint64_t MostWorkPerByte = 256;

constexpr uint64_t MostPieces = uint64_t{1} << 14;
/// Long pieces start at multiples of this, and so stay aligned.
constexpr uint64_t IndexGranule = 256;
/// Drivers and code take up to this fraction of a device's memory.
constexpr uint64_t DriverShare = 16;

/// A piece has an iteration for each this much of its budget, at least. Fewer
/// would leave the device partly idle, and end no sooner.
constexpr uint64_t MostWorkPerIteration = uint64_t{1} << 22;

/// Pointers whose footprints overlap, and so share memory on the device.
struct Array {
  Span Extent = {};
  std::vector<size_t> Params;
  bool Written = false;
  bool Valid = true;
  bool Pin = true;
};

std::vector<Array> groupPointers(const Frame &Launch) {
  std::multimap<uint64_t, size_t> ByAddress;
  for (size_t I = 0; I < Launch.Footprints.size(); ++I)
    if (Span Bytes = Launch.Footprints[I].moved(); !isEmpty(Bytes))
      ByAddress.emplace(Bytes.Begin, I);

  std::vector<Array> Arrays;
  for (auto [Begin, Param] : ByAddress) {
    if (Arrays.empty() || Begin >= Arrays.back().Extent.End)
      Arrays.emplace_back();
    const Footprint &Reached = Launch.Footprints[Param];
    Array &Last = Arrays.back();
    Last.Extent = hull(Last.Extent, Reached.touched());
    Last.Params.push_back(Param);
    Last.Written |= !isEmpty(Reached.Written);
    Last.Valid &= Reached.Known == Footprint::Certainty::Valid;
    Last.Pin &= Reached.Pin;
  }
  return Arrays;
}

std::vector<Span> cutIndices(uint64_t Count, uint64_t Length) {
  std::vector<Span> Indices;
  for (uint64_t Begin = 0; Begin < Count; Begin = Indices.back().End)
    Indices.push_back({Begin, Begin + std::min(Length, Count - Begin)});
  return Indices;
}

uint64_t lengthOfParts(uint64_t Count, uint64_t Parts) {
  uint64_t Length = divideRoundingUp(Count, Parts);
  return Length > 16 * IndexGranule ? roundUp(Length, IndexGranule) : Length;
}

/// The most indices of the outermost loop that one launch may take. A power of
/// two suits tiles, and seldom changes with the count.
uint64_t longestPiece(const Frame &Launch, const Gpu &Where) {
  const uint64_t Count = Launch.Counts[0];
  if (Launch.work() <= Where.launchBudget())
    return Count;
  uint64_t Iterations =
      Where.launchBudget() /
      std::clamp<uint64_t>(Launch.Cost, 1, MostWorkPerIteration);
  uint64_t Length = std::bit_floor(Iterations / (Launch.iterations() / Count));
  return std::min(Count, std::max(Length, divideRoundingUp(Count, MostPieces)));
}

/// The arguments of each piece. They are all worked out before any piece runs,
/// because Prepare reads memory.
std::vector<std::vector<GfxArg>> prepareEach(const Frame &Launch,
                                             std::span<const Span> Indices) {
  std::vector<std::vector<GfxArg>> Each;
  std::vector<GfxVariable> Variables(Launch.Region.VariableCount);
  for (Span Piece : Indices) {
    Frame Part = Launch;
    Part.Piece = Piece;
    Part.Variables = Variables.data();
    Part.Args = Each.emplace_back(Launch.params().size()).data();
    Launch.Region.Prepare(Launch.Captures, &Part);
    if (Launch.Linked)
      Launch.Linked->complete(Part);
  }
  return Each;
}

/// Never leaves the whole launch's footprint, which is known to be valid.
void addPointer(Portion &Part, const Footprint &Whole, const GfxArg &Arg) {
  auto Narrow = [&](Span All, Span Own) {
    bool Wraps = Own.Begin > INT64_MAX || Own.End > INT64_MAX;
    return (Arg.Flags & GFX_ARG_BOUNDED) && !Wraps ? intersect(All, Own) : All;
  };
  Span Read = Narrow(Whole.Read, Arg.Read);
  Span Written = Narrow(Whole.Written, Arg.Written);
  Part.Extent = hull(Part.Extent, hull(Read, Written));
  Part.Up.add(Read);
  Part.Down.add(Written);
  bool Overwritten = (Arg.Flags & GFX_ARG_BOUNDED) &&
                     (Arg.Flags & GFX_ARG_OVERWRITTEN) &&
                     same(Written, Arg.Written);
  if (!Overwritten)
    Part.Up.add(Written);
}

bool anyPortionsOverlap(const SplitArray &Divided) {
  SpanSet Seen;
  for (const Portion &Part : Divided.Portions) {
    if (!isEmpty(Seen.firstIn(Part.Extent)))
      return true;
    Seen.add(Part.Extent);
  }
  return false;
}

class Planner {
public:
  Planner(const Options &Settings, const Frame &Launch, const Gpu &Where);
  PieceChoice choose() const;

private:
  std::optional<SplitArray>
  divide(const Array &Whole, std::span<const std::vector<GfxArg>> Each) const;
  std::optional<Pieces> tryCut(uint64_t Parts, uint64_t MostMoved) const;
  uint64_t partsForOverlap() const;
  std::string describeExcess() const;

  const Options &Settings;
  const Frame &Launch;
  const Gpu &Where;
  const uint64_t Room;
  std::vector<Array> Arrays; ///< Those that are neither resident nor pinned.
  uint64_t Bytes = 0;
  uint64_t Largest = 0;
};

Planner::Planner(const Options &Settings, const Frame &Launch, const Gpu &Where)
    : Settings(Settings), Launch(Launch), Where(Where),
      Room(deviceRoom(Settings, Where)), Arrays(groupPointers(Launch)) {
  bool Pins = Settings.ZeroCopy && !Where.isDiscrete() &&
              !Where.info().PinRoute.empty();
  std::erase_if(Arrays, [&](const Array &Each) {
    return (Pins && Each.Pin) || Launch.Ranges.isClaimed(Each.Extent);
  });
  for (const Array &Each : Arrays) {
    Bytes += sizeOf(Each.Extent);
    Largest = std::max(Largest, sizeOf(Each.Extent));
  }
}

/// Nothing if the array is better placed whole, or has to be.
std::optional<SplitArray>
Planner::divide(const Array &Whole,
                std::span<const std::vector<GfxArg>> Each) const {
  if (!Whole.Valid)
    return std::nullopt;
  SplitArray Divided = {Whole.Extent, {}, 0};
  for (const std::vector<GfxArg> &Args : Each) {
    Portion &Part = Divided.Portions.emplace_back();
    for (size_t Param : Whole.Params)
      addPointer(Part, Launch.Footprints[Param], Args[Param]);
    Divided.Largest = std::max(Divided.Largest, sizeOf(Part.Extent));
  }
  if (Divided.Largest * Pieces::InFlight >= sizeOf(Whole.Extent) ||
      (Whole.Written && anyPortionsOverlap(Divided)))
    return std::nullopt;
  return Divided;
}

/// Nothing unless the pieces fit, and span no more than MostMoved bytes in all.
std::optional<Pieces> Planner::tryCut(uint64_t Parts,
                                      uint64_t MostMoved) const {
  const uint64_t Count = Launch.Counts[0];
  Pieces Split = {cutIndices(Count, std::min(lengthOfParts(Count, Parts),
                                             longestPiece(Launch, Where))),
                  {}};
  const auto Each = prepareEach(Launch, Split.Indices);
  uint64_t Needed = 0;
  uint64_t Moved = 0;
  for (const Array &Whole : Arrays) {
    std::optional<SplitArray> Divided = divide(Whole, Each);
    uint64_t Size = Divided ? Divided->Largest : sizeOf(Whole.Extent);
    if (!canAllocate(Where, Size))
      return std::nullopt;
    Needed += Divided ? Size * Pieces::InFlight : Size;
    Moved += Divided ? Size * Each.size() : Size;
    if (Divided)
      Split.Arrays.push_back(std::move(*Divided));
  }
  if (Split.Arrays.empty() || Needed > Room || Moved > MostMoved)
    return std::nullopt;
  return Split;
}

uint64_t Planner::partsForOverlap() const {
  if (!Where.isDiscrete() || Launch.work() / LeastWorkPerByte < Bytes ||
      Launch.work() / MostWorkPerByte > Bytes)
    return 0;
  return std::min({Bytes / BytesForOverlap,
                   Launch.iterations() / IterationsForOverlap, Launch.Counts[0],
                   MostPieces});
}

std::string Planner::describeExcess() const {
  if (Bytes > Room)
    return "it needs " + std::to_string(Bytes) + " bytes, but " +
           Where.label() + " has room for " + std::to_string(Room);
  return "it needs " + std::to_string(Largest) + " bytes in one block, but " +
         Where.label() + " allows " +
         std::to_string(Where.info().MaxAllocation);
}

PieceChoice Planner::choose() const {
  uint64_t Parts = partsForOverlap();
  if (Bytes <= Room && canAllocate(Where, Largest)) {
    if (Parts < LeastPiecesForOverlap || !Settings.Jit)
      return {};
    return {tryCut(Parts, Bytes + Bytes / 4), ""};
  }

  PieceChoice Choice = {std::nullopt, describeExcess()};
  if (!Settings.Jit) {
    Choice.TooLarge += PiecesNeedJit;
    return Choice;
  }
  const uint64_t Most = std::min(Launch.Counts[0], MostPieces);
  Parts = std::max<uint64_t>(
      {Parts, Pieces::InFlight + 1, Bytes / std::max<uint64_t>(Room, 1)});
  for (; !Choice.Split && Parts < Most; Parts *= 2)
    Choice.Split = tryCut(Parts, UINT64_MAX);
  if (!Choice.Split)
    Choice.Split = tryCut(Most, UINT64_MAX);
  if (Choice.Split)
    return Choice;
  Choice.TooLarge += ", and its data does not divide along the outermost loop";
  for (size_t I = 0; I < Launch.Footprints.size(); ++I)
    if (std::string Advice = "; give '" + Launch.paramName(I) + "' a length";
        Launch.Footprints[I].Known != Footprint::Certainty::Valid &&
        Choice.TooLarge.find(Advice) == std::string::npos)
      Choice.TooLarge += Advice;
  return Choice;
}

/// Whether the launch is too small to need planning, as most are.
bool isSmall(const Options &Settings, const Frame &Launch, const Gpu &Where) {
  uint64_t Bytes = 0;
  for (const Footprint &Reached : Launch.Footprints)
    Bytes += sizeOf(Reached.moved());
  return Bytes < LeastPiecesForOverlap * BytesForOverlap &&
         Bytes <= deviceRoom(Settings, Where) && canAllocate(Where, Bytes);
}

bool maySplit(const Options &Settings, const Frame &Launch,
              const Placement &Place, const Gpu &Where) {
  if (Place.Held || !Place.InPlace.empty() || Launch.DevicePointer ||
      isSmall(Settings, Launch, Where))
    return false;
  // Such a launch may use the host's memory instead of the device's.
  return !(Launch.hasLooseSpan() && Settings.ZeroCopy &&
           Where.info().AnyHostPointer && Where.info().Integrated);
}

} // namespace

std::optional<size_t> Pieces::arrayOf(Span Bytes) const {
  for (size_t I = 0; I < Arrays.size(); ++I)
    if (overlap(Arrays[I].Extent, Bytes))
      return I;
  return std::nullopt;
}

uint64_t deviceRoom(const Options &Settings, const Gpu &Where) {
  return std::min(Settings.DeviceMemory,
                  Where.unclaimedMemory() - Where.info().Memory / DriverShare);
}

bool canAllocate(const Gpu &Where, uint64_t Size) {
  return Where.info().MaxAllocation == 0 || Size < Where.info().MaxAllocation;
}

PieceChoice choosePieces(const Options &Settings, const Frame &Launch,
                         const Placement &Place, const Gpu &Where) {
  PieceChoice Choice;
  if (maySplit(Settings, Launch, Place, Where))
    Choice = Planner(Settings, Launch, Where).choose();
  const uint64_t Longest = longestPiece(Launch, Where);
  if (Longest == Launch.Counts[0] || !Settings.Jit)
    return Choice;
  if (!Choice.Split && Choice.TooLarge.empty())
    Choice.Split = {cutIndices(Launch.Counts[0], Longest), {}};
  if (Choice.Split)
    Choice.Split->AreLong = true;
  return Choice;
}

} // namespace gfx
