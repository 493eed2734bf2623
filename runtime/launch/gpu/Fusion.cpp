// Two launches may share memory only through pointers of one value. gfx-jit is
// told of those, and refuses unless each iteration keeps to its own elements.
#include "runtime/launch/gpu/Fusion.h"

#include "runtime/code/GpuCode.h"
#include "runtime/launch/frame/Estimate.h"
#include "runtime/launch/frame/Facts.h"
#include "runtime/launch/gpu/RunAhead.h"

#include <numeric>

namespace gfx {
namespace {

using Kind = Fact::Kind;

constexpr size_t MostMembers = 4, MostParams = 64, MostJoints = 1024;
/// In microseconds: what one launch less saves, and what a compile must stand
/// to repay if the program need not wait for it, or else.
constexpr double LaunchSaving = 2, CostAside = 400, CostInLine = 1e5;

bool conflict(const Footprint &A, const Footprint &B) {
  return overlap(A.Written, B.touched()) || overlap(B.Written, A.touched());
}

bool canBeMember(const Frame &Launch, const Gpu &Where) {
  return isSteady(*Launch.Code, Where) &&
         Launch.Code->hasResultFlags(GFX_RESULTS_STRAIGHT) &&
         Launch.Reductions.empty() && Launch.isBounded() &&
         Launch.params().size() <= MostParams;
}

} // namespace

void Fuser::Chain::clear() {
  Members.clear();
  Params.clear();
  Args.clear();
  Footprints.clear();
  Arguments.clear();
}

void Fuser::Chain::append(const ReadyLaunch &Ready) {
  const Frame &Launch = Ready.Launch;
  Ready.State.keepImage(*Launch.Code);
  Members.push_back({&Ready.State, {}});
  std::ranges::copy(Launch.counts(), Members.back().Counts.begin());
  auto Add = [](auto &To, const auto &More) {
    To.insert(To.end(), More.begin(), More.end());
  };
  Add(Params, Launch.params());
  Add(Args, std::span(Launch.Args, Launch.params().size()));
  Add(Footprints, Launch.Footprints);
  Add(Arguments, std::span(Ready.Order.Arguments).subspan(Launch.Region.Rank));
}

/// Gives the footprint of each pointer to the earliest that it overlaps, which
/// must be the same pointer. Returns the bytes that those from First on share
/// with earlier ones.
std::optional<uint64_t> Fuser::unify(size_t First, Facts &True) {
  std::pmr::vector<Footprint> All(Last.Footprints.begin(),
                                  Last.Footprints.end(), True.get_allocator());
  uint64_t Shared = 0;
  for (uint32_t P = 0; P < All.size(); ++P)
    for (uint32_t Q = 0; Q < P && !isEmpty(All[P].touched()); ++Q) {
      const Span Common = intersect(All[P].touched(), All[Q].touched());
      if (isEmpty(Common) || Last.Arguments[P] != Last.Arguments[Q] ||
          Last.Args[P].Value != Last.Args[Q].Value)
        continue;
      Shared += P >= First && Q < First ? sizeOf(Common) : 0;
      All[Q].Read = hull(All[Q].Read, std::exchange(All[P].Read, {}));
      All[Q].Written = hull(All[Q].Written, std::exchange(All[P].Written, {}));
      True.push_back({Kind::Same, P, Q});
    }
  // A buffer that one launch has given up may hold another array for the next.
  auto InBuffer = [&](size_t P) {
    const uint64_t Shift = Last.Arguments[P].Value - Last.Args[P].Value;
    Footprint Moved = All[P];
    for (Span *Bytes : {&Moved.Read, &Moved.Written})
      if (!isEmpty(*Bytes))
        *Bytes = {Bytes->Begin + Shift, Bytes->End + Shift};
    return Moved;
  };
  for (size_t P = 0; P < All.size(); ++P)
    for (size_t Q = 0; Q < P; ++Q)
      if (conflict(All[P], All[Q]) ||
          (Last.Arguments[P].Memory == Last.Arguments[Q].Memory &&
           conflict(InBuffer(P), InBuffer(Q))))
        return std::nullopt;
  addParamFacts(Last.Params, Last.Args.data(), All, /*Heavy=*/true,
                /*Bounded=*/true, /*Iterations=*/0, True);
  return Shared;
}

/// Returns the space that holds those of all members, unless most of that would
/// be idle.
std::optional<Fuser::Shape> Fuser::addShapes(Facts &True) const {
  auto SizeOf = [&](const Shape &Counts) {
    return std::accumulate(Counts.begin(), Counts.begin() + Last.Rank,
                           uint64_t{1}, saturatingProduct);
  };
  Shape Whole = {};
  uint64_t Largest = 0;
  for (uint32_t M = 0; M < Last.Members.size(); ++M) {
    const Member &Each = Last.Members[M];
    True.push_back({Kind::Member, M,
                    Each.State->keptImage().part(GFX_PART_BITCODE).size()});
    for (uint32_t D = 0; D < Last.Rank; ++D) {
      True.push_back({Kind::Limit, M * GFX_MAX_RANK + D, Each.Counts[D]});
      Whole[D] = std::max(Whole[D], Each.Counts[D]);
    }
    Largest = std::max(Largest, SizeOf(Each.Counts));
  }
  for (uint32_t D = 0; D < Last.Rank; ++D)
    True.push_back({Kind::Count, D, Whole[D]});
  return SizeOf(Whole) / 2 <= Largest ? std::optional(Whole) : std::nullopt;
}

const Variant *Fuser::findCode(Joint &Seen, const Facts &True) {
  const bool Waits = Settings.ForceHeavy || !Expected.hasThreads();
  if (!Seen.Code && (Settings.ForceHeavy ||
                     Seen.Savings >= (Waits ? CostInLine : CostAside))) {
    std::vector<std::byte> Bitcode;
    for (const Member &Each : Last.Members) {
      const Bytes Own = Each.State->keptImage().part(GFX_PART_BITCODE);
      Bitcode.insert(Bitcode.end(), Own.begin(), Own.end());
    }
    const OwnedImage All(Last.Members.back().State->keptImage(), 0, Last.Params,
                         Bitcode);
    Seen.Code = Expected.order(*Last.Where, All.image(), True);
  }
  if (!Seen.Code || !(Waits || Seen.Code->isReady()))
    return nullptr;
  const Variant &Made = Seen.Code->await();
  return Made.OnGpu ? &Made : nullptr;
}

bool Fuser::tryJoin(const ReadyLaunch &Ready, Backlog::Terms Given) {
  const Frame &Launch = Ready.Launch;
  const size_t First = Last.Params.size();
  if (Last.Members.empty() || Last.Members.size() == MostMembers ||
      Last.Where != &Ready.Where || !Ready.Where.Ahead.isLast(Last.Ticket) ||
      Last.Rank != Launch.Region.Rank ||
      First + Launch.params().size() > MostParams)
    return false;
  // If a loop were joined to itself, a repeat could be optimised away, and a
  // program that times it would learn nothing.
  auto Repeats = [&](const Footprint &Reached) {
    return std::ranges::any_of(Last.Footprints, [&](const Footprint &Earlier) {
      return overlap(Reached.Written, Earlier.Written);
    });
  };
  if (std::ranges::count(Last.Members, &Ready.State, &Member::State) != 0 &&
      std::ranges::any_of(Launch.Footprints, Repeats))
    return false;

  Last.append(Ready);
  Facts True(Launch.Memory.resource());
  const std::optional<uint64_t> Shared = unify(First, True);
  const std::optional<Shape> Whole = Shared ? addShapes(True) : std::nullopt;
  Last.IsShort &= Ready.isShort();
  if (!Shared || !Whole || (*Shared == 0 && !Last.IsShort))
    return false;

  std::vector<uint64_t> Key = {addressOf(Last.Where), addressOf(Last.Identity),
                               addressOf(&Ready.State)};
  appendWords(Key, True);
  if (Joints.size() == MostJoints && !Joints.contains(Key))
    return false;
  Joint &Seen = Joints[std::move(Key)];
  Seen.Savings += LaunchSaving + static_cast<double>(*Shared) /
                                     Machine(Launch, Ready.Where).Bytes;
  const Variant *Code = findCode(Seen, True);
  if (!Code)
    return false;

  Awaiting.insert(Last.Identity);
  const std::span Counts(Whole->data(), Last.Rank);
  Command Joined = {Code->OnGpu.get(), countGroups(Code->Plan, Counts),
                    Code->Plan.GroupSize,
                    std::pmr::vector<Argument>(Launch.Memory.resource())};
  std::ranges::transform(Counts, std::back_inserter(Joined.Arguments),
                         Argument::scalar);
  std::ranges::copy(Last.Arguments, std::back_inserter(Joined.Arguments));
  Given.MayLinger = (Given.MayLinger && Last.IsShort) || Settings.ForceHeavy ||
                    Awaiting.contains(&Seen);
  if (!Ready.Where.Ahead.replace(Last.Ticket, Joined, Given))
    return false;
  Last.Identity = &Seen;
  if (Settings.Log)
    say(Ready.State.where() + ": fused with " +
        Last.Members.front().State->where());
  return true;
}

void Fuser::submit(const ReadyLaunch &Ready, Backlog::Terms Given) {
  Backlog &Ahead = Ready.Where.Ahead;
  const std::unique_lock Lock(Mutex, std::try_to_lock);
  // A native binary is there so that nothing need be compiled.
  const bool Qualifies = Lock && Ready.Code.IsFromBitcode &&
                         canBeMember(Ready.Launch, Ready.Where);
  if (Qualifies && tryJoin(Ready, Given))
    return;
  if (Lock && !Last.IsShort && Last.Where == &Ready.Where)
    Ahead.flush();
  Given.MayLinger |=
      Qualifies && (Settings.ForceHeavy || Awaiting.contains(&Ready.State));
  const uint64_t Ticket = Ahead.add(Ready.Order, Given);
  if (!Lock)
    return;
  Last.clear();
  Last.IsShort = !Qualifies || Ready.isShort();
  if (!Qualifies)
    return;
  Last.append(Ready);
  Last.Where = &Ready.Where;
  Last.Ticket = Ticket;
  Last.Identity = &Ready.State;
  Last.Rank = Ready.Launch.Region.Rank;
}

} // namespace gfx
