// Rehearses a loop forwards and backwards on the host, undoing each run, and
// then compares the real launch.
//
// Both rehearsals call the host version for one iteration at a time, so each
// iteration takes the same instructions in both. Whatever the compiler did to
// its arithmetic, only a dependence can make them differ.
#include "runtime/launch/verify/Verify.h"

#include "runtime/code/Loop.h"
#include "runtime/launch/cpu/HostRun.h"
#include "runtime/launch/cpu/Partition.h"
#include "runtime/launch/frame/Conflicts.h"
#include "runtime/launch/verify/Results.h"
#include "runtime/launch/verify/Strays.h"
#include "runtime/support/Override.h"

#include <cstring>

namespace gfx {
namespace {

std::atomic<unsigned> LoopsOnCpu = 0;
thread_local bool Rehearsing = false;

/// The contents of GFX_PART_RESULTS.
struct Description {
  explicit Description(const Image &Code) {
    Bytes Part = Code.part(GFX_PART_RESULTS);
    if (Part.size() % sizeof(GfxField) != sizeof Flags)
      throw Error("its kernel image does not describe its results");
    std::memcpy(&Flags, Part.data(), sizeof Flags);
    for (Part = Part.subspan(sizeof Flags); !Part.empty();
         Part = Part.subspan(sizeof(GfxField))) {
      GfxField &Field = Fields.emplace_back();
      std::memcpy(&Field, Part.data(), sizeof Field);
      if (Field.Param >= Code.params().size() || Field.Stride == 0 ||
          Field.Type > GFX_TYPE_F64)
        throw Error(
            "its kernel image is damaged: a result is of no known kind");
    }
  }

  uint32_t Flags = 0;
  std::vector<GfxField> Fields;
};

/// Why the memory that a launch writes cannot be saved and put back.
std::optional<std::string> findUnknownMemory(const Frame &Launch) {
  if (!Launch.Code)
    return Launch.Region.Obstacle ? Launch.Region.Obstacle
                                  : "it has only a host version";
  if (Launch.Region.Imports)
    return "it calls a function in another file";
  if (Launch.Code->needs(GFX_NEEDS_HOST_ADDRESSES))
    return "it follows or stores pointers that differ between iterations";
  if (hasConflict(Launch))
    return describeConflict(Launch);
  for (size_t I = 0; I < Launch.Footprints.size(); ++I) {
    // A loose span may hold what other threads, or malloc, are changing.
    if (!(Launch.params()[I].Flags & GFX_PARAM_WRITTEN) ||
        Launch.Footprints[I].Known == Footprint::Certainty::Valid)
      continue;
    return "the extent of '" + Launch.paramName(I) +
           "' is uncertain: " + Launch.adviseClause(I);
  }
  if (hasUncheckedHazard(Launch))
    return "it may read its own variables through a pointer of unknown extent";
  if (LoopsOnCpu != 0)
    return "it starts inside or beside a loop that is running on the CPU";
  return std::nullopt;
}

std::optional<std::string> findSideEffect(uint32_t Flags) {
  if (Flags & GFX_RESULTS_PRINTED)
    return "it prints";
  if (Flags & GFX_RESULTS_VOLATILE)
    return "it uses volatile memory";
  if (Flags & GFX_RESULTS_UNORDERED)
    return "it uses the value of an atomic, which may depend on the order";
  return std::nullopt;
}

enum class Order {
  Forwards,
  Backwards,
  /// The last iteration stays last, to leave its values in private variables.
  BackwardsToLast
};

/// Fills what the caller's next call will use for its local variables.
__attribute__((noinline)) void fillStack(uint8_t Fill) {
  uint8_t Below[8 << 10];
  std::memset(Below, Fill, sizeof Below);
  asm volatile("" : : "r"(Below) : "memory");
}

void runOneByOne(const Frame &Launch, Order How, std::optional<uint8_t> Fill) {
  Override Nested(Rehearsing, true);
  std::vector<void *> Addresses;
  for (const GfxVariable &Variable : Launch.variables())
    Addresses.push_back(pointerTo(Variable.Bytes.Begin));
  const uint64_t Last = Launch.iterations() - 1;
  for (uint64_t Step = 0; Step <= Last; ++Step) {
    uint64_t Number = How == Order::Forwards ? Step : Last - Step;
    if (How == Order::BackwardsToLast)
      Number = Step == Last ? Last : Number - 1;
    Box One = {};
    for (size_t D = Launch.Region.Rank; D-- > 0; Number /= Launch.Counts[D]) {
      One.Begin[D] = Number % Launch.Counts[D];
      One.End[D] = One.Begin[D] + 1;
    }
    if (Fill)
      fillStack(*Fill);
    Launch.Region.Host(Launch.Captures, One.Begin.data(), One.End.data(),
                       Addresses.data());
  }
}

/// The serial answer of a launch that has not yet run.
class Reference {
public:
  Reference(const Frame &Launch, std::span<const GfxField> Fields)
      : Launch(Launch), Memory(Launch, Fields), Before(Memory.take()) {
    for (const Footprint &Reached : Launch.Footprints)
      Launch.Ranges.download(Reached.Known == Footprint::Certainty::Unknown
                                 ? AllMemory
                                 : Reached.Read,
                             Launch.Spent);
    checkStores();
    Serial = rehearse(Order::Forwards);
  }

  void checkOrder(Order How) const {
    check(rehearse(How), "its iterations depend on each other",
          "in reverse order");
  }

  void checkLaunch() const {
    check(Memory.take(), "its answer is not the serial one",
          "after the real launch");
  }

private:
  /// All else here relies on the compiler to say what the loop may write.
  void checkStores() const {
    if (!Launch.Witness)
      return;
    if (std::optional<uint64_t> Stray = findStrayStore(Launch, Memory.bytes()))
      throw Error("GFX_VERIFY: it changes " + Memory.locate(*Stray) +
                  ", outside the memory that it is known to write");
    Memory.restore(Memory.take(), Before);
  }

  /// Runs from the first values, and leaves memory as it found it.
  Snapshot rehearse(Order How, std::optional<uint8_t> Fill = {}) const {
    const Snapshot Found = Memory.take();
    Memory.restore(Found, Before);
    runOneByOne(Launch, How, Fill);
    Snapshot After = Memory.take();
    Memory.restore(After, Found);
    return After;
  }

  /// A struct may be copied out with members or bits that were never set.
  /// Those follow what the stack held.
  void forgiveUnsetBits(Snapshot &Other) const {
    for (uint8_t Fill : {0x00, 0xff}) {
      const Snapshot Again = rehearse(Order::Forwards, Fill);
      for (size_t Run = 0; Run < Other.size(); ++Run)
        for (size_t At = 0; At < Other[Run].size(); ++At) {
          std::byte Right = Serial[Run][At], &Byte = Other[Run][At];
          Byte ^= (Byte ^ Right) & (Again[Run][At] ^ Right);
        }
    }
  }

  void check(Snapshot Other, const std::string &Verdict,
             const std::string &Circumstance) const {
    if (!Memory.compare(Serial, Other))
      return;
    forgiveUnsetBits(Other);
    if (std::optional<Difference> First = Memory.compare(Serial, Other))
      throw Error("GFX_VERIFY: " + Verdict + ": " + First->Element + " is " +
                  First->Expected + " after a serial run, but " + First->Found +
                  " " + Circumstance);
  }

  const Frame &Launch;
  const Results Memory;
  const Snapshot Before;
  Snapshot Serial;
};

} // namespace

ParallelOnCpu::ParallelOnCpu() { ++LoopsOnCpu; }
ParallelOnCpu::~ParallelOnCpu() { --LoopsOnCpu; }

void runVerified(const Frame &Launch, Loop &State,
                 const std::function<void()> &Run) {
  // A callee's loop must round alike in both rehearsals.
  if (Rehearsing)
    return runSerially(Launch);
  auto Skip = [&](const std::string &Reason) {
    if (!State.SaidUnverified.exchange(true))
      say(State.where() + ": not verified: " + Reason);
    Run();
  };
  if (std::optional<std::string> Reason = findUnknownMemory(Launch))
    return Skip(*Reason);
  const Description Known(*Launch.Code);
  if (std::optional<std::string> Reason = findSideEffect(Known.Flags))
    return Skip(*Reason);

  try {
    const Reference Serial(Launch, Known.Fields);
    Serial.checkOrder(Known.Flags & GFX_RESULTS_LAST ? Order::BackwardsToLast
                                                     : Order::Backwards);
    Run();
    // One rounding can flip a comparison, so no tolerance is safe.
    if (!(Known.Flags & GFX_RESULTS_ROUNDED) && !Launch.Region.OnGpu &&
        std::ranges::none_of(Launch.Pragma.Data, [&](const DataClause &Clause) {
          return Launch.mayDiscard(Clause);
        }))
      Serial.checkLaunch();
  } catch (const std::bad_alloc &) {
    throw Error("GFX_VERIFY: there is no memory for copies of its results");
  }
}

} // namespace gfx
