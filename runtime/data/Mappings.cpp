// Applies map clauses: data moves when a count leaves or reaches zero.
#include "runtime/data/Mappings.h"

#include "runtime/data/Clauses.h"

#include <set>

namespace gfx {

/// The first mapping that overlaps the bytes. A section of length zero names
/// the one that holds its address.
Mappings::Mapping *Mappings::find(Span Bytes) {
  Bytes.End = std::max(Bytes.End, Bytes.Begin + 1);
  auto Next = ByEnd.upper_bound(Bytes.Begin);
  if (Next == ByEnd.end() || !overlap(Next->second.Bytes, Bytes))
    return nullptr;
  return &Next->second;
}

bool Mappings::isPresent(uint64_t Address) {
  std::lock_guard Lock(Mutex);
  return find({Address, Address + 1}) || Scalars.contains(Address);
}

bool Mappings::holds(Span Bytes) {
  std::lock_guard Lock(Mutex);
  const Mapping *Found = find(Bytes);
  return Found ? covers(Found->Bytes, Bytes) : Scalars.contains(Bytes.Begin);
}

void Mappings::requirePresent(std::span<const DataClause> Data) {
  for (const DataClause &Clause : Data) {
    if (!Clause.has(GFX_CLAUSE_PRESENT) || Clause.has(GFX_CLAUSE_SCALAR) ||
        isEmpty(Clause.Bytes))
      continue;
    std::lock_guard Lock(Mutex);
    if (!find(Clause.Bytes))
      throw Error(std::string("'") + Clause.Source->Name +
                  "' is not present, though its clause says that it is");
  }
}

bool Mappings::associate(Span Bytes, Costs &Spent) {
  std::lock_guard Lock(Mutex);
  if (find(Bytes))
    return false;
  Ranges.claim({Bytes, Bytes.Begin, false}, Spent);
  ByEnd[Bytes.End] = {Bytes, 1, true};
  return true;
}

bool Mappings::disassociate(uint64_t Begin, Costs &Spent) {
  std::lock_guard Lock(Mutex);
  const Mapping *Found = find({Begin, Begin});
  if (!Found || !Found->IsAssociated || Found->Bytes.Begin != Begin)
    return false;
  const Span Bytes = Found->Bytes;
  Ranges.release(Bytes, Registry::Reach::Covered, false, Spent);
  ByEnd.erase(Bytes.End);
  return true;
}

std::vector<Span> Mappings::enter(std::span<const DataClause> Data,
                                  Costs &Spent) {
  requirePresent(Data);
  // The largest come first, so that a struct is mapped before its members.
  std::vector<DataClause> Sorted(Data.begin(), Data.end());
  std::ranges::sort(Sorted, std::greater(),
                    [](const DataClause &C) { return sizeOf(C.Bytes); });
  std::lock_guard Lock(Mutex);
  std::set<Mapping *> Counted;
  std::vector<Span> Due;
  for (const DataClause &Clause : Sorted) {
    if (Clause.has(GFX_CLAUSE_FREE))
      continue;
    Mapping *Found = find(Clause.Bytes);
    const bool Adds = Clause.has(GFX_CLAUSE_ALLOC);
    if (Adds && Found && !covers(Found->Bytes, Clause.Bytes))
      throw Error(std::string("cannot map '") + Clause.Source->Name +
                  "': only a part of it is present already");
    if (Adds && !Found && !isEmpty(Clause.Bytes) &&
        !Clause.has(GFX_CLAUSE_SCALAR)) {
      Ranges.claim({Clause.Bytes, Clause.base(), false}, Spent);
      Found = &(ByEnd[Clause.Bytes.End] = {Clause.Bytes, 0});
    }
    if (Adds && !Found && Clause.has(GFX_CLAUSE_SCALAR))
      ++Scalars[Clause.Bytes.Begin];
    if (!Found)
      continue;
    if (Adds && Counted.insert(Found).second) {
      ++Found->References;
      Found->Structured += Clause.has(GFX_CLAUSE_STRUCTURED);
    }
    if (Clause.copiesIn() && !isEmpty(Clause.Bytes) &&
        (Clause.has(GFX_CLAUSE_ALWAYS) || (Adds && Found->References == 1))) {
      Ranges.overwrite(Clause.Bytes);
      Due.push_back(intersect(Clause.Bytes, Found->Bytes));
    }
  }
  return Due;
}

void Mappings::leave(std::span<const DataClause> Data, bool Restores,
                     Costs &Spent) {
  std::lock_guard Lock(Mutex);
  std::set<Mapping *> Counted;
  for (const DataClause &Clause : Data) {
    Mapping *Found = Clause.has(GFX_CLAUSE_FREE) ? find(Clause.Bytes) : nullptr;
    if (auto Scalar = Scalars.find(Clause.Bytes.Begin);
        Scalar != Scalars.end() && Clause.has(GFX_CLAUSE_FREE) &&
        Clause.has(GFX_CLAUSE_SCALAR) &&
        (--Scalar->second == 0 || Clause.has(GFX_CLAUSE_DELETE)))
      Scalars.erase(Scalar);
    if (!Found || Found->IsAssociated)
      continue;
    if (Counted.insert(Found).second) {
      Found->Structured -=
          Clause.has(GFX_CLAUSE_STRUCTURED) && Found->Structured != 0;
      Found->References -= Found->References > Found->Structured;
    }
    if (Clause.has(GFX_CLAUSE_DELETE))
      Found->References = Found->Structured;
  }
  for (const DataClause &Clause : Data) {
    const Mapping *Found = find(Clause.Bytes);
    if (!Found || !Clause.copiesOut() || Clause.has(GFX_CLAUSE_ALLOC) ||
        (!Clause.has(GFX_CLAUSE_ALWAYS) && Found->References != 0))
      continue;
    if (Restores)
      Ranges.restore(Clause.Bytes, Spent);
    else
      Ranges.download(Clause.Bytes, Spent);
  }
  for (Mapping *Ended : Counted) {
    if (Ended->References != 0)
      continue;
    const Span Bytes = Ended->Bytes;
    Ranges.release(Bytes, Registry::Reach::Covered, false, Spent);
    ByEnd.erase(Bytes.End);
  }
}

} // namespace gfx
