// Keeps ranges disjoint: merges those that come to overlap, and removes those
// that nobody claims or uses.
#include "runtime/data/Registry.h"

#include <utility>

namespace gfx {
namespace {

using Placement = Mirror::Backing;

SpanSet residentBytes(const Range &Home) {
  SpanSet Resident;
  for (const Claim &Each : Home.Claims)
    if (!Each.Shared)
      Resident.add(Each.Bytes);
  for (const Claim &Each : Home.Claims)
    if (Each.Shared)
      Resident.remove(Each.Bytes);
  return Resident;
}

bool hasOnlySharedClaims(const Range &Home) {
  return std::ranges::all_of(Home.Claims, &Claim::Shared);
}

bool isWhollyClaimed(const Range &Home) {
  SpanSet Claimed;
  for (const Claim &Each : Home.Claims)
    Claimed.add(Each.Bytes);
  return isEmpty(Claimed.firstGapIn(Home.Copy.extent()));
}

/// Whether a Hold has some of it.
bool isHeld(Range &Home) {
  return Home.Claims.empty() && Home.Copy.retainsAny();
}

bool canServe(const Range &Home, const Gpu &Where, const Use &Wanted) {
  if (!Home.Owner)
    return true;
  return Home.Owner == &Where &&
         !(Wanted.Written && Home.How == Placement::PinToRead);
}

/// Pins a range if all its uses ask for that and none of it is resident.
Placement choosePlacement(const Range &Home, std::span<const Use> Uses) {
  bool Written = false;
  for (const Use &Wanted : Uses) {
    if (Wanted.Home != &Home)
      continue;
    if (!Wanted.Pin || !hasOnlySharedClaims(Home))
      return Placement::Copy;
    Written |= Wanted.Written;
  }
  return Written ? Placement::PinToWrite : Placement::PinToRead;
}

} // namespace

Registry::RangeMap::iterator Registry::firstEndingAfter(uint64_t Address) {
  auto Next = Ranges.upper_bound(Address);
  if (Next != Ranges.begin() &&
      std::prev(Next)->second->Copy.extent().End > Address)
    --Next;
  return Next;
}

Range *Registry::rangeCovering(Span Bytes) {
  auto Found = firstEndingAfter(Bytes.Begin);
  if (Found == Ranges.end() || !covers(Found->second->Copy.extent(), Bytes))
    return nullptr;
  return Found->second.get();
}

Registry::RangeList Registry::overlapping(Span Bytes) {
  RangeList Found;
  for (auto At = firstEndingAfter(Bytes.Begin);
       At != Ranges.end() && overlap(At->second->Copy.extent(), Bytes); ++At)
    Found.push_back(At->second);
  return Found;
}

Registry::RangeList Registry::lockAndList(Span Bytes) {
  if (!anyOnDevice() || isEmpty(Bytes))
    return {};
  std::lock_guard Lock(Mutex);
  return overlapping(Bytes);
}

void Registry::download(Span Bytes, Costs &Spent) {
  for (const std::shared_ptr<Range> &Home : lockAndList(Bytes))
    Home->Copy.download(Bytes, Spent);
}

void Registry::restore(Span Bytes, Costs &Spent) {
  for (const std::shared_ptr<Range> &Home : lockAndList(Bytes)) {
    Home->Copy.prefer(Bytes);
    Home->Copy.download(Bytes, Spent);
  }
}

void Registry::invalidate(Span Bytes) {
  for (const std::shared_ptr<Range> &Home : lockAndList(Bytes))
    Home->Copy.invalidate(Bytes);
}

void Registry::overwrite(Span Bytes) {
  std::lock_guard Lock(Mutex);
  for (const std::shared_ptr<Range> &Home : overlapping(Bytes)) {
    SpanSet Others = residentBytes(*Home);
    Others.remove(Bytes);
    Home->Copy.setResident(Others);
    Home->Copy.setResident(residentBytes(*Home));
  }
}

Span Registry::sectionsOf(uint64_t Base) const {
  Span Whole = {};
  for (auto [At, End] = Sections.equal_range(Base); At != End; ++At)
    Whole = hull(Whole, At->second);
  return Whole;
}

/// The claims that hold an address, with the other sections of their arrays.
Span Registry::claimsAt(uint64_t Address) {
  Span Whole = {};
  if (const Range *Home = rangeCovering({Address, Address + 1}))
    for (const Claim &Each : Home->Claims)
      if (contains(Each.Bytes, Address))
        Whole = hull(Whole, sectionsOf(Each.Base));
  return Whole;
}

Span Registry::extentAround(uint64_t Pointer, Span Wanted) {
  std::lock_guard Lock(Mutex);
  Span Extent = hull(sectionsOf(Pointer), claimsAt(Pointer));
  if (isEmpty(Extent) || isEmpty(Wanted))
    return Extent;
  for (Span Last = {}; !same(Last, Extent);) {
    Last = Extent;
    if (Wanted.Begin < Last.Begin)
      Extent = hull(Extent, claimsAt(Last.Begin - 1));
    if (Wanted.End > Last.End)
      Extent = hull(Extent, claimsAt(Last.End));
  }
  return Extent;
}

bool Registry::isClaimed(Span Bytes) {
  std::lock_guard Lock(Mutex);
  for (const std::shared_ptr<Range> &Home : overlapping(Bytes))
    for (const Claim &Each : Home->Claims)
      if (overlap(Each.Bytes, Bytes))
        return true;
  return false;
}

bool Registry::isNewerOnDevice(Span Bytes) {
  std::lock_guard Lock(Mutex);
  Range *Home = rangeCovering(Bytes);
  return Home && !Home->Claims.empty() && Home->Copy.isNewer(Bytes);
}

bool Registry::isBusy(Span Bytes) {
  return std::ranges::any_of(overlapping(Bytes),
                             [](const auto &Home) { return Home->Users != 0; });
}

void Registry::erase(Range &Old) {
  if (Old.Owner)
    --OwnedRanges;
  Ranges.erase(Old.Copy.extent().Begin);
}

/// Replaces the idle ranges that overlap Bytes with one that is on no device.
/// Their newer bytes travel by way of the host.
Range &Registry::merge(Span Bytes, Costs &Spent) {
  RangeList Parts = overlapping(Bytes);
  for (const std::shared_ptr<Range> &Part : Parts) {
    if (Part->Copy.isPublished())
      throw Error("memory whose device address the program has taken is used "
                  "on another device, or beyond its end");
    Part->Copy.download(AllMemory, Spent);
    Bytes = hull(Bytes, Part->Copy.extent());
  }
  auto Whole = std::make_shared<Range>(Bytes);
  for (const std::shared_ptr<Range> &Part : Parts) {
    std::ranges::copy(Part->Claims, std::back_inserter(Whole->Claims));
    erase(*Part);
  }
  Whole->Copy.setResident(residentBytes(*Whole));
  return *(Ranges[Bytes.Begin] = std::move(Whole));
}

void Registry::claim(const Claim &New, Costs &Spent) {
  if (isEmpty(New.Bytes))
    return;
  std::unique_lock Lock(Mutex);
  HandedBack.wait(
      Lock, [&] { return rangeCovering(New.Bytes) || !isBusy(New.Bytes); });
  Range *Home = rangeCovering(New.Bytes);
  bool WasKept = Home && isHeld(*Home);
  if (WasKept)
    Home->Copy.letGo(AllMemory, Spent);
  if (!Home || (WasKept && Home->Users == 0))
    Home = &merge(New.Bytes, Spent);
  for (const Claim &Each : Home->Claims)
    if (same(Each.Bytes, New.Bytes) && Each.Base == New.Base &&
        Each.Shared == New.Shared && Each.Lasting == New.Lasting)
      return;
  if (New.Shared)
    Home->Copy.download(New.Bytes, Spent);
  Home->Claims.push_back(New);
  Home->Copy.setResident(residentBytes(*Home));
  Sections.emplace(New.Base, New.Bytes);
}

void Registry::release(Span Bytes, Reach Which, bool WriteBack, Costs &Spent) {
  std::lock_guard Lock(Mutex);
  Span Start = {Bytes.Begin, Bytes.Begin + 1};
  RangeList Homes = overlapping(hull(Bytes, Start));
  auto EndAll = [&](auto Matches) {
    bool Any = false;
    for (const std::shared_ptr<Range> &Home : Homes) {
      std::vector<Claim> Ending;
      for (const Claim &Each : Home->Claims)
        if (!Each.Lasting && Matches(Each.Bytes))
          Ending.push_back(Each);
      if (!Ending.empty())
        endClaims(*Home, Ending, WriteBack, Spent);
      Any |= !Ending.empty();
    }
    return Any;
  };
  if (EndAll([&](Span Each) { return same(Each, Bytes); }) ||
      EndAll([&](Span Each) { return covers(Bytes, Each); }))
    return;
  if (Which == Reach::Touched)
    EndAll([&](Span Each) { return covers(Each, Start); });
}

void Registry::share(Span Bytes) {
  std::lock_guard Lock(Mutex);
  Costs Uncounted;
  for (const std::shared_ptr<Range> &Home : overlapping(Bytes)) {
    for (Claim &Each : Home->Claims)
      if (overlap(Each.Bytes, Bytes) && !std::exchange(Each.Shared, true))
        Home->Copy.download(Each.Bytes, Uncounted);
    Home->Copy.setResident(residentBytes(*Home));
  }
}

void Registry::unshare(Span Bytes) {
  std::lock_guard Lock(Mutex);
  Costs Uncounted;
  const Claim Ending = {Bytes, Bytes.Begin, true, true};
  for (const std::shared_ptr<Range> &Home : overlapping(Bytes)) {
    Home->Copy.letGo(Bytes, Uncounted);
    endClaims(*Home, {&Ending, 1}, false, Uncounted);
  }
}

void Registry::keepShared(const Use &Wanted) {
  std::lock_guard Lock(Mutex);
  for (const Claim &Each : Wanted.Home->Claims)
    if (Each.Lasting)
      Wanted.Home->Copy.retain(intersect(Each.Bytes, Wanted.Bytes));
}

void Registry::returnShared(Span Bytes, Costs &Spent) {
  for (const std::shared_ptr<Range> &Home : lockAndList(Bytes))
    Home->Copy.letGo(Bytes, Spent);
}

bool Registry::hold(Range &Home, Span Bytes) {
  std::lock_guard Lock(Mutex);
  if (Home.Claims.empty())
    Home.Copy.retain(Bytes);
  return Home.Claims.empty();
}

void Registry::endHold(Span Bytes, Costs &Spent) {
  for (const std::shared_ptr<Range> &Home : lockAndList(Bytes))
    Home->Copy.download(Bytes, Spent);
  std::lock_guard Lock(Mutex);
  for (const std::shared_ptr<Range> &Home : overlapping(Bytes)) {
    if (!isHeld(*Home))
      continue;
    Home->Copy.letGo(Bytes, Spent);
    if (Home->Users == 0)
      tidy(*Home);
  }
}

bool Registry::isVacant(Span Bytes) {
  std::lock_guard Lock(Mutex);
  auto At = firstEndingAfter(Bytes.Begin);
  return At == Ranges.end() || !overlap(At->second->Copy.extent(), Bytes);
}

bool Registry::isUnclaimed(Span Bytes) {
  std::lock_guard Lock(Mutex);
  for (auto At = firstEndingAfter(Bytes.Begin);
       At != Ranges.end() && overlap(At->second->Copy.extent(), Bytes); ++At)
    if (!At->second->Claims.empty())
      return false;
  return true;
}

void Registry::endClaims(Range &Home, std::span<const Claim> Ending,
                         bool WriteBack, Costs &Spent) {
  for (const Claim &Old : Ending) {
    if (WriteBack)
      Home.Copy.download(Old.Bytes, Spent);
    std::erase_if(Home.Claims, [&](const Claim &Each) {
      return same(Each.Bytes, Old.Bytes) && Each.Lasting == Old.Lasting;
    });
    auto Section = Sections.lower_bound(Old.Base);
    while (!same(Section->second, Old.Bytes))
      ++Section;
    Sections.erase(Section);
  }
  Home.Copy.setResident(residentBytes(Home));
  if (Home.Users == 0)
    tidy(Home);
}

/// The program may free what it has not claimed, so no pin may outlast that.
/// Unless something is resident, this cuts the range down to its claims.
void Registry::tidy(Range &Unused) {
  if (isHeld(Unused))
    return;
  if (!Unused.Claims.empty()) {
    bool HoldsData = Unused.How == Placement::Copy && Unused.Owner &&
                     !hasOnlySharedClaims(Unused);
    if (HoldsData || isWhollyClaimed(Unused))
      return;
  }
  // A pin that was declined has left a copy, which may be the newer one.
  Costs Uncounted;
  for (const Claim &Each : Unused.Claims)
    Unused.Copy.download(Each.Bytes, Uncounted);
  std::vector<Claim> Remaining = std::move(Unused.Claims);
  erase(Unused);
  for (const Claim &Each : Remaining) {
    Range &Home = merge(Each.Bytes, Uncounted);
    Home.Claims.push_back(Each);
    Home.Copy.setResident(residentBytes(Home));
  }
}

/// Merges idle ranges that are all kept on this device, without the host.
bool Registry::tryGrowOnDevice(Gpu &Where, Span Bytes) {
  RangeList Parts = overlapping(Bytes);
  for (const std::shared_ptr<Range> &Part : Parts) {
    // Beside the map and Parts, another thread may have listed it to change it.
    if (!isHeld(*Part) || Part->Owner != &Where || Part->Copy.isPinned() ||
        Part.use_count() > 2)
      return false;
    Bytes = hull(Bytes, Part->Copy.extent());
  }
  if (Parts.empty())
    return false;
  auto Whole = std::make_shared<Range>(Bytes);
  try {
    Whole->Copy.place(Where, Placement::Copy);
    for (const std::shared_ptr<Range> &Part : Parts)
      Whole->Copy.adopt(Part->Copy);
  } catch (const Error &Problem) {
    Where.recover(Problem);
    return false;
  }
  for (const std::shared_ptr<Range> &Part : Parts)
    erase(*Part);
  Whole->Owner = &Where;
  ++OwnedRanges;
  Ranges[Bytes.Begin] = std::move(Whole);
  return true;
}

bool Registry::tryMakeRoom(Gpu &Where, std::span<Use> Uses, Costs &Spent) {
  bool Merged = false;
  for (Use &Wanted : Uses) {
    if (isEmpty(Wanted.Bytes))
      continue;
    Wanted.Home = rangeCovering(Wanted.Bytes);
    if (Wanted.Home && canServe(*Wanted.Home, Where, Wanted))
      continue;
    if (isBusy(Wanted.Bytes))
      return false;
    if (!tryGrowOnDevice(Where, Wanted.Bytes))
      merge(Wanted.Bytes, Spent);
    Merged = true;
  }
  // A merge may have replaced the home of an earlier use.
  if (Merged)
    for (Use &Wanted : Uses)
      if (!isEmpty(Wanted.Bytes))
        Wanted.Home = rangeCovering(Wanted.Bytes);
  return true;
}

void Registry::acquire(Gpu &Where, std::span<Use> Uses, Costs &Spent) {
  std::unique_lock Lock(Mutex);
  HandedBack.wait(Lock, [&] { return tryMakeRoom(Where, Uses, Spent); });
  for (Use &Wanted : Uses) {
    Range *Home = Wanted.Home;
    if (!Home)
      continue;
    ++Home->Users;
    if (!Home->Owner) {
      Home->Owner = &Where;
      Home->How = choosePlacement(*Home, Uses);
      ++OwnedRanges;
    }
  }
}

void Registry::handBack(std::span<const Use> Uses) {
  std::lock_guard Lock(Mutex);
  for (const Use &Done : Uses)
    if (Done.Home && --Done.Home->Users == 0)
      tidy(*Done.Home);
  HandedBack.notify_all();
}

void Registry::afterForkInChild() {
  std::construct_at(&HandedBack);
  for (const auto &[Begin, Home] : Ranges) {
    Home->Copy.afterFork();
    Home->Users = 0;
  }
  // What nobody claims was in use by a thread that the child lacks, and that
  // may have been changing it. So it is forgotten, but not destroyed.
  for (const std::shared_ptr<Range> &Home : overlapping(AllMemory))
    if (Home->Claims.empty()) {
      Orphans.push_back(Home);
      erase(*Home);
    }
  afterForkInParent();
}

} // namespace gfx
