// Answers the calls that Prepare makes, and sums up what it has said.
#include "runtime/launch/frame/Frame.h"

#include "gfx/advice.h"
#include "runtime/data/Reduction.h"
#include "runtime/support/HostMemory.h"

#include <cstring>

namespace gfx {
void Frame::checkSeed(Span Bytes, uint32_t Type, uint32_t Rule) {
  if (Rule == GFX_SEED_KEPT)
    return Kept.push_back(Bytes);
  Ranges.download(Bytes, Spent);
  if (!obeysSeedRule(Bytes, Type, Rule))
    Conflict = Rule == GFX_SEED_NUMBER
                   ? "its minimum or maximum starts as a NaN"
               : Rule == GFX_SEED_ZERO
                   ? "it uses a sum as a flag, and that does not start as 0"
                   : "its logical reduction starts as neither 0 nor 1";
}

bool Frame::hasLooseSpan() const {
  return std::ranges::count(Footprints, Footprint::Certainty::Bounded,
                            &Footprint::Known) != 0;
}

uint64_t Frame::peek(uint64_t Address, uint32_t Size, uint32_t Flags) {
  Address = Ranges.Addressed.toHost(Address);
  uint64_t Value = 0;
  Span Bytes = {Address, Address + std::min<uint64_t>(Size, sizeof Value)};
  Peeks.push_back({Bytes, (Flags & GFX_PEEK_GUARDED) != 0});
  Ranges.download(Bytes, Spent);
  if (Flags & GFX_PEEK_SPECULATIVE)
    return tryRead(&Value, Bytes) ? Value : 0;
  std::memcpy(&Value, pointerTo(Address), sizeOf(Bytes));
  return Value;
}

const char *Frame::nameOrNull(size_t Index) const {
  if (Linked && Index >= Region.Image->ParamCount)
    return Linked->globalName(Index);
  return Region.ParamNames ? Region.ParamNames[Index] : nullptr;
}

std::string Frame::paramName(size_t Index) const {
  const char *Name = nameOrNull(Index);
  return Name && *Name ? Name : "pointer " + std::to_string(Index);
}

std::string Frame::adviseClause(size_t Index) const {
  return "add '" +
         gfx::adviseClause(paramName(Index), params()[Index].Flags,
                           Pragma.TargetFlags) +
         "'";
}

uint64_t Frame::iterations() const {
  uint64_t Product = 1;
  for (uint64_t Count : counts())
    Product = saturatingProduct(Product, Count);
  return Product;
}

uint64_t Frame::work() const {
  return saturatingProduct(iterations(), std::max<uint64_t>(Cost, 1));
}

bool Frame::reducesOrLogs() const {
  return std::ranges::any_of(params(), [](const GfxParam &Param) {
    return Param.Kind == GFX_PARAM_REDUCTION || Param.Kind == GFX_PARAM_LOG;
  });
}

bool Frame::mayDiscard(const DataClause &Clause) const {
  auto Writes = [&](const Footprint &Reached) {
    return overlap(Reached.Written, Clause.Bytes);
  };
  auto Keeps = [&](const DataClause &Other) {
    return !Other.has(GFX_CLAUSE_DISCARD) && overlap(Other.Bytes, Clause.Bytes);
  };
  return Clause.has(GFX_CLAUSE_DISCARD) &&
         std::ranges::any_of(Footprints, Writes) &&
         std::ranges::none_of(Pragma.Data, Keeps) &&
         !Ranges.isClaimed(Clause.Bytes);
}

bool Frame::isBounded() const {
  return Code && !Code->needs(GFX_NEEDS_HOST_ADDRESSES) &&
         std::ranges::count(Footprints, Footprint::Certainty::Unknown,
                            &Footprint::Known) == 0;
}

} // namespace gfx
