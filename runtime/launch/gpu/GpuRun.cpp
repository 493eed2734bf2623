// The steps of a launch on a device, and the point after which it is too late
// to fall back.
#include "runtime/launch/gpu/GpuRun.h"

#include "runtime/code/GpuCode.h"
#include "runtime/data/Reduction.h"
#include "runtime/launch/frame/Facts.h"
#include "runtime/launch/gpu/Hold.h"
#include "runtime/launch/gpu/InHeap.h"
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

std::span<Use> listUses(const Frame &Launch, const Placement &Place,
                        bool ZeroCopy) {
  std::span<Use> Uses = Launch.Memory.array<Use>(Launch.Footprints.size());
  if (!Place.InPlace.empty())
    return Uses;
  for (size_t I = 0; I < Uses.size(); ++I) {
    const Footprint &Reached = Launch.Footprints[I];
    if (Reached.InHeap ||
        (Place.Split && Place.Split->arrayOf(Reached.touched())))
      continue;
    Uses[I] = {Reached.touched(), !isEmpty(Reached.Written),
               Reached.Pin && ZeroCopy, nullptr};
  }
  return Uses;
}

class GpuRun {
public:
  GpuRun(const Frame &Launch, const Placement &Place, Gpu &Where, GpuCode All,
         bool ZeroCopy)
      : Launch(Launch), Place(Place), Where(Where), All(All), Code(All.Main),
        Groups(countGroups(Code->Plan, Launch.counts())),
        Uses(listUses(Launch, Place, ZeroCopy)),
        Leased(Launch.Ranges, Where, Uses, Launch.Spent) {}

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
  std::optional<Argument> splitArgument(size_t Index) const;
  Argument pointerArgument(size_t Index) const;
  std::span<const Argument> listArguments() const;

  const Frame &Launch;
  const Placement &Place;
  Gpu &Where;
  const GpuCode All;
  // Of the current piece, if there are pieces.
  const Variant *Code;
  uint32_t Groups;
  uint64_t Work = Launch.work();

  const std::span<Use> Uses; ///< One for each parameter.
  Lease Leased;
  Gpu::Memory Partials; ///< For each reduction, each group's accumulator.
  KernelLogs Logs;
  bool Started = false;

  std::optional<PieceBuffers> Buffers;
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
  if (SharedHeap *Heap = SharedHeap::active(); Heap && !Place.Parts.empty())
    Heap->Pages.send(Place.Parts, Where, Launch.Spent);
  for (const Use &Wanted : Uses) {
    if (!Wanted.Home)
      continue;
    Wanted.Home->Copy.place(Where, Wanted.Home->How, Wanted.Bytes);
    if (Place.Queued) {
      Place.Queued->Touched.add(Wanted.Bytes);
      Launch.Ranges.keepShared(Wanted);
    }
  }
  if (Place.Held)
    Place.Held->add(Launch, Uses);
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

std::optional<Argument> GpuRun::splitArgument(size_t Index) const {
  uint64_t Pointer = Launch.Args[Index].Value;
  Span Touched = Launch.Footprints[Index].touched();
  // A pointer that is never followed may mark either end of a split array.
  if (isEmpty(Touched))
    Touched = {Pointer - 1, Pointer + 1};
  if (std::optional<size_t> Array = Place.Split->arrayOf(Touched))
    return Buffers->translate(*Array, Piece, Pointer);
  return std::nullopt;
}

Argument GpuRun::pointerArgument(size_t Index) const {
  if (!Place.InPlace.empty())
    return Place.InPlace[Index];
  uint64_t Pointer = Launch.Args[Index].Value;
  if (const Chunk *Home = Launch.Footprints[Index].InHeap)
    return argumentIn(*Home, Pointer);
  if (Uses[Index].Home)
    return Uses[Index].Home->Copy.translate(Pointer);
  if (auto InPiece = Buffers ? splitArgument(Index) : std::nullopt)
    return *InPiece;
  // Nothing is accessed through it, but it may mark the end of another's array.
  for (const Use &Other : Uses)
    if (Other.Home && Other.Bytes.Begin <= Pointer &&
        Pointer <= Other.Bytes.End)
      return Other.Home->Copy.translate(Pointer);
  for (const HeapPart &Part : Place.Parts)
    if (Part.Bytes.Begin <= Pointer && Pointer <= Part.Bytes.End)
      return argumentIn(*Part.Home->Home, Pointer);
  return Argument::address(Pointer);
}

std::span<const Argument> GpuRun::listArguments() const {
  std::span<const GfxParam> Params = Launch.params();
  auto List = Launch.Memory.array<Argument>(Launch.Region.Rank + Params.size() +
                                            (Buffers ? 1 : 0));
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
  if (Buffers) {
    Span Indices = Place.Split->Indices[Piece];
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
  // The host may touch the heap without a word.
  if (!Place.Held || !Place.Parts.empty() ||
      !Place.Held->runAhead(Launch, Uses, Done))
    Where.wait(Done);
}

void GpuRun::selectPiece(size_t Number) {
  Piece = Number;
  std::vector<uint64_t> Counts(Launch.counts().begin(), Launch.counts().end());
  Counts[0] = sizeOf(Place.Split->Indices[Piece]);
  Code = Piece + 1 == Place.Split->Indices.size() ? All.Last : All.Main;
  Groups = countGroups(Code->Plan, Counts);
  Work = Launch.work() / Launch.Counts[0] * Counts[0];
}

/// While a piece runs, the next goes up and the one before it comes down.
void GpuRun::executePieces() {
  const size_t Count = Place.Split->Indices.size();
  Buffers.emplace(*Place.Split, Where);
  Buffers->exchange(0, std::nullopt, Launch.Spent);
  for (size_t I = 0; I < Count; ++I) {
    selectPiece(I);
    allocateResults();
    Event Done = start();
    Buffers->exchange(I + 1 < Count ? std::optional(I + 1) : std::nullopt,
                      I > 0 ? std::optional(I - 1) : std::nullopt,
                      Launch.Spent);
    Stopwatch Timer(Launch.Spent, &Costs::Kernel);
    Where.wait(Done);
    Collected = Launch.reducesOrLogs();
    collectReductionsAndLogs();
  }
  Buffers->exchange(std::nullopt, Count - 1, Launch.Spent);
  Launch.Spent.Pieces = Count;
}

bool GpuRun::mayHaveChangedData() const {
  if (Buffers && (Collected || Buffers->hasWrittenToHost()))
    return true;
  auto WritesHeap = [](const Footprint &Reached) {
    return Reached.InHeap && !isEmpty(Reached.Written);
  };
  if (!Place.InPlace.empty() ||
      std::ranges::any_of(Launch.Footprints, WritesHeap))
    return Started;
  auto IsChanged = [&](const Use &Wanted) {
    // A piece may have changed the only copy of resident or held data.
    return Wanted.Written &&
           (Wanted.Home->Copy.isPinned() ||
            (Buffers && (Place.Held || Place.Queued ||
                         Launch.Ranges.isClaimed(Wanted.Bytes))));
  };
  return Started && std::ranges::any_of(Uses, IsChanged);
}

void GpuRun::collectResults() {
  if (!Place.InPlace.empty())
    Launch.Ranges.invalidate(AllMemory);
  for (size_t I = 0; I < Uses.size(); ++I)
    if (Uses[I].Written)
      Uses[I].Home->Copy.commit(Launch.Footprints[I].Written, Launch.Spent);
  if (!Buffers)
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

} // namespace

GpuCode findLaunchCode(const Options &Settings, Loop &State,
                       const Frame &Launch, const Pieces *Split, Gpu &Where) {
  auto FindFor = [&](std::optional<uint64_t> Length) {
    auto Gather = [&] { return gatherFacts(Settings, Launch, Length); };
    return &findGpuCode(
        Settings, State, Where,
        {*Launch.Code, std::ref(Gather), Length > 0, Launch.Spent});
  };
  if (!Split || !Split->AreLong) {
    const Variant *Only = Split ? FindFor(0) : FindFor(std::nullopt);
    return {Only, Only};
  }
  GpuCode Found = {FindFor(sizeOf(Split->Indices.front())),
                   FindFor(sizeOf(Split->Indices.back()))};
  // Code that takes no piece is general, and so can run the whole.
  if (!Found.Last->TakesPiece)
    Found.Main = Found.Last;
  return Found;
}

std::optional<std::string> runOnGpu(const Frame &Launch, const Placement &Place,
                                    Gpu &Where, GpuCode Code, bool ZeroCopy) {
  GpuRun Run(Launch, Place, Where, Code, ZeroCopy);
  try {
    Where.device().batch([&] {
      Run.placeData();
      if (Place.Split)
        Run.executePieces();
      else
        Run.execute();
    });
  } catch (const Error &Problem) {
    Where.recover(Problem);
    Launch.Spent.LackedMemory = Problem.kind() == ErrorKind::OutOfMemory;
    if (!Run.mayHaveChangedData())
      return Problem.what();
    throw Error(Where.label() +
                (Place.Split ? " failed after some pieces were complete: "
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
