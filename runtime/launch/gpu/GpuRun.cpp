// The steps of a launch on a device, and the point after which it is too late
// to fall back.
#include "runtime/launch/gpu/GpuRun.h"

#include "runtime/code/GpuCode.h"
#include "runtime/data/Reduction.h"
#include "runtime/launch/frame/Estimate.h"
#include "runtime/launch/frame/Facts.h"
#include "runtime/launch/gpu/Hold.h"
#include "runtime/launch/gpu/InHeap.h"
#include "runtime/launch/gpu/KernelLog.h"
#include "runtime/launch/gpu/PieceBuffers.h"
#include "runtime/launch/gpu/RunAhead.h"

namespace gfx {
namespace {

std::span<Use> listUses(const Frame &Launch, const Placement &Place,
                        bool ZeroCopy, bool WithReductions) {
  std::span<Use> Uses = Launch.Memory.array<Use>(Launch.Footprints.size());
  if (!Place.InPlace.empty())
    return Uses;
  auto Reduction = Launch.Reductions.begin();
  for (size_t I = 0; I < Uses.size(); ++I) {
    if (WithReductions && Launch.params()[I].Kind == GFX_PARAM_REDUCTION) {
      Uses[I] = {Reduction++->Bytes, true, false, nullptr};
      continue;
    }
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
  GpuRun(GpuTools &Tools, Loop &State, const Frame &Launch,
         const Placement &Place, Gpu &Where, GpuCode All)
      : Tools(Tools), State(State), Launch(Launch), Place(Place), Where(Where),
        All(All), Code(All.Main),
        Groups(countGroups(Code->Plan, Launch.counts())),
        Folds(Place.Split || !Place.InPlace.empty() || !Code->IsFromBitcode
                  ? std::span<const Variant *>()
                  : Tools.Folds.find(Launch, Where)),
        Uses(listUses(Launch, Place, Tools.Settings.ZeroCopy, !Folds.empty())),
        Leased(Launch.Ranges, Where, Uses, Launch.Spent) {}

  void placeData();
  void execute();
  void executePieces();
  void collectResults();
  bool mayHaveChangedData() const;

private:
  void allocateResults();
  template <typename Fn> auto start(Fn Submit);
  void selectPiece(size_t Number);
  void collectReductionsAndLogs();
  size_t partialsSize(size_t Index) const;
  std::optional<Argument> splitArgument(size_t Index) const;
  Argument pointerArgument(size_t Index) const;
  Command writeCommand() const;
  std::pmr::vector<Command> writeFinishes(const Command &Order) const;
  Span writtenBy(size_t Index) const {
    return Launch.params()[Index].Kind == GFX_PARAM_REDUCTION
               ? Uses[Index].Bytes
               : Launch.Footprints[Index].Written;
  }

  GpuTools &Tools;
  Loop &State;
  const Frame &Launch;
  const Placement &Place;
  Gpu &Where;
  const GpuCode All;
  // Of the current piece, if there are pieces.
  const Variant *Code;
  uint32_t Groups;
  uint64_t Work = Launch.work();

  /// For each reduction, if the device finishes them.
  const std::span<const Variant *> Folds;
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
      Uses[I].Home->Copy.upload(writtenBy(I), Launch.Spent);
  }
}

void GpuRun::allocateResults() {
  size_t Size = 0;
  for (size_t I = 0; I < Uses.size(); ++I)
    Size += partialsSize(I);
  Partials.reset();
  if (Size != 0)
    Partials = Folds.empty() ? Where.allocateHost(Size) : Where.allocate(Size);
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

Command GpuRun::writeCommand() const {
  std::span<const GfxParam> Params = Launch.params();
  std::pmr::vector<Argument> List(Launch.Region.Rank + Params.size() +
                                      (Buffers ? 1 : 0),
                                  Launch.Memory.resource());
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
  return {Code->OnGpu.get(), Groups, Code->Plan.GroupSize, std::move(List)};
}

std::pmr::vector<Command> GpuRun::writeFinishes(const Command &Order) const {
  std::pmr::vector<Command> List(Launch.Memory.resource());
  for (size_t I = 0; List.size() < Folds.size(); ++I)
    if (const GfxParam &Param = Launch.params()[I];
        Param.Kind == GFX_PARAM_REDUCTION)
      List.push_back(writeFinish(
          *Folds[List.size()], Param, Order.Arguments[Launch.Region.Rank + I],
          Uses[I].Home->Copy.translate(Uses[I].Bytes.Begin), Groups,
          Launch.Memory));
  return List;
}

template <typename Fn> auto GpuRun::start(Fn Submit) {
  Where.driver().requireAlive();
  try {
    return Submit();
  } catch (const Error &Problem) {
    // The device may have taken the kernel before it was lost.
    Started |= Problem.deviceLost();
    throw;
  }
}

void GpuRun::execute() {
  allocateResults();
  const Command Order = writeCommand();
  const std::pmr::vector<Command> Finishes = writeFinishes(Order);
  const ReadyLaunch Ready = {Tools.Settings, State, Launch, Place,   Uses,
                             Where,          *Code, Order,  Finishes};
  if (start([&] { return tryRunAhead(Ready, Tools.Joins); }))
    return;
  const Attendance Waiting(Ready);
  Stopwatch Timer(Launch.Spent, &Costs::Kernel);
  const Event Done = start([&] { return Where.launch(Order, Work); });
  Started = true;
  if (!Finishes.empty()) {
    Ready.submitFinishes(/*MayLinger=*/false);
    Where.settle();
  }
  Where.wait(Done);
  Waiting.finish();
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
  // Other streams will fill memory that an earlier launch may still be using.
  Where.settle();
  Buffers->exchange(0, std::nullopt, Launch.Spent);
  for (size_t I = 0; I < Count; ++I) {
    selectPiece(I);
    allocateResults();
    const Event Done =
        start([&] { return Where.launch(writeCommand(), Work); });
    Started = true;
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
      Uses[I].Home->Copy.commit(writtenBy(I), Launch.Spent);
  if (!Buffers && Folds.empty())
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

GpuCode findLaunchCode(GpuTools &Tools, Loop &State, const Frame &Launch,
                       const Pieces *Split, Gpu &Where) {
  auto FindFor = [&](std::optional<uint64_t> Length) {
    auto Gather = [&] {
      return gatherFacts(Tools.Settings, Launch, /*ForGpu=*/true, Length);
    };
    auto Time = [&] { return timeOnDevice(Launch, {Launch, Where}); };
    return &findGpuCode(Tools.Settings, Tools.Expected, State, Where,
                        {*Launch.Code, std::ref(Gather), Length > 0,
                         Launch.work(), std::ref(Time), Launch.Spent});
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

std::optional<std::string> runOnGpu(GpuTools &Tools, Loop &State,
                                    const Frame &Launch, const Placement &Place,
                                    Gpu &Where, GpuCode Code) {
  GpuRun Run(Tools, State, Launch, Place, Where, Code);
  try {
    Where.driver().batch([&] {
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
