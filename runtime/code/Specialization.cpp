// Sizes take many values, so they are assumed only while they repeat.
#include "runtime/code/Specialization.h"

#include <algorithm>

namespace gfx {
namespace {

using Kind = Fact::Kind;

bool implies(const Facts &True, const Fact &Assumed) {
  return std::ranges::any_of(True, [&](const Fact &Known) {
    return Known == Assumed ||
           (Known.What == Kind::Align && Assumed.What == Kind::Align &&
            Known.Index == Assumed.Index && Known.Number > Assumed.Number);
  });
}

} // namespace

std::string Fact::option() const {
  std::string Which = std::to_string(Index);
  std::string Pair = Which + ":" + std::to_string(Number);
  switch (What) {
  case Kind::Small:
    return "--small";
  case Kind::Count:
    return "--count=" + Pair;
  case Kind::Value:
  case Kind::Required:
    return "--value=" + Pair;
  case Kind::Align:
    return "--align=" + Pair;
  case Kind::Disjoint:
    return "--disjoint=" + Which;
  case Kind::Length:
    return "--length=" + Pair;
  case Kind::Piece:
    return "--piece";
  case Kind::Extent:
    return "--extent=" + Pair;
  case Kind::Near:
    return "--near=" + Which;
  }
  __builtin_unreachable();
}

size_t Specializer::choose(Facts True) {
  if (std::optional<size_t> Exact = find(True))
    return *Exact;
  if (Variants.size() >= MostVariants)
    return bestExisting(True);

  std::erase_if(True, [&](const Fact &Known) {
    return Known.isSize() && keepsChanging(Known);
  });
  if (std::optional<size_t> General = find(True))
    return *General;
  Variants.emplace_back(True.begin(), True.end());
  return Variants.size() - 1;
}

std::optional<size_t> Specializer::find(const Facts &Wanted) const {
  auto Found = std::ranges::find(Variants, Wanted);
  if (Found == Variants.end())
    return std::nullopt;
  return Found - Variants.begin();
}

/// Also records the value.
bool Specializer::keepsChanging(const Fact &Size) {
  size_t Values = std::ranges::count_if(SizesSeen, [&](const Fact &Seen) {
    return Seen.What == Size.What && Seen.Index == Size.Index;
  });
  if (Values <= MostValues && std::ranges::count(SizesSeen, Size) == 0) {
    SizesSeen.push_back(Size);
    ++Values;
  }
  return Values > MostValues;
}

/// The variant that assumes the most, and nothing false.
size_t Specializer::bestExisting(const Facts &True) {
  std::optional<size_t> Best;
  for (size_t I = 0; I < Variants.size(); ++I) {
    bool Right = std::ranges::all_of(
        Variants[I], [&](const Fact &F) { return implies(True, F); });
    Right &= std::ranges::all_of(True, [&](const Fact &F) {
      return !F.isRequired() || implies(Variants[I], F);
    });
    if (Right && (!Best || Variants[I].size() > Variants[*Best].size()))
      Best = I;
  }
  if (Best)
    return *Best;
  std::ranges::copy_if(True, std::back_inserter(Variants.emplace_back()),
                       &Fact::isRequired);
  return Variants.size() - 1;
}

} // namespace gfx
