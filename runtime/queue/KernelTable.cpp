// Chooses among kernels of one name: the nearest, then the best fit.
#include "runtime/queue/KernelTable.h"

#include "runtime/support/Library.h"

#include <algorithm>
#include <cstring>
#include <optional>

namespace gfx {
namespace {

enum class Distance { SameFile, SameLibrary, OtherLibrary, OtherFile };

struct Candidate {
  const GfxKernelFunction *Function;
  std::pair<Distance, unsigned> Rank; ///< Then its number of conversions.
};

Distance distanceTo(const GfxKernelFunction &Function, const char *Unit) {
  bool Together = libraryOf(&Function) == libraryOf(Unit);
  if (!Function.Unit)
    return Together ? Distance::SameLibrary : Distance::OtherLibrary;
  return Together && std::strcmp(Function.Unit, Unit) == 0
             ? Distance::SameFile
             : Distance::OtherFile;
}

/// Drops those that the arguments do not fit. Throws if none is left.
void keepViable(std::vector<Candidate> &List, std::span<const Actual> Actuals) {
  std::optional<Refusal> Closest;
  std::vector<Candidate> Viable;
  for (Candidate Each : List) {
    try {
      Each.Rank.second = countConversions(*Each.Function, Actuals);
      Viable.push_back(Each);
    } catch (const Refusal &Why) {
      if (!Closest || Closest->code() == GFX_WRONG_ARGUMENT_COUNT)
        Closest = Why;
    }
  }
  if (Viable.empty() && Closest)
    throw Refusal(*Closest);
  List = std::move(Viable);
}

template <typename Map, typename Key>
void eraseOne(Map &Table, Key Which, const GfxKernelFunction &Function) {
  for (auto [At, End] = Table.equal_range(Which); At != End; ++At)
    if (At->second == &Function) {
      Table.erase(At);
      return;
    }
}

uint64_t keyOf(void (*Address)()) {
  return reinterpret_cast<uint64_t>(Address);
}

} // namespace

void KernelTable::add(const GfxKernelFunction &Function) {
  std::lock_guard Lock(Mutex);
  ByAddress.emplace(keyOf(Function.Address), &Function);
  ByName.emplace(Function.Name, &Function);
  if (Function.FullName)
    ByName.emplace(Function.FullName, &Function);
}

void KernelTable::remove(const GfxKernelFunction &Function) {
  std::lock_guard Lock(Mutex);
  eraseOne(ByAddress, keyOf(Function.Address), Function);
  eraseOne(ByName, Function.Name, Function);
  if (Function.FullName)
    eraseOne(ByName, Function.FullName, Function);
}

const GfxKernelFunction &KernelTable::find(const char *Name, const char *Unit,
                                           std::span<const Actual> Actuals) {
  if (!Name)
    throw Refusal(GFX_KERNEL_NOT_FOUND, "the kernel's name is null");
  std::lock_guard Lock(Mutex);
  std::vector<Candidate> List;
  for (auto [At, End] = ByName.equal_range(Name); At != End; ++At)
    List.push_back({At->second, {distanceTo(*At->second, Unit), 0}});
  if (List.empty())
    throw Refusal(GFX_KERNEL_NOT_FOUND,
                  std::string("no target(gfx_kernel) function is named '") +
                      Name + "'");

  auto IsForeign = [](const Candidate &Each) {
    return Each.Rank.first == Distance::OtherFile;
  };
  if (!std::ranges::all_of(List, IsForeign))
    std::erase_if(List, IsForeign);
  keepViable(List, Actuals);

  Candidate Best = std::ranges::min(List, {}, &Candidate::Rank);
  for (const Candidate &Rival : List)
    if (Rival.Rank == Best.Rank &&
        Rival.Function->Address != Best.Function->Address)
      throw Refusal(GFX_KERNEL_AMBIGUOUS,
                    std::string("several kernels named '") + Name +
                        "' fit these arguments: use _GFX_offload");
  return *Best.Function;
}

const GfxKernelFunction &KernelTable::find(void (*Address)(),
                                           std::span<const Actual> Actuals) {
  std::lock_guard Lock(Mutex);
  std::vector<Candidate> List;
  // A linker may fold identical functions into one.
  for (auto [At, End] = ByAddress.equal_range(keyOf(Address)); At != End; ++At)
    List.push_back({At->second, {}});
  if (List.empty())
    throw Refusal(GFX_KERNEL_NOT_FOUND,
                  "the function is not marked target(gfx_kernel)");
  keepViable(List, Actuals);
  return *List.front().Function;
}

} // namespace gfx
