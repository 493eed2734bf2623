// The calls that the compiler puts in a program: launches, what their Prepare
// functions ask, and what the residency pass puts between them.
#include "runtime/api/Process.h"

#include "runtime/api/Clocks.h"
#include "runtime/code/Exports.h"
#include "runtime/data/Reduction.h"
#include "runtime/launch/Original.h"
#include "runtime/launch/gpu/Hold.h"
#include "runtime/launch/gpu/KernelLog.h"
#include "runtime/queue/Signals.h"
#include "runtime/support/Override.h"

#include <cxxabi.h>

using namespace gfx;

GFX_EXPORT int __gfx_omp_has_one_thread();

namespace {

/// Exists from a held launch until the next release.
thread_local Hold *Current = nullptr;
/// Host code announces its accesses often, and this is quicker to read.
std::atomic<bool> HasHeld = false;

void keep(std::unique_ptr<Hold> Mine) {
  Current = Mine.release();
  if (!HasHeld)
    HasHeld = true;
}

/// If inlined, its set-up would be paid even while nothing is held.
template <typename Fn> [[gnu::noinline]] void useCurrent(Fn Action) {
  if (!Current || Current->empty())
    return;
  KeepErrno Guard;
  try {
    Action(*Current);
  } catch (const Error &Problem) {
    stop(Current->where(), Problem.what());
  }
}

template <typename Fn> void withCurrent(Fn Action) {
  if (HasHeld.load(std::memory_order_relaxed))
    useCurrent(Action);
}

/// Exits or throws, if an iteration on a GPU would have.
void runEnding() {
  const std::optional<Ending> Rest = takeEnding();
  if (!Rest)
    return;
  __gfx_hold_release();
  // As before a host version that calls unknown code.
  __gfx_fetch_all();
  Rest->Run(Rest->Values.data());
}

bool skipsLaunch(const GfxRegion &Region, std::span<const GfxClause> List,
                 uint64_t Count) {
  Session &Whole = session();
  if (!leaveAtOnce(Whole.Shared, Region, List, Count, __gfx_omp_has_one_thread))
    return false;
  if (!Whole.Tasks.isSettled()) {
    PostponeCancel Postponed;
    Whole.Tasks.finish();
  }
  return true;
}

} // namespace

GFX_EXPORT void __gfx_launch(const GfxRegion *Region, const GfxClause *Clauses,
                             uint32_t ClauseCount, const void *Captures,
                             uint64_t Count) {
  KeepErrno Guard;
  if (skipsLaunch(*Region, {Clauses, ClauseCount}, Count))
    return;
  launchInOrder(session(), *Region, {Clauses, ClauseCount}, Captures, Count,
                nullptr);
  runEnding();
}

GFX_EXPORT void __gfx_ending_returned() {
  stop("", "a function that was not to return has returned");
}

GFX_EXPORT void __gfx_require_clause(uint32_t Kind) {
  if (Kind > GFX_CLAUSE_UNPROVED)
    stop("", "the program has a clause that needs a newer libgfxrt");
}

GFX_EXPORT uint64_t __gfx_peek(GfxFrame *Launch, const void *Address,
                               uint32_t Size, uint32_t Flags) {
  auto &Whole = static_cast<Frame &>(*Launch);
  try {
    return Whole.peek(addressOf(Address), Size, Flags);
  } catch (const Error &Problem) {
    stop(locate(Whole.Region), Problem.what());
  }
}

GFX_EXPORT void __gfx_seed(GfxFrame *Launch, const void *Address, uint64_t Size,
                           uint32_t Type, uint32_t Rule) {
  auto &Whole = static_cast<Frame &>(*Launch);
  try {
    Whole.checkSeed(spanOf(Address, Size), Type, Rule);
  } catch (const Error &Problem) {
    stop(locate(Whole.Region), Problem.what());
  }
}

GFX_EXPORT const uint64_t *__gfx_record(GfxFrame *Launch, uint32_t First,
                                        uint32_t Count) {
  auto &Whole = static_cast<Frame &>(*Launch);
  const std::span<GfxVariable> Fields(Whole.Variables + First, Count);
  try {
    for (GfxVariable &Field : Fields) {
      const uint64_t Begin = Whole.Ranges.Addressed.toHost(Field.Bytes.Begin);
      Field.Bytes = {Begin, Begin + sizeOf(Field.Bytes)};
      // The host has the only copy from now on, and so can take the winner.
      Whole.Ranges.download(Field.Bytes, Whole.Spent);
      Whole.Ranges.invalidate(Field.Bytes);
    }
  } catch (const Error &Problem) {
    stop(locate(Whole.Region), Problem.what());
  }
  return startRecord(Fields, Whole.Memory);
}

GFX_EXPORT void __gfx_conflict(GfxFrame *Launch, const char *Reason) {
  if (Reason)
    static_cast<Frame *>(Launch)->Conflict = Reason;
}

GFX_EXPORT void __gfx_offer_witness(GfxFrame *Launch, GfxWitness *Witness) {
  static_cast<Frame *>(Launch)->Witness = Witness;
}

GFX_EXPORT void __gfx_rethrow(void *Exception) {
  struct Handler {
    explicit Handler(void *Caught) { abi::__cxa_begin_catch(Caught); }
    ~Handler() { abi::__cxa_end_catch(); }
  } Active(Exception);
  throw;
}

GFX_EXPORT void *__gfx_allocate(uint64_t Size, uint64_t Alignment) {
  void *Memory = nullptr;
  if (posix_memalign(&Memory, std::max<uint64_t>(Alignment, 64), Size) != 0)
    stop("", "there is no memory for the " + std::to_string(Size) +
                 " bytes that a team needs");
  return Memory;
}

void __gfx_launch_held(const GfxRegion *Region, const GfxClause *Clauses,
                       uint32_t ClauseCount, const void *Captures,
                       uint64_t Count) {
  KeepErrno Guard;
  if (skipsLaunch(*Region, {Clauses, ClauseCount}, Count))
    return __gfx_hold_release();
  Runtime &Shared = runtime();
  // A loop on the host may launch, release or throw, so meanwhile the hold
  // belongs to this call.
  std::unique_ptr<Hold> Mine(std::exchange(Current, nullptr));
  if (!Mine && !InsideTask && Shared.Settings.Backend != "cpu")
    Mine = std::make_unique<Hold>(Shared.Settings, Shared.Ranges);
  try {
    launchInOrder(session(), *Region, {Clauses, ClauseCount}, Captures, Count,
                  Mine.get());
  } catch (...) {
    // The runtime itself may have run out of memory, with data still held.
    keep(std::move(Mine));
    __gfx_hold_release();
    throw;
  }
  if (Mine && !Mine->empty())
    keep(std::move(Mine));
  runEnding();
}

void __gfx_hold_access(const void *Address, uint64_t Size, uint32_t Kind) {
  uint64_t Begin = addressOf(Address);
  // The range of a host loop's guarded access may wrap round.
  Span Bytes = Begin + Size < Begin ? AllMemory : Span{Begin, Begin + Size};
  withCurrent([=](Hold &Mine) { Mine.access(Bytes, Kind); });
}

void __gfx_hold_wait() {
  withCurrent([](Hold &Mine) { Mine.wait(); });
  settleDevices();
}

void __gfx_hold_release() {
  withCurrent([](Hold &Mine) { Mine.release(); });
  if (HasHeld.load(std::memory_order_relaxed))
    delete std::exchange(Current, nullptr);
}

void __gfx_register_export(const GfxExport *Export) { addExport(Export); }

void __gfx_unregister_export(const GfxExport *Export) { removeExport(Export); }
