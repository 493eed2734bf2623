// The threads meet in libomp's copyprivate: two barriers, between which each of
// the others is called with a message from thread 0.
#include "runtime/launch/Team.h"

#include "runtime/launch/frame/Conflicts.h"
#include "runtime/launch/frame/Prepare.h"
#include "runtime/support/Linked.h"

#include <bit>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
GFX_IF_LINKED int omp_get_num_threads();
GFX_IF_LINKED int omp_get_thread_num();
GFX_IF_LINKED int omp_get_max_threads();
GFX_IF_LINKED int omp_get_num_procs();
GFX_IF_LINKED int omp_get_level();
GFX_IF_LINKED int __kmpc_global_thread_num(void *Place);
GFX_IF_LINKED void __kmpc_copyprivate(void *Place, int Thread, size_t Size,
                                      void *Own, void (*Read)(void *, void *),
                                      int IsSender);
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)

namespace gfx {
namespace {

struct Membership {
  Ticket Held;
  int Level; ///< A region within may have been compiled without tickets.
};
thread_local Membership Current = {};

constexpr size_t Nothing = SIZE_MAX, Shape = Nothing - 1;

struct Message {
  /// Null in the last message.
  const Frame *Proposed = nullptr;
  /// Where its captures start, among those of the launch.
  uint64_t CaptureOffset = 0;
  bool HasRun = false;
  Ticket Fresh = {};
  /// As findDifference gives it, for any of the others.
  std::atomic<size_t> Differing = Nothing;
};

void send(Message &Sent) {
  __kmpc_copyprivate(nullptr, __kmpc_global_thread_num(nullptr), sizeof Sent,
                     &Sent, nullptr, /*IsSender=*/1);
}

template <typename Fn> void receive(Fn Read) {
  __kmpc_copyprivate(
      nullptr, __kmpc_global_thread_num(nullptr), sizeof Read, &Read,
      [](void *Own, void *Sent) {
        (*static_cast<Fn *>(Own))(*static_cast<Message *>(Sent));
      },
      /*IsSender=*/0);
}

void renewTicket(Ticket Fresh) {
  if (Ticket *Own = teamTicket())
    *Own = Fresh;
}

/// Such a pointer only receives what the last iteration leaves in a variable.
bool isLastValue(const Frame &Launch, size_t Index) {
  const Footprint &Reached = Launch.Footprints[Index];
  return isEmpty(Reached.Read) &&
         std::ranges::any_of(Launch.variables(), [&](const GfxVariable &Each) {
           return Each.Op == GFX_OP_LAST && same(Each.Bytes, Reached.Written);
         });
}

/// A parameter that differs, or Shape, or Nothing.
///
/// The leader made its frame before the others had finished their earlier work,
/// so this also shows that it has peeked at nothing stale.
size_t findDifference(const Frame &Lead, const Frame &Own) {
  if (!std::ranges::equal(Lead.counts(), Own.counts()) || hasConflict(Own))
    return Shape;
  for (size_t I = 0; I < Lead.params().size(); ++I) {
    const uint8_t Kind = Lead.params()[I].Kind;
    if (Lead.Args[I].Value != Own.Args[I].Value &&
        (Kind == GFX_PARAM_SCALAR ||
         (Kind == GFX_PARAM_POINTER && !isLastValue(Lead, I))))
      return I;
  }
  return Nothing;
}

} // namespace

bool hasTeam() { return __kmpc_copyprivate && omp_get_num_threads() > 1; }
bool leadsTeam() { return omp_get_thread_num() == 0; }

unsigned countOpenMPThreads(bool OfTeam) {
  if (!omp_get_num_procs)
    return 0;
  return std::min(OfTeam ? omp_get_num_threads() : omp_get_max_threads(),
                  omp_get_num_procs());
}

uint64_t joinTeam(Ticket Given) {
  return std::bit_cast<uint64_t>(
      std::exchange(Current, {Given, omp_get_level ? omp_get_level() : 0}));
}

void leaveTeam(uint64_t Outer) { Current = std::bit_cast<Membership>(Outer); }

Ticket *teamTicket() {
  return omp_get_level && omp_get_level() == Current.Level ? &Current.Held
                                                           : nullptr;
}

std::optional<std::string> consultTeam(const Frame &Launch,
                                       const void *Captures) {
  Message Proposal = {&Launch,
                      addressOf(Launch.Captures) - addressOf(Captures)};
  send(Proposal);
  const size_t Param = Proposal.Differing;
  if (Param == Nothing)
    return std::nullopt;
  return "it uses " +
         (Param != Shape && Launch.params()[Param].Kind == GFX_PARAM_POINTER
              ? "'" + Launch.paramName(Param) + "', which"
              : "a value that") +
         " differs between the threads of its team";
}

void dismissTeam(bool HasRun, Ticket Fresh) {
  Message Last = {.HasRun = HasRun, .Fresh = Fresh};
  renewTicket(Fresh);
  send(Last);
}

bool followLeader(const void *Captures, uint64_t Count, const Clauses &Pragma,
                  Scratch &Memory) {
  std::optional<bool> HasRun;
  while (!HasRun)
    receive([&](Message &Sent) {
      if (!Sent.Proposed) {
        HasRun = Sent.HasRun;
        renewTicket(Sent.Fresh);
        return;
      }
      const Frame &Lead = *Sent.Proposed;
      Costs Uncounted = {.Timed = false};
      const Frame Own =
          prepareFrame(Lead.Region, Lead.Code, Lead.Linked,
                       pointerTo(addressOf(Captures) + Sent.CaptureOffset),
                       Count, Pragma, Lead.Ranges, Memory, Uncounted);
      if (size_t Found = findDifference(Lead, Own); Found != Nothing)
        Sent.Differing = Found;
    });
  return *HasRun;
}

} // namespace gfx
