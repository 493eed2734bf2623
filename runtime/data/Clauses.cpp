// Turns in, out, inout, pin and nocopy into claims and copies.
//
// For memory that is not resident, the direction comes from the loop and not
// from the clause: what it may have written comes back even under 'in'.
//
// For resident memory, 'in' and 'inout' send the host's bytes again, except
// those that are newer on the device. 'nocopy', and 'in' with alloc_if(0),
// discard such bytes when they free the range, because the host may have freed
// its memory by then.
#include "runtime/data/Clauses.h"
#include <cstring>

namespace gfx {
namespace {

[[noreturn]] void rejectLength(const GfxClause &Clause, const char *Fault) {
  throw Error(std::string("the length of '") +
              (Clause.Name ? Clause.Name : "?") + "' is " + Fault + " (" +
              std::to_string(Clause.Count) + ")");
}

Span bytesOf(const GfxClause &Clause, Registry &Ranges) {
  uint64_t Base = addressOf(Clause.Base);
  if (Clause.Flags & GFX_CLAUSE_NO_LENGTH)
    return Base ? Ranges.extentAround(Base) : Span{};
  if (Clause.Count < 0)
    rejectLength(Clause, "negative");
  if (!Base)
    return {};
  __int128_t Begin = Base + __int128_t{Clause.First} * Clause.Size;
  __int128_t End = Begin + __int128_t{Clause.Count} * Clause.Size;
  if (Begin < 0 || End < Begin || End > INT64_MAX)
    rejectLength(Clause, "beyond the address space");
  return {static_cast<uint64_t>(Begin), static_cast<uint64_t>(End)};
}

std::vector<std::byte> copyOf(Span Bytes) {
  const auto *First = static_cast<const std::byte *>(pointerTo(Bytes.Begin));
  return {First, First + sizeOf(Bytes)};
}

} // namespace

Clauses::Clauses(std::span<const GfxClause> List, Registry &Ranges,
                 DeviceList &Devices, Scratch &Memory)
    : Ranges(Ranges) {
  auto Found = Memory.array<DataClause>(std::ranges::count_if(List, isData));
  Data = Found;
  auto Next = Found.begin();
  for (const GfxClause &Clause : List) {
    if (isData(Clause)) {
      *Next++ = {&Clause, bytesOf(Clause, Ranges)};
      IsMapped |= (Clause.Flags & GFX_CLAUSE_MAPPED) != 0;
    } else if (Clause.Kind == GFX_CLAUSE_TARGET) {
      int64_t Number = Clause.Count;
      if (Number < 0 && (Clause.Flags & GFX_CLAUSE_MAPPED)) {
        std::optional<int> Default = defaultOpenMPDevice();
        Number = !Default || Devices.isOpenMPDevice(*Default)
                     ? Default.value_or(0)
                     : -1;
        Enabled &= Number >= 0;
      }
      DeviceNumber = std::max(DeviceNumber, Number);
      TargetFlags |= Clause.Flags;
      FromOpenMP |= (Clause.Flags & GFX_CLAUSE_MAPPED) != 0;
      Mandatory |= (Clause.Flags & GFX_CLAUSE_MANDATORY) != 0;
      IsHostLoop |= (Clause.Flags & GFX_CLAUSE_HOST_LOOP) != 0;
      Optional |= (Clause.Flags & GFX_CLAUSE_OPTIONAL) != 0;
    } else if (Clause.Kind == GFX_CLAUSE_ORIGINAL) {
      RunsOriginal = static_cast<int *>(pointerTo(addressOf(Clause.Base)));
      OfTeam = Clause.Count == 1;
    } else if (Clause.Kind == GFX_CLAUSE_UNPROVED) {
      RunsInOrder = static_cast<int *>(pointerTo(addressOf(Clause.Base)));
    } else if (Clause.Kind == GFX_CLAUSE_SOURCE ||
               Clause.Kind == GFX_CLAUSE_DESTINATION) {
      std::prev(Next)->Other = &Clause;
    } else if (Clause.Kind == GFX_CLAUSE_STATUS) {
      Status =
          static_cast<_Offload_status *>(pointerTo(addressOf(Clause.Base)));
    } else if (Clause.Kind == GFX_CLAUSE_IF) {
      Enabled &= Clause.Count != 0;
    } else if (Clause.Kind == GFX_CLAUSE_GRAINSIZE) {
      Grainsize = std::max<int64_t>(Clause.Count, 0);
    }
  }
}

void Clauses::enter(Costs &Spent) const {
  if (IsMapped) {
    if (Enabled)
      Due = Ranges.Mapped.enter(Data, Spent);
    return;
  }
  if (FromOpenMP && Enabled)
    Ranges.Mapped.requirePresent(Data);
  for (const DataClause &Clause : Data) {
    if (Clause.claims())
      Ranges.claim({Clause.Bytes, Clause.base(), Clause.is(GFX_CLAUSE_PIN)},
                   Spent);
    if (Clause.copiesIn() && !Ranges.isUnclaimed(Clause.Bytes))
      Ranges.invalidate(Clause.Bytes);
  }
  sendInto();
}

Span Clauses::otherSide(const DataClause &Clause) const {
  const Span Bytes = bytesOf(*Clause.Other, Ranges);
  if (sizeOf(Bytes) != sizeOf(Clause.Bytes) ||
      ((Clause.Other->Flags & GFX_CLAUSE_NO_LENGTH) && isEmpty(Bytes)))
    throw Error(std::string("'into' needs one known length for '") +
                Clause.Other->Name + "' and '" + Clause.Source->Name + "'");
  return Bytes;
}

/// The device's copy of what is not resident is the host's memory, so that is
/// lent for the length of the pragma.
void Clauses::sendInto() const {
  for (const DataClause &Clause : Data) {
    if (!Clause.Other || isEmpty(otherSide(Clause)) ||
        Ranges.isClaimed(Clause.Bytes))
      continue;
    SpanSet Lent;
    Lent.add(Clause.Bytes);
    for (const DataClause &Returned : Data)
      if (Returned.copiesOut())
        Lent.remove(Returned.Bytes);
    for (Span Run : Lent)
      Saved.emplace_back(Run, copyOf(Run));
  }
  for (const DataClause &Clause : Data)
    if (Clause.Other && Clause.Other->Kind == GFX_CLAUSE_SOURCE &&
        !isEmpty(Clause.Bytes)) {
      std::memmove(pointerTo(Clause.Bytes.Begin),
                   pointerTo(otherSide(Clause).Begin), sizeOf(Clause.Bytes));
      Ranges.overwrite(Clause.Bytes);
    }
}

void Clauses::returnInto(Costs &Spent) const {
  for (const DataClause &Clause : Data)
    if (Clause.Other && Clause.Other->Kind == GFX_CLAUSE_DESTINATION) {
      Ranges.download(Clause.Bytes, Spent);
      Saved.emplace_back(otherSide(Clause), copyOf(Clause.Bytes));
    }
  for (const auto &[Bytes, Contents] : Saved)
    std::ranges::copy(Contents,
                      static_cast<std::byte *>(pointerTo(Bytes.Begin)));
}

void Clauses::placeNow(Span Bytes, bool Uploads, Gpu &Where, Costs &Spent,
                       bool MayRunAhead) const {
  Use Wanted = {Bytes, false, false, nullptr};
  Lease Held(Ranges, Where, {&Wanted, 1}, Spent);
  try {
    Stopwatch Timer(Spent, &Costs::Transfer);
    Costs Untimed = {.Timed = false};
    Mirror &Copy = Wanted.Home->Copy;
    Copy.place(Where, Wanted.Home->How);
    if (!Uploads)
      return;
    Copy.upload(Bytes, Untimed);
    if (!MayRunAhead || Spent.Timed || Copy.isPublished() ||
        sizeOf(Bytes) > Backlog::MostCopied)
      Where.finish();
    Spent += Untimed;
  } catch (const Error &Problem) {
    Where.recover(Problem);
  }
}

void Clauses::allocate(Gpu &Where, Costs &Spent) const {
  for (const DataClause &Clause : Data)
    if (IsMapped && Enabled && Clause.claims() && !Clause.copiesIn() &&
        !Clause.has(GFX_CLAUSE_SCALAR) && !isEmpty(Clause.Bytes))
      placeNow(Clause.Bytes, /*Uploads=*/false, Where, Spent, false);
}

void Clauses::upload(Gpu &Where, Costs &Spent, bool MayRunAhead) const {
  for (Span Bytes : Due)
    placeNow(Bytes, /*Uploads=*/true, Where, Spent, MayRunAhead);
  for (const DataClause &Clause : Data)
    if (!IsMapped && Clause.copiesIn() && !Clause.is(GFX_CLAUSE_PIN) &&
        !Clause.has(GFX_CLAUSE_FREE) && !isEmpty(Clause.Bytes) &&
        covers(Ranges.extentAround(Clause.Bytes.Begin), Clause.Bytes))
      placeNow(Clause.Bytes, /*Uploads=*/true, Where, Spent, MayRunAhead);
}

bool Clauses::reaches(uint64_t Address) const {
  return std::ranges::any_of(Data,
                             [&](const DataClause &Clause) {
                               return contains(Clause.Bytes, Address);
                             }) ||
         contains(Ranges.extentAround(Address), Address);
}

bool Clauses::isClaimedHere(Span Bytes) const {
  return std::ranges::any_of(Data, [&](const DataClause &Clause) {
    return Clause.claims() && overlap(Clause.Bytes, Bytes);
  });
}

void Clauses::leave(Costs &Spent) const {
  if (IsMapped) {
    if (Enabled)
      Ranges.Mapped.leave(Data, TargetFlags & GFX_CLAUSE_OPENACC, Spent);
    return;
  }
  returnInto(Spent);
  for (const DataClause &Clause : Data) {
    if (!Clause.copiesOut() || Ranges.isUnclaimed(Clause.Bytes))
      continue;
    // The host is free to change what it has been given back.
    Ranges.download(Clause.Bytes, Spent);
    Ranges.invalidate(Clause.Bytes);
  }
  for (const DataClause &Clause : Data) {
    if (!Clause.has(GFX_CLAUSE_FREE) || isClaimedHere(Clause.Bytes))
      continue;
    // A clause that both allocates and frees may be borrowing part of a larger
    // claim. One that only frees may name memory that the host has freed.
    bool Allocates = Clause.has(GFX_CLAUSE_ALLOC);
    bool HostIsLive = Clause.copiesOut() || (Allocates && Clause.copiesIn());
    Ranges.release(Clause.Bytes,
                   Allocates ? Registry::Reach::Covered
                             : Registry::Reach::Touched,
                   HostIsLive, Spent);
  }
}

} // namespace gfx
