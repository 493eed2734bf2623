// Maps and unmaps runs of host pages as ranges come and go.
#include "runtime/backends/level_zero/PageMap.h"
#include "runtime/support/HostMemory.h"

#include <algorithm>
#include <array>

namespace gfx::level_zero {

static std::vector<Span> runsOf(Span Bytes) {
  std::array Cuts = {
      roundDown(Bytes.Begin, PageSize), roundUp(Bytes.Begin, PageSize),
      roundDown(Bytes.End, PageSize), roundUp(Bytes.End, PageSize)};
  std::ranges::sort(Cuts);
  std::vector<Span> Runs;
  for (size_t I = 1; I < Cuts.size(); ++I)
    if (Cuts[I - 1] < Cuts[I])
      Runs.push_back({Cuts[I - 1], Cuts[I]});
  return Runs;
}

PageMap::RunMap::const_iterator
PageMap::firstEndingAfter(uint64_t Address) const {
  auto Next = Runs.upper_bound(Address);
  if (Next != Runs.begin() && std::prev(Next)->second.End > Address)
    --Next;
  return Next;
}

bool PageMap::acquireRun(Span Pages, bool ReadOnly, bool Shareable) {
  auto Next = firstEndingAfter(Pages.Begin);
  if (Next != Runs.end() && Next->first < Pages.End) {
    bool Same = Next->first == Pages.Begin && Next->second.End == Pages.End;
    if (!Same || (Next->second.ReadOnly && !ReadOnly))
      return false;
    ++Runs.at(Pages.Begin).References;
    return true;
  }

  // The GPU may yet have to write a neighbour in the same page.
  if (ReadOnly && Shareable && isPageWritable(Pages.Begin))
    ReadOnly = false;
  if (!Map(Pages, ReadOnly))
    return false;
  Runs.emplace(Pages.Begin, Run{Pages.End, 1, ReadOnly});
  return true;
}

void PageMap::releaseRuns(std::span<const Span> All) {
  for (Span Pages : All) {
    if (--Runs.at(Pages.Begin).References == 0) {
      Unmap(Pages);
      Runs.erase(Pages.Begin);
    }
  }
}

bool PageMap::acquire(Span Bytes, bool ReadOnly) {
  std::vector<Span> All = runsOf(Bytes);
  for (size_t I = 0; I < All.size(); ++I) {
    bool Shareable = All[I].Begin < Bytes.Begin || All[I].End > Bytes.End;
    if (!acquireRun(All[I], ReadOnly, Shareable)) {
      releaseRuns(std::span(All).first(I));
      return false;
    }
  }
  return true;
}

void PageMap::release(Span Bytes) { releaseRuns(runsOf(Bytes)); }

std::vector<Span> PageMap::split(Span Bytes) const {
  std::vector<Span> Pieces;
  while (Bytes.Begin < Bytes.End) {
    uint64_t Cut = Bytes.End;
    if (auto Next = firstEndingAfter(Bytes.Begin); Next != Runs.end()) {
      bool Inside = Next->first <= Bytes.Begin;
      Cut = std::min(Cut, Inside ? Next->second.End : Next->first);
    }
    Pieces.push_back({Bytes.Begin, Cut});
    Bytes.Begin = Cut;
  }
  return Pieces;
}

} // namespace gfx::level_zero
