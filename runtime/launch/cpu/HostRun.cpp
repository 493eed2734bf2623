// Gives each box its own copy of the variables, and combines those in order.
#include "runtime/launch/cpu/HostRun.h"

#include "runtime/code/HostCode.h"
#include "runtime/data/Reduction.h"
#include "runtime/launch/cpu/Partition.h"
#include "runtime/launch/frame/Conflicts.h"
#include "runtime/launch/frame/Facts.h"
#include "runtime/support/Cancellation.h"
#include "runtime/threads/Thread.h"

#include <cxxabi.h>

namespace gfx {
namespace {

/// Below this, finding a variant costs more than it can save.
constexpr uint64_t LeastWorkInLaunch = 1 << 12;

/// Copies do not share cache lines, and suit any vector type.
struct alignas(64) CacheLine {
  std::byte Bytes[64];
};

/// A copy keeps its variable's place within a line. The code knows how the
/// whole of an array is aligned, even if the variable is only a section of it.
size_t placeOf(const GfxVariable &Variable) {
  return Variable.Bytes.Begin % sizeof(CacheLine);
}

size_t linesOf(const GfxVariable &Variable) {
  return roundUp(placeOf(Variable) + sizeOf(Variable.Bytes),
                 sizeof(CacheLine)) /
         sizeof(CacheLine);
}

size_t linesOf(std::span<const GfxVariable> Variables) {
  size_t Lines = 0;
  for (const GfxVariable &Variable : Variables)
    Lines += linesOf(Variable);
  return Lines;
}

/// While it lives, the host has the current copy of all that a loop may touch.
class HostAccess {
public:
  explicit HostAccess(const Frame &Launch) : Launch(Launch) {
    forEachSpan([&](Span Bytes, bool Written) {
      Launch.Ranges.download(Bytes, Launch.Spent);
      // The body may offload a loop over what it has just written.
      if (Written)
        Launch.Ranges.invalidate(Bytes);
    });
  }
  HostAccess(const HostAccess &) = delete;
  HostAccess &operator=(const HostAccess &) = delete;
  ~HostAccess() {
    forEachSpan([&](Span Bytes, bool Written) {
      if (Written)
        Launch.Ranges.invalidate(Bytes);
    });
  }

private:
  template <typename Fn> void forEachSpan(Fn Visit) const {
    if (!Launch.Ranges.anyOnDevice())
      return;
    // After a conflict, the values that the footprints came from may change.
    if (!Launch.isBounded() || hasConflict(Launch))
      return Visit(AllMemory, true);
    for (const Footprint &Reached : Launch.Footprints) {
      Visit(Reached.Read, false);
      Visit(Reached.Written, true);
    }
    for (const GfxVariable &Variable : Launch.variables())
      Visit(Variable.Bytes, true);
    for (const GfxVariable &Reduction : Launch.Reductions)
      Visit(Reduction.Bytes, true);
  }

  const Frame &Launch;
};

bool callsUnknownCode(const Frame &Launch) {
  return !Launch.Code || Launch.Region.Imports;
}

void callHostVersion(const Frame &Launch, const uint64_t *Begin,
                     const uint64_t *End, void *const *Copies) {
  // The body may block, but a task is the queue's on whichever thread it runs.
  std::optional<AllowCancel> InBody;
  if (callsUnknownCode(Launch) && !InsideTask)
    InBody.emplace();
  Launch.Region.Host(Launch.Captures, Begin, End, Copies);
}

Partition divide(const Frame &Launch, const GfxPlan *Plan,
                 std::span<const GfxVariable> Variables, const Workers &Threads,
                 bool Heavy = false) {
  Point Units;
  for (size_t D = 0; D < Units.size(); ++D)
    Units[D] = Plan ? Plan->Tile[D] : 1;

  // Nobody knows the cost of unknown code, and a grainsize is the programmer's
  // word that so many iterations are worth a task.
  uint64_t Grain = Launch.Pragma.Grainsize;
  uint64_t Work =
      Heavy || Grain || callsUnknownCode(Launch) ? UINT64_MAX : Launch.work();
  uint64_t Wanted = chooseBoxCount(Work, Threads.count(),
                                   linesOf(Variables) * sizeof(CacheLine));
  if (Grain) {
    Units[0] = divideRoundingUp(Grain, Units[0]) * Units[0];
    if (Launch.Region.Rank == 1 || Grain > 1)
      Wanted = std::min(Wanted, divideRoundingUp(Launch.Counts[0], Units[0]));
  }
  return {Launch.counts(), Units, Wanted};
}

/// The work that would have paid for it. Past the time that gfx-jit takes to
/// start, a compile takes as long again for so many bytes of bitcode.
uint64_t priceOfRecompiling(const Options &Settings, const Image &Source) {
  constexpr uint64_t FreeBytes = 6144, BytesPerStart = 2048;
  const uint64_t Size =
      std::max(Source.part(GFX_PART_BITCODE).size(), FreeBytes);
  return saturatingProduct(Settings.HostJitWork,
                           1 + (Size - FreeBytes) / BytesPerStart);
}

/// Remembers the exception of the earliest box that has thrown.
class FirstFailure {
public:
  bool precedes(size_t Index) const { return Earliest.load() < Index; }
  size_t boxesToCombine(size_t All) const {
    return Exception ? Earliest + 1 : All;
  }
  void catchCurrent(size_t Index) {
    std::lock_guard Lock(Mutex);
    if (precedes(Index))
      return;
    Earliest = Index;
    Exception = std::current_exception();
  }
  void rethrow() const {
    if (Exception)
      std::rethrow_exception(Exception);
  }

private:
  std::mutex Mutex;
  std::atomic<size_t> Earliest = SIZE_MAX;
  std::exception_ptr Exception;
};

/// Calls Run(Box, address of each variable's copy, scratch) for every box.
template <typename Fn>
void runBoxes(const Frame &Launch, const Partition &Boxes,
              std::span<const GfxVariable> Variables, Workers &Threads,
              Fn Run) {
  size_t Stride = linesOf(Variables);
  std::span<CacheLine> Copies =
      Launch.Memory.array<CacheLine>(Stride * Boxes.size());
  auto BytesAt = [&](size_t Line, const GfxVariable &Variable) {
    return reinterpret_cast<std::byte *>(Copies.data() + Line) +
           placeOf(Variable);
  };

  FirstFailure Failure;
  auto RunBox = [&](size_t Index) {
    if (Failure.precedes(Index))
      return;
    Scratch Local;
    std::span<void *> Addresses = Local.array<void *>(Variables.size());
    for (size_t V = 0, Line = Index * Stride; V < Variables.size(); ++V) {
      std::byte *Copy = BytesAt(Line, Variables[V]);
      initializeCopy(Variables[V], Copy);
      Addresses[V] = Copy;
      Line += linesOf(Variables[V]);
    }
    try {
      Run(Boxes[Index], Addresses.data(), Local);
    } catch (const abi::__forced_unwind &) {
      throw;
    } catch (...) {
      Failure.catchCurrent(Index);
    }
  };
  // A kernel neither recurses nor has arrays of variable length.
  Threads.forEach(Boxes.size(), std::ref(RunBox),
                  callsUnknownCode(Launch) ? nullptr : Launch.Code);

  size_t Line = 0;
  for (const GfxVariable &Variable : Variables) {
    combineCopies(Variable, BytesAt(Line, Variable),
                  Failure.boxesToCombine(Boxes.size()),
                  Stride * sizeof(CacheLine));
    Line += linesOf(Variable);
  }
  Failure.rethrow();
}

} // namespace

const Variant *chooseHostCode(const Options &Settings, Loop &State,
                              const Frame &Launch) {
  // A later launch links the kernel, once the work has added up.
  if (Launch.Region.Imports && !Launch.Linked) {
    State.addHostWork(Launch.work());
    return nullptr;
  }
  if (!Settings.Jit || !Launch.Code ||
      std::ranges::count(Launch.params(), GFX_PARAM_LOG, &GfxParam::Kind) ||
      Launch.work() < std::min(LeastWorkInLaunch, Settings.HostJitWork) ||
      hasUncheckedHazard(Launch) ||
      State.addHostWork(Launch.work()) <
          priceOfRecompiling(Settings, *Launch.Code))
    return nullptr;
  return &findHostCode(Settings, State, *Launch.Code,
                       gatherFacts(Settings, Launch, /*ForGpu=*/false),
                       Launch.work(), Launch.Spent);
}

void runSerially(const Frame &Launch) {
  HostAccess Access(Launch);
  Stopwatch Timer(Launch.Spent, &Costs::Kernel);
  auto Addresses = Launch.Memory.array<void *>(Launch.variables().size());
  for (size_t V = 0; V < Addresses.size(); ++V)
    Addresses[V] = pointerTo(Launch.Variables[V].Bytes.Begin);
  Point Origin = {};
  callHostVersion(Launch, Origin.data(), Launch.Counts, Addresses.data());
}

void runHostVersion(const Frame &Launch, Workers &Threads) {
  Partition Boxes = divide(Launch, nullptr, Launch.variables(), Threads);
  if (Boxes.size() == 1)
    return runSerially(Launch);
  HostAccess Access(Launch);
  Stopwatch Timer(Launch.Spent, &Costs::Kernel);
  runBoxes(Launch, Boxes, Launch.variables(), Threads,
           [&](const Box &Part, void *const *Copies, Scratch &) {
             callHostVersion(Launch, Part.Begin.data(), Part.End.data(),
                             Copies);
           });
}

void runHostCode(const Frame &Launch, const Variant &Code, Workers &Threads) {
  HostAccess Access(Launch);
  Stopwatch Timer(Launch.Spent, &Costs::Kernel);
  std::span<const GfxParam> Params = Launch.params();
  runBoxes(
      Launch,
      divide(Launch, &Code.Plan, Launch.Reductions, Threads, Code.AlwaysHeavy),
      Launch.Reductions, Threads,
      [&](const Box &Part, void *const *Copies, Scratch &Local) {
        std::span<uint64_t> Values = Local.array<uint64_t>(Params.size());
        for (size_t I = 0; I < Params.size(); ++I)
          Values[I] = Params[I].Kind == GFX_PARAM_REDUCTION
                          ? addressOf(*Copies++)
                          : Launch.Args[I].Value;
        Code.OnCpu(Values.data(), Part.Begin.data(), Part.End.data());
      });
}

} // namespace gfx
