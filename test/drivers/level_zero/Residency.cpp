// Copies adjoining memmaps for a kernel, and finds the pages that it touches.
#include "test/drivers/level_zero/Residency.h"
#include "test/drivers/level_zero/Role.h"

#include <cstring>
#include <sys/mman.h>

namespace gfx::test_driver {
namespace {

const Region *findMemmap(const std::byte *Address) {
  const Region *Found = findRegion(Address);
  return Found && Found->From == Origin::Memmap ? Found : nullptr;
}

std::vector<const Region *> findAdjoining(const Region *Part) {
  while (const Region *Earlier = findMemmap(Part->Address - 1))
    Part = Earlier;
  std::vector<const Region *> All;
  for (; Part; Part = findMemmap(Part->end()))
    All.push_back(Part);
  return All;
}

bool isTouched(std::byte *Pages, size_t Size) {
  std::vector<unsigned char> Present(Size / PageSize);
  mincore(Pages, Size, Present.data());
  return std::ranges::any_of(Present, [](unsigned char P) { return P & 1; });
}

} // namespace

Residency::Copy
Residency::makeCopy(const std::vector<const Region *> &Parts) const {
  size_t Size = Parts.front()->offsetOf(Parts.back()->end());
  Copy New{Parts, Fenced(Size, PageSize), std::vector<std::byte>(Size)};
  madvise(New.Seen.data(), Size, MADV_NOHUGEPAGE);
  madvise(New.Seen.data(), Size, MADV_DONTNEED);
  for (const Region *Part : Parts) {
    if (!isResident(Part))
      continue;
    std::byte *Before = &New.Before[New.offsetOf(*Part)];
    std::memcpy(Before, Part->Bytes, Part->Size);
    std::memcpy(New.Seen.data() + New.offsetOf(*Part), Before, Part->Size);
  }
  return New;
}

std::byte *Residency::show(const Region &Memmap) {
  std::vector<const Region *> Parts = findAdjoining(&Memmap);
  if (std::ranges::all_of(Parts, [&](const Region *Part) {
        return isResident(Part) && Part->Bytes == Part->Address;
      }))
    return Memmap.Bytes;
  if (!Copies.contains(Parts.front()))
    Copies.emplace(Parts.front(), makeCopy(Parts));
  const Copy &Shown = Copies.at(Parts.front());
  return Shown.Seen.data() + Shown.offsetOf(Memmap);
}

void Residency::finish() const {
  for (const auto &[First, Shown] : Copies) {
    for (const Region *Part : Shown.Parts) {
      const size_t Offset = Shown.offsetOf(*Part);
      std::byte *Seen = Shown.Seen.data() + Offset;
      if (!isResident(Part)) {
        require(role().ResidencyIgnored || !isTouched(Seen, Part->Size),
                "a kernel touches a memmap that is not resident");
        continue;
      }
      for (size_t I = 0; I < Part->Size; ++I)
        if (Seen[I] != Shown.Before[Offset + I])
          Part->Bytes[I] = Seen[I];
    }
  }
}

} // namespace gfx::test_driver
