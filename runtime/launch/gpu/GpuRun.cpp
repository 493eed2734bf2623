// The steps of a launch on a device, and the point after which it is too late
// to fall back.
#include "runtime/launch/gpu/GpuRun.h"

#include "runtime/data/Reduction.h"
#include "runtime/launch/gpu/Hold.h"
#include "runtime/launch/gpu/KernelLog.h"
#include "runtime/launch/gpu/PieceBuffers.h"

namespace gfx {
namespace {

uint32_t countGroups(const GfxPlan &Plan, std::span<const uint64_t> Counts) {
  uint64_t Groups = Plan.Scale;
  for (size_t D = 0; D < Counts.size(); ++D)
    Groups =
        saturatingProduct(Groups, divideRoundingUp(Counts[D], Plan.Tile[D]));
  return std::min<uint64_t>({Groups, Plan.MaxGroups, INT32_MAX});
}

std::span<Use> listUses(const Frame &Launch, bool ZeroCopy) {
  std::span<Use> Uses = Launch.Memory.array<Use>(Launch.Footprints.size());
  if (!Launch.InPlace.empty())
    return Uses;
  for (size_t I = 0; I < Uses.size(); ++I) {
    const Footprint &Reached = Launch.Footprints[I];
    if (Launch.Split && Launch.Split->streamOf(Reached.touched()))
      continue;
    Uses[I] = {Reached.touched(), !isEmpty(Reached.Written),
               Reached.Pin && ZeroCopy, nullptr};
  }
  return Uses;
}

class GpuRun {
public:
  GpuRun(const Frame &Launch, Gpu &Where, GpuCode All, bool ZeroCopy)
      : Launch(Launch), Where(Where), All(All), Code(All.Main),
        Groups(countGroups(Code->Plan, Launch.counts())),
        Uses(listUses(Launch, ZeroCopy)),
        Held(Launch.Ranges, Where, Uses, Launch.Spent) {}

  void placeData();
  void execute();
  void executePieces();
  void collectResults();
  bool mayHaveChangedData() const;

private:
  void allocateResults();
  Event start();
  void selectPiece(size_t Number);
  void collectReductionsAndLogs();
  size_t partialsSize(size_t Index) const;
  std::optional<Argument> streamedArgument(size_t Index) const;
  Argument pointerArgument(size_t Index) const;
  std::span<const Argument> listArguments() const;

  const Frame &Launch;
  Gpu &Where;
  const GpuCode All;
  // Of the current piece, if there are pieces.
  const Variant *Code;
  uint32_t Groups;
  uint64_t Work = Launch.work();

  const std::span<Use> Uses; ///< One for each parameter.
  Lease Held;
  Gpu::Memory Partials; ///< For each reduction, each group's accumulator.
  KernelLogs Logs;
  bool Started = false;

  std::optional<StreamBuffers> Streams;
  size_t Piece = 0;
  bool Collected = false; ///< A piece has reduced or printed.
};

/// The room that a parameter needs for its groups' accumulators.
size_t GpuRun::partialsSize(size_t Index) const {
  const GfxParam &Param = Launch.params()[Index];
  if (Param.Kind != GFX_PARAM_REDUCTION)
    return 0;
  constexpr size_t Unit = Device::AllocationAlignment;
  uint64_t Each = accumulatorBytes(Param, Launch.Args[Index]);
  return (Param.Op == GFX_OP_PRIVATE ? 1 : Each * Groups / Unit + 1) * Unit;
}

void GpuRun::placeData() {
  for (const Use &Wanted : Uses) {
    if (!Wanted.Home)
      continue;
    Wanted.Home->Copy.place(Where, Wanted.Home->How, Wanted.Bytes);
    if (Launch.Keeper) {
      Launch.Keeper->Touched.add(Wanted.Bytes);
      Launch.Ranges.hold(Wanted);
    }
  }
  if (Launch.Holder)
    Launch.Holder->keep(Launch, Uses);
  for (size_t I = 0; I < Uses.size(); ++I) {
    if (!Uses[I].Home)
      continue;
    const Footprint &Reached = Launch.Footprints[I];
    Uses[I].Home->Copy.upload(Reached.Read, Launch.Spent);
    // All of Written comes back, so what the loop skips needs its old value.
    if (!Reached.Overwritten)
      Uses[I].Home->Copy.upload(Reached.Written, Launch.Spent);
  }
}

void GpuRun::allocateResults() {
  size_t Size = 0;
  for (size_t I = 0; I < Uses.size(); ++I)
    Size += partialsSize(I);
  Partials.reset();
  if (Size != 0)
    Partials = Where.allocateHost(Size);
  Logs.allocate(Launch, Where);
}

std::optional<Argument> GpuRun::streamedArgument(size_t Index) const {
  uint64_t Pointer = Launch.Args[Index].Value;
  Span Touched = Launch.Footprints[Index].touched();
  // A pointer that is never followed may mark either end of a stream.
  if (isEmpty(Touched))
    Touched = {Pointer - 1, Pointer + 1};
  if (std::optional<size_t> Stream = Launch.Split->streamOf(Touched))
    return Streams->translate(*Stream, Piece, Pointer);
  return std::nullopt;
}

Argument GpuRun::pointerArgument(size_t Index) const {
  if (!Launch.InPlace.empty())
    return Launch.InPlace[Index];
  uint64_t Pointer = Launch.Args[Index].Value;
  if (Uses[Index].Home)
    return Uses[Index].Home->Copy.translate(Pointer);
  if (auto Streamed = Streams ? streamedArgument(Index) : std::nullopt)
    return *Streamed;
  // Nothing is accessed through it, but it may mark the end of another's array.
  for (const Use &Other : Uses)
    if (Other.Home && Other.Bytes.Begin <= Pointer &&
        Pointer <= Other.Bytes.End)
      return Other.Home->Copy.translate(Pointer);
  return Argument::address(Pointer);
}

std::span<const Argument> GpuRun::listArguments() const {
  std::span<const GfxParam> Params = Launch.params();
  auto List = Launch.Memory.array<Argument>(Launch.Region.Rank + Params.size() +
                                            (Streams ? 1 : 0));
  auto Next = List.begin();
  for (uint64_t Count : Launch.counts())
    *Next++ = Argument::scalar(Count);

  size_t Offset = 0;
  for (size_t I = 0; I < Params.size(); ++I) {
    if (Params[I].Kind == GFX_PARAM_SCALAR) {
      *Next++ = Argument::scalar(Launch.Args[I].Value);
    } else if (Params[I].Kind == GFX_PARAM_POINTER) {
      *Next++ = pointerArgument(I);
    } else if (Params[I].Kind == GFX_PARAM_LOG) {
      *Next++ = Logs.argument(I);
    } else {
      *Next++ = Argument::pointer(*Partials, Offset);
      Offset += partialsSize(I);
    }
  }
  if (Streams) {
    Span Indices = Launch.Split->Indices[Piece];
    List.front() = Argument::scalar(sizeOf(Indices));
    List.back() = Argument::scalar(Indices.Begin);
  }
  return List;
}

Event GpuRun::start() {
  Where.device().requireAlive();
  try {
    Event Done = Where.launch(*Code->OnGpu, Groups, Code->Plan.GroupSize,
                              listArguments(), Work);
    Started = true;
    return Done;
  } catch (const Error &Problem) {
    // The device may have taken the kernel before it was lost.
    Started |= Problem.deviceLost();
    throw;
  }
}

void GpuRun::execute() {
  allocateResults();
  Stopwatch Timer(Launch.Spent, &Costs::Kernel);
  Event Done = start();
  if (!Launch.Holder || !Launch.Holder->runAhead(Launch, Uses, Done))
    Where.wait(Done);
}

void GpuRun::selectPiece(size_t Number) {
  Piece = Number;
  std::vector<uint64_t> Counts(Launch.counts().begin(), Launch.counts().end());
  Counts[0] = sizeOf(Launch.Split->Indices[Piece]);
  Code = Piece + 1 == Launch.Split->Indices.size() ? All.Last : All.Main;
  Groups = countGroups(Code->Plan, Counts);
  Work = Launch.work() / Launch.Counts[0] * Counts[0];
}

/// While a piece runs, the next goes up and the one before it comes down.
void GpuRun::executePieces() {
  const size_t Count = Launch.Split->Indices.size();
  Streams.emplace(*Launch.Split, Where);
  Streams->exchange(0, std::nullopt, Launch.Spent);
  for (size_t I = 0; I < Count; ++I) {
    selectPiece(I);
    allocateResults();
    Event Done = start();
    Streams->exchange(I + 1 < Count ? std::optional(I + 1) : std::nullopt,
                      I > 0 ? std::optional(I - 1) : std::nullopt,
                      Launch.Spent);
    Stopwatch Timer(Launch.Spent, &Costs::Kernel);
    Where.wait(Done);
    Collected = Launch.reducesOrLogs();
    collectReductionsAndLogs();
  }
  Streams->exchange(std::nullopt, Count - 1, Launch.Spent);
  Launch.Spent.Pieces = Count;
}

bool GpuRun::mayHaveChangedData() const {
  if (Streams && (Collected || Streams->hasWrittenToHost()))
    return true;
  if (!Launch.InPlace.empty())
    return Started;
  auto IsChanged = [&](const Use &Wanted) {
    // A piece may have changed the only copy of resident or held data.
    return Wanted.Written &&
           (Wanted.Home->Copy.isPinned() ||
            (Streams && (Launch.Holder || Launch.Keeper ||
                         Launch.Ranges.isClaimed(Wanted.Bytes))));
  };
  return Started && std::ranges::any_of(Uses, IsChanged);
}

void GpuRun::collectResults() {
  if (!Launch.InPlace.empty())
    Launch.Ranges.invalidate(AllMemory);
  for (size_t I = 0; I < Uses.size(); ++I)
    if (Uses[I].Written)
      Uses[I].Home->Copy.commit(Launch.Footprints[I].Written, Launch.Spent);
  if (!Streams)
    collectReductionsAndLogs();
}

void GpuRun::collectReductionsAndLogs() {
  size_t Offset = 0;
  auto Next = Launch.Reductions.begin();
  for (size_t I = 0; I < Uses.size(); ++I) {
    const GfxParam &Param = Launch.params()[I];
    if (Param.Kind != GFX_PARAM_REDUCTION)
      continue;
    const GfxVariable &Reduction = *Next++;
    Launch.Ranges.download(Reduction.Bytes, Launch.Spent);
    combineCopies(Reduction, Partials->host() + Offset, Groups,
                  accumulatorBytes(Param, Launch.Args[I]));
    Launch.Ranges.invalidate(Reduction.Bytes);
    Offset += partialsSize(I);
  }
  Logs.replay(Launch, Where);
}

std::string locateDouble(const Frame &Launch) {
  Image Unlinked(*Launch.Region.Image);
  if (!Unlinked.needs(GFX_NEEDS_FP64))
    return Launch.Linked ? " in a function from another file" : "";
  std::string Place = Unlinked.text(GFX_PART_FP64_LOCATION);
  return Place.empty() ? "" : " at " + Place;
}

std::string describeAtomics(const Frame &Launch, const DeviceInfo &Info) {
  if ((Info.HostAtomics && (Info.AnyHostAtomics || !Info.AnyHostPointer)) ||
      !Launch.Code->mayUseAtomics())
    return "";
  return ", and uses atomics, which " + Info.Name +
         (Info.HostAtomics ? " has on no host memory but SVM"
                           : " lacks on host memory");
}

uint64_t parameterBytes(const Frame &Launch, const DeviceInfo &Info) {
  const uint64_t PointerWords = Info.takesSpirv() ? 2 : 1;
  uint64_t Words = Launch.Region.Rank;
  for (const GfxParam &Param : Launch.params())
    Words += Param.Kind == GFX_PARAM_SCALAR ? 1 : PointerWords;
  return Words * sizeof(uint64_t);
}

} // namespace

std::optional<std::string> findObstacle(const Frame &Launch, const Gpu &Where) {
  const DeviceInfo &Info = Where.info();
  if (Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES) && Launch.InPlace.empty())
    return "it follows or stores pointers that differ between iterations" +
           describeAtomics(Launch, Info);
  if (Launch.Code->needs(GFX_NEEDS_FP64) && !Info.Fp64)
    return "it uses double" + locateDouble(Launch) + ", which " + Info.Name +
           " lacks";
  if (Launch.Code->needs(GFX_NEEDS_INT64_ATOMICS) && !Info.Int64Atomics)
    return "it uses 64-bit atomics, which " + Info.Name + " lacks";
  if (parameterBytes(Launch, Info) > Info.MaxParameterBytes)
    return "it uses more variables than " + Info.Name + " can be given";
  for (size_t I = 0; I < Launch.Footprints.size(); ++I) {
    if (Launch.Footprints[I].Known != Footprint::Certainty::Unknown ||
        !Launch.InPlace.empty())
      continue;
    return "the extent of '" + Launch.paramName(I) +
           "' is unknown: " + Launch.adviseClause(I);
  }
  return std::nullopt;
}

std::optional<std::string> runOnGpu(const Frame &Launch, Gpu &Where,
                                    GpuCode Code, bool ZeroCopy) {
  GpuRun Run(Launch, Where, Code, ZeroCopy);
  try {
    Where.device().batch([&] {
      Run.placeData();
      if (Launch.Split)
        Run.executePieces();
      else
        Run.execute();
    });
  } catch (const Error &Problem) {
    Where.recover(Problem);
    if (!Run.mayHaveChangedData())
      return Problem.what();
    throw Error(Where.label() +
                (Launch.Split ? " failed after some pieces were complete: "
                              : " failed while writing to pinned memory: ") +
                Problem.what());
  }
  try {
    Run.collectResults();
  } catch (const Error &Problem) {
    throw Error(Where.label() +
                " failed while returning results: " + Problem.what());
  }
  return std::nullopt;
}

} // namespace gfx
