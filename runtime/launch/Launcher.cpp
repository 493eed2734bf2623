// Each step that cannot go on returns its reason, and the loop then runs on the
// CPU instead.
#include "runtime/launch/Launcher.h"

#include "runtime/code/Exports.h"
#include "runtime/device/DriverUse.h"
#include "runtime/launch/Original.h"
#include "runtime/launch/Team.h"
#include "runtime/launch/Weighing.h"
#include "runtime/launch/cpu/HostRun.h"
#include "runtime/launch/frame/Conflicts.h"
#include "runtime/launch/frame/Prepare.h"
#include "runtime/launch/gpu/Discards.h"
#include "runtime/launch/gpu/GpuRun.h"
#include "runtime/launch/gpu/Hold.h"
#include "runtime/launch/gpu/InHeap.h"
#include "runtime/launch/gpu/Pieces.h"
#include "runtime/launch/gpu/Reach.h"
#include "runtime/launch/gpu/StandIns.h"
#include "runtime/launch/verify/Verify.h"
#include "runtime/support/Override.h"
#include "runtime/support/StandardStreams.h"
#include "runtime/support/Version.h"
#include "runtime/threads/Thread.h"

namespace gfx {
namespace {

// These two keep resident data coherent for a loop that was written for the
// host.
void takeHostChanges(const Frame &Launch) {
  for (const Footprint &Reached : Launch.Footprints)
    if (!Launch.Ranges.isUnclaimed(Reached.touched()))
      Launch.Ranges.invalidate(Reached.touched());
}

void returnResults(const Frame &Launch) {
  for (const Footprint &Reached : Launch.Footprints)
    if (!Launch.Ranges.isUnclaimed(Reached.Written))
      Launch.Ranges.download(Reached.Written, Launch.Spent);
}

class Launcher {
public:
  Launcher(Runtime &Shared, Loop &State, Loop &GpuState,
           const GfxRegion &Region, std::span<const GfxClause> List,
           uint64_t Count, Hold *Held)
      : Shared(Shared), Settings(Shared.Settings), State(State),
        GpuState(GpuState), Region(Region),
        Pragma(List, Shared.Ranges, Shared.Devices, Memory), Held(Held),
        Scales(Shared, State, Pragma, Count) {
    Spent.Timed |= Settings.ShowTime;
    if (isTracing()) {
      Outer = std::exchange(CurrentSubject, &Subject);
      Start = std::chrono::steady_clock::now();
    }
  }
  ~Launcher() {
    if (!Start)
      return;
    trace({Region.Host ? "launch" : "pragma", *Start,
           std::chrono::steady_clock::now(), Spent.BytesUp, Spent.BytesDown,
           Why.Fallback});
    CurrentSubject = Outer;
  }

  void run(const void *Captures, uint64_t Count);

private:
  bool wantsGpu() const;
  bool leavesToProgram() const {
    return Pragma.RunsOriginal &&
           prefersOriginal(Settings, Region, Pragma.OfTeam);
  }
  bool mayPutOffStart() const;
  void findDevice();
  const LinkedKernel *link(const GfxRegion &Side, Loop &Kept);
  Frame prepare(const void *Captures, uint64_t Count,
                const LinkedKernel *Linked);
  void runLoop(Frame &&Launch);
  void dispatch(Frame &Launch, bool Conflict);

  // These return why the loop has not run.
  std::optional<std::string> tryDeviceVersion(const Frame &Host);
  std::optional<std::string> tryGpu(Frame &Launch, bool Conflict);
  std::optional<std::string> placeData(Frame &Launch, Placement &Place);
  std::optional<std::string> meetTeam(const Frame &Launch);
  std::optional<std::string> loadAndRun(Frame &Launch, Placement &Place,
                                        const PieceChoice &Choice);
  std::optional<std::string> runCode(Frame &Launch, Placement &Place,
                                     GpuCode Code);

  /// Returns whether the loop is to run at all.
  bool fallBack(const std::string &Reason);

  void runOnCpu(const Frame &Launch, bool Conflict);
  void finish();
  void choose(Gpu *Where) {
    Chosen = Where;
    Subject.Device = Where ? std::string_view(Where->label()) : "cpu";
  }
  std::string deviceLabel() const { return std::string(Subject.Device); }
  void logCode(const Variant *Code, bool Serial = false) const;

  Runtime &Shared;
  const Options &Settings;
  Loop &State;
  /// That of Region.OnGpu, or else State.
  Loop &GpuState;
  const GfxRegion &Region;
  Scratch Memory;
  const Clauses Pragma;
  Costs Spent;
  QueuedCall *const Queued = CurrentCall;
  Hold *const Held;
  std::optional<DriverUse> InDriver;
  Gpu *Chosen = nullptr;
  Causes Why;
  const void *Given = nullptr; ///< The captures.
  Weighing Scales;
  bool HasRun = false;
  _Offload_result Outcome = OFFLOAD_DISABLED;
  TraceSubject Subject = {State.where(), "cpu"};
  const TraceSubject *Outer = nullptr;
  std::optional<Instant> Start; ///< If there is a trace.
};

bool Launcher::wantsGpu() const {
  bool Offloaded = (Region.Flags & GFX_REGION_OFFLOAD) || !Region.Host;
  if (Region.Flags & GFX_REGION_KERNEL)
    Offloaded = Queued != nullptr;
  return Offloaded && Pragma.Enabled && !Pragma.isInOrder() &&
         Settings.Backend != "cpu";
}

/// Until a device has started, an update finds nothing present.
bool Launcher::mayPutOffStart() const {
  auto Allocates = [](const DataClause &Clause) {
    return Clause.has(GFX_CLAUSE_ALLOC);
  };
  return Scales.isOptional() ||
         (!Region.Host && Pragma.FromOpenMP && Settings.CpuBackup &&
          !Pragma.Mandatory && std::ranges::none_of(Pragma.Data, Allocates));
}

void Launcher::findDevice() {
  InDriver.emplace();
  choose(Shared.Devices.find(Pragma.DeviceNumber));
  Outcome = Chosen ? OFFLOAD_SUCCESS : OFFLOAD_UNAVAILABLE;
  if (Chosen)
    Shared.Tools.Expected.start(*Chosen);
}

void Launcher::run(const void *Captures, uint64_t Count) {
  Override InBody(CurrentCall, nullptr);
  Given = Captures;
  if (Pragma.OfTeam && !leadsTeam()) {
    *Pragma.RunsOriginal = !followLeader(Captures, Count, Pragma, Memory);
    return;
  }
  if (Region.Flags & GFX_REGION_TEAMS)
    if (const GfxExport *Callee = findTeamwork(Region.Imports))
      throw Error(std::string("its team calls '") + Callee->Symbol.Name +
                  "', which works with the team but is in another file: "
                  "define it in this file, or in a header");
  if (wantsGpu() && (!mayPutOffStart() || Shared.Devices.hasStarted() ||
                     !mayHaveDevice(Settings.Backend)))
    findDevice();
  if (!Region.Host && wantsGpu() && !Chosen && Pragma.Mandatory)
    fallBack(Shared.Devices.whyNone());

  Pragma.enter(Spent);
  if (Chosen)
    Pragma.upload(*Chosen, Spent,
                  Settings.RunAhead && Settings.ClocksWait && !InsideTask);
  if (Chosen && !Region.Host)
    Pragma.allocate(*Chosen, Spent);
  try {
    if (Region.Host && Count != 0)
      runLoop(prepare(Captures, Count, link(Region, State)));
  } catch (const Error &) {
    throw;
  } catch (...) {
    finish();
    throw;
  }
  finish();
  if (Pragma.RunsInOrder)
    *Pragma.RunsInOrder = !HasRun;
  if (Pragma.RunsOriginal && !HasRun && Held)
    Held->release();
  if (Pragma.RunsOriginal)
    *Pragma.RunsOriginal = !HasRun;
  InDriver.reset();
  if (Pragma.OfTeam)
    dismissTeam(HasRun, takeTicket(Shared));
  if (!Region.Host && Settings.Log)
    sayTransfer(State.where(), deviceLabel(), Spent);
}

/// Null if the kernel has no imports, cannot be linked, or need not be yet.
const LinkedKernel *Launcher::link(const GfxRegion &Side, Loop &Kept) {
  if (!Side.Imports || (!Chosen && Kept.hostWork() < Settings.HostJitWork))
    return nullptr;
  Stopwatch Timer(Spent, &Costs::Compile);
  const LinkedKernel &Linked = Kept.link(Settings, Side);
  return Linked.image() && (Chosen || !Linked.isGpuOnly()) ? &Linked : nullptr;
}

Frame Launcher::prepare(const void *Captures, uint64_t Count,
                        const LinkedKernel *Linked) {
  return prepareFrame(Region, State.image(), Linked, Captures, Count, Pragma,
                      Shared.Ranges, Memory, Spent);
}

void Launcher::runLoop(Frame &&Launch) {
  if (Launch.iterations() == 0 && !(Region.OnGpu && Chosen))
    return;
  if (wantsGpu() && !InDriver &&
      (Region.OnGpu || (Launch.Code && !Region.Obstacle)) &&
      !Scales.beforeStart(Launch, Held)) {
    findDevice();
    return runLoop(prepare(Given, Launch.Counts[0], link(Region, State)));
  }
  if (Pragma.RunsInOrder)
    if (std::optional<std::string> Doubt = findPossibleDependence(Launch)) {
      if (Settings.Log)
        say(State.where() + ": runs in order: " + *Doubt);
      return;
    }
  bool Conflict = hasConflict(Launch);
  // Until it is linked, a kernel seems to write all that it passes on.
  if (Conflict && Region.Imports && !Launch.Linked && !Chosen &&
      !leavesToProgram())
    if (const LinkedKernel &Linked = State.link(Settings, Region);
        Linked.image() && !Linked.isGpuOnly())
      return runLoop(prepare(Launch.Captures, Launch.Counts[0], &Linked));
  std::optional<DeviceMemory::HostWork> Working;
  if (Settings.Verify || !Launch.Reductions.empty())
    Working.emplace(Shared.Ranges.Addressed);
  if (Settings.Verify && Launch.iterations() != 0 && !Launch.DevicePointer &&
      !leavesToProgram())
    return runVerified(Launch, State, [&] { dispatch(Launch, Conflict); });
  dispatch(Launch, Conflict);
}

void Launcher::dispatch(Frame &Launch, bool Conflict) {
  if (wantsGpu() && !Scales.reason()) {
    std::optional<std::string> Reason =
        Region.OnGpu ? tryDeviceVersion(Launch) : tryGpu(Launch, Conflict);
    HasRun = !Reason;
    if (HasRun || (!Scales.reason() && !fallBack(*Reason)))
      return;
  }
  if (Scales.reason())
    choose(nullptr);
  if (Scales.reason() && isWatched(Settings))
    Why.Choice = Scales.reason();
  if (Scales.reason() && Settings.Log)
    say(State.where() + ": stays on the host: " + Why.Choice);
  if (Launch.iterations() == 0)
    return;
  if (wantsGpu())
    Spent.OnHost = Scales.stay(Launch);
  if (leavesToProgram()) {
    choose(nullptr);
    if (Settings.Log)
      say(State.where() + ": device=cpu code=openmp");
    return;
  }
  HasRun = true;
  if (!Launch.Linked || !Launch.Linked->isGpuOnly())
    return runOnCpu(Launch, Conflict);
  // The host's versions of the callees may touch other memory.
  Frame Unlinked = prepare(Launch.Captures, Launch.Counts[0], nullptr);
  runOnCpu(Unlinked, hasConflict(Unlinked));
}

std::optional<std::string> Launcher::tryDeviceVersion(const Frame &Host) {
  const char *Captures = static_cast<const char *>(Host.Captures) +
                         (Region.CaptureSize - Region.OnGpu->CaptureSize);
  Frame Launch = prepareFrame(
      *Region.OnGpu, GpuState.image(), link(*Region.OnGpu, GpuState), Captures,
      Host.Counts[0], Pragma, Shared.Ranges, Memory, Spent);
  if (Launch.iterations() == 0)
    return std::nullopt;
  return tryGpu(Launch, hasConflict(Launch));
}

std::optional<std::string> Launcher::tryGpu(Frame &Launch, bool Conflict) {
  if (Launch.Region.Obstacle)
    return Launch.Region.Obstacle;
  if (!Launch.Code)
    return "it has only a host version";
  if (!Chosen)
    return Shared.Devices.whyNone();
  if (Launch.Region.Imports && !Launch.Linked)
    return GpuState.link(Settings, Launch.Region).failure();
  if (std::optional<std::string> Obstacle = findObstacle(Launch, *Chosen))
    return Obstacle;
  if (Conflict)
    return describeConflict(Launch);
  Placement Place;
  if (std::optional<std::string> Reason = placeData(Launch, Place))
    return Reason;

  const PieceChoice Choice = choosePieces(Settings, Launch, Place, *Chosen);
  if (!Choice.Split && !Choice.TooLarge.empty()) {
    Spent.LackedMemory = true;
    return Choice.TooLarge;
  }
  return loadAndRun(Launch, Place, Choice);
}

std::optional<std::string> Launcher::meetTeam(const Frame &Launch) {
  if (!Pragma.OfTeam)
    return std::nullopt;
  // One of the others may be in exit, which waits for every use of a driver.
  InDriver.reset();
  std::optional<std::string> Difference = consultTeam(Launch, Given);
  InDriver.emplace();
  if (const char *Reason = DriverUse::refusal())
    return Reason;
  return Difference;
}

std::optional<std::string> Launcher::placeData(Frame &Launch,
                                               Placement &Place) {
  SharedHeap *Heap = SharedHeap::active();
  const bool Follows = Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES);
  if (Heap && !Follows && findHeapParts(*Heap, Launch, Place, *Chosen)) {
    if (std::optional<std::string> Obstacle = findObstacle(Launch, *Chosen))
      return Obstacle;
    if (hasConflict(Launch))
      return describeConflict(Launch);
  }
  if (Held && Held->admit(Launch, *Chosen, State))
    Place.Held = Held;
  if (Queued && Queued->KeepsData)
    Place.Queued = Queued;

  if (Follows) {
    if (Scales.beforeFollowing(Launch, *Chosen))
      return Scales.reason();
    std::optional<std::string> Reason = meetTeam(Launch);
    if (!Reason)
      Reason = placeInPlace(Shared.Svm, Launch, Place, *Chosen, Settings);
    if (Reason)
      return Reason;
  }
  if (Scales.choose(Launch, Place, *Chosen))
    return Scales.reason();
  for (const HeapPart &Part : Place.Parts) {
    if (!Part.WasSent || Part.OnHost == 0)
      continue;
    Spent.BytesTakenBack += Part.OnHost;
    if (Settings.ShowTime)
      Why.TakenBack = Launch.paramName(Part.Param);
  }
  return Follows ? std::nullopt : meetTeam(Launch);
}

std::optional<std::string> Launcher::loadAndRun(Frame &Launch, Placement &Place,
                                                const PieceChoice &Choice) {
  Place.Split = Choice.Split ? &*Choice.Split : nullptr;

  std::optional<ReserveStandardStreams> Reserved;
  if (!GpuState.hasRunOnDevice())
    Reserved.emplace();
  GpuCode Code = {};
  try {
    Code = findLaunchCode(Shared.Tools, GpuState, Launch, Place.Split, *Chosen);
  } catch (const Error &Problem) {
    if (Problem.deviceLost())
      Chosen->abandon(Problem.what());
    return Problem.what();
  }
  if (!Code.Main->TakesPiece && !Choice.TooLarge.empty())
    return Choice.TooLarge + PiecesNeedJit;
  if (!Code.Main->TakesPiece)
    Place.Split = nullptr;

  if (Pragma.IsHostLoop)
    takeHostChanges(Launch);
  if (std::optional<std::string> Failure = runCode(Launch, Place, Code))
    return Failure;
  if (Pragma.IsHostLoop)
    returnResults(Launch);
  // A driver may compile as late as a kernel's first launch.
  if (GpuState.noteRunOnDevice())
    DriverUse::closeAtExit();
  logCode(Code.Main);
  return std::nullopt;
}

std::optional<std::string> Launcher::runCode(Frame &Launch, Placement &Place,
                                             GpuCode Code) {
  for (size_t I = 0; Settings.ShowTime && I < Launch.Footprints.size(); ++I)
    if (Launch.Footprints[I].Known == Footprint::Certainty::Bounded)
      Why.LooseArray = Launch.paramName(I);
  std::optional<StandIns> Copies;
  try {
    Copies.emplace(Launch, Place, *Chosen, Settings.ZeroCopy);
  } catch (const std::bad_alloc &) {
    return "there is no memory for a copy of what it may touch";
  }
  const Discards Dropped(Launch, Place);
  // Their memory goes when this returns, so the kernel cannot run ahead.
  if (!Dropped.empty() && Place.Held)
    std::exchange(Place.Held, nullptr)->release();
  const bool Crowded = Place.Held && !Held->empty();
  std::optional<std::string> Failure =
      runOnGpu(Shared.Tools, GpuState, Launch, Place, *Chosen, Code);
  // Held data may be taking the room that it needs.
  if (Failure && Crowded && !Chosen->isLost()) {
    std::exchange(Place.Held, nullptr)->release();
    Failure = runOnGpu(Shared.Tools, GpuState, Launch, Place, *Chosen, Code);
  }
  if (!Failure)
    Copies->writeBack();
  return Failure;
}

bool Launcher::fallBack(const std::string &Reason) {
  Outcome = !Chosen              ? OFFLOAD_UNAVAILABLE
            : Spent.LackedMemory ? OFFLOAD_OUT_OF_MEMORY
                                 : OFFLOAD_ERROR;
  if (Pragma.Mandatory && Pragma.Status)
    return false;
  if (Pragma.Mandatory)
    throw Error("cannot offload, and the pragma says 'mandatory': " + Reason);
  if (!Settings.CpuBackup)
    throw Error("cannot offload, and GFX_CPU_BACKUP=0: " + Reason);
  if (Settings.Log)
    say(State.where() + ": fallback to the host: " + Reason);
  choose(nullptr);
  Why.Fallback = Reason;
  Why.LooseArray.clear();
  Spent.Fallbacks = 1;
  return true;
}

void Launcher::runOnCpu(const Frame &Launch, bool Conflict) {
  if (Launch.DevicePointer)
    throw Error("it has to run on the host, but '" +
                Launch.paramName(*Launch.DevicePointer) +
                "' is a device's address: name it in 'is_device_ptr'");
  const DeviceMemory::HostWork Working(Shared.Ranges.Addressed);
  if (Held)
    Held->release();
  InDriver.reset();
  const bool InOrder = Conflict || Pragma.isInOrder();
  const Variant *Code =
      InOrder ? nullptr : chooseHostCode(Settings, State, Launch);
  bool Compiled = Code && Code->OnCpu;
  bool Serial = !Compiled && (InOrder || hostVersionIsSerial(Launch));
  logCode(Code, Serial);
  std::optional<ParallelOnCpu> Announced;
  if (Settings.Verify && !Serial)
    Announced.emplace();
  if (Compiled)
    runHostCode(Launch, *Code, Shared.Threads);
  else if (Serial)
    runSerially(Launch);
  else
    runHostVersion(Launch, Shared.Threads);
}

void Launcher::finish() {
  if (SharedHeap *Heap = SharedHeap::active(); Heap && Region.Host)
    Heap->noteLoop(Chosen);
  Scales.finish(Region.Host && Chosen);
  Pragma.leave(Spent);
  if (!Region.Host || !Chosen || Spent.BytesUp + Spent.BytesDown != 0)
    Shared.Ranges.Addressed.publishAgain(Spent);
  if (Pragma.Status)
    *Pragma.Status = {
        Outcome,
        Chosen ? static_cast<int>(std::max<int64_t>(Pragma.DeviceNumber, 0))
               : -1,
        Spent.BytesUp, Spent.BytesDown};
  Spent.Launches = HasRun || !Pragma.RunsInOrder;
  if (Settings.ShowTime)
    State.record(deviceLabel(), Spent, Why);
}

void Launcher::logCode(const Variant *Code, bool Serial) const {
  if (!Settings.Log)
    return;
  bool Generated = Code && (Code->OnGpu || Code->OnCpu);
  std::string Line = State.where() + ": device=" + deviceLabel() +
                     " code=" + (Generated ? Code->Origin : "static");
  if (Chosen)
    Line += " " + Spent.describeBytes();
  if (Spent.Pieces != 0 && Chosen)
    Line += " pieces=" + std::to_string(Spent.Pieces);
  if (Serial)
    Line += " serial";
  if (Generated)
    Line += Code->Options;
  if (Code && !Code->Failure.empty())
    Line += " (" + Code->Failure + ")";
  say(Line);
}

} // namespace

void launch(Runtime &Shared, const GfxRegion &Region,
            std::span<const GfxClause> List, const void *Captures,
            uint64_t Count, Hold *Held) {
  try {
    AbiVersions.require(Region.Version, "the program");
    Launcher(Shared, Shared.stateOf(Region),
             Shared.stateOf(Region.OnGpu ? *Region.OnGpu : Region), Region,
             List, Count, Held)
        .run(Captures, Count);
  } catch (const Error &Problem) {
    stop(locate(Region), Problem.what());
  }
}

} // namespace gfx
