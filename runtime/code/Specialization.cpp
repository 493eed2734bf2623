// Sizes take many values, so they are assumed only while they repeat.
#include "runtime/code/Specialization.h"

#include "runtime/support/Arithmetic.h"

#include <algorithm>

namespace gfx {
namespace {

using Kind = Fact::Kind;

constexpr size_t MostContenders = 16, MostEarned = 64, EarnedAtOnePrice = 8;
constexpr uint64_t FirstPrice = uint64_t{1} << 29;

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
  case Kind::Member:
    return "--member=" + Pair;
  case Kind::Limit:
    return "--limit=" + Pair;
  case Kind::Same:
    return "--same=" + Pair;
  case Kind::Finish:
    return "--finish=" + Which;
  case Kind::Extent:
    return "--extent=" + Pair;
  case Kind::Near:
    return "--near=" + Which;
  }
  __builtin_unreachable();
}

bool suits(const Facts &Assumed, const Facts &True) {
  return std::ranges::all_of(Assumed,
                             [&](const Fact &F) { return implies(True, F); }) &&
         std::ranges::all_of(True, [&](const Fact &F) {
           return !F.isRequired() || implies(Assumed, F);
         });
}

void appendWords(std::vector<uint64_t> &Key, const Facts &All) {
  Key.reserve(Key.size() + 2 * All.size());
  for (const Fact &Known : All)
    Key.insert(Key.end(),
               {uint64_t(Known.What) << 32 | Known.Index, Known.Number});
}

/// The price rises, so that the compiles stay few beside the work.
bool Specializer::hasEarnedVariant(const Facts &True, uint64_t Work) {
  const auto Found =
      std::ranges::find(Contenders, True, &std::pair<Facts, uint64_t>::first);
  if (Found == Contenders.end()) {
    if (Contenders.size() == MostContenders)
      Contenders.erase(Contenders.begin());
    Contenders.emplace_back(Facts(True.begin(), True.end()), 0);
    return false;
  }
  Found->second = saturatingSum(Found->second, Work);
  if (Earned == MostEarned ||
      Found->second < FirstPrice << (Earned / EarnedAtOnePrice))
    return false;
  Contenders.erase(Found);
  ++Earned;
  return true;
}

size_t Specializer::choose(Facts True, uint64_t Work) {
  if (std::optional<size_t> Exact = find(True))
    return *Exact;
  if (hasEarnedVariant(True, Work)) {
    Variants.emplace_back(True.begin(), True.end());
    return Variants.size() - 1;
  }
  if (Variants.size() >= MostVariants + Earned)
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
  for (size_t I = 0; I < Variants.size(); ++I)
    if (suits(Variants[I], True) &&
        (!Best || Variants[I].size() > Variants[*Best].size()))
      Best = I;
  if (Best)
    return *Best;
  std::ranges::copy_if(True, std::back_inserter(Variants.emplace_back()),
                       &Fact::isRequired);
  return Variants.size() - 1;
}

} // namespace gfx
