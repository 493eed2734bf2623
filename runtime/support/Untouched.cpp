// A page of a private mapping without a file is zero unless the page table says
// that it is in memory or in swap.
#include "runtime/support/Untouched.h"

#include "runtime/support/File.h"
#include "runtime/support/PointerScan.h"

#include <fcntl.h>
#include <unistd.h>

namespace gfx {

/// Less is copied sooner than the mappings are listed.
constexpr uint64_t LeastBytes = 1 << 20;
constexpr uint64_t PresentOrSwapped = uint64_t{3} << 62;

static SpanSet findAbsent(Span Pages) {
  const File Table(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
  // Some sandboxes have a table that says nothing. This page is in use.
  uint64_t Own = 0;
  if (pread(Table.descriptor(), &Own, sizeof Own,
            addressOf(&Own) / PageSize * sizeof Own) != sizeof Own ||
      !(Own & PresentOrSwapped))
    return {};

  SpanSet Found;
  std::vector<uint64_t> Entries;
  uint64_t Start = Pages.Begin;
  auto EndRun = [&](uint64_t End) {
    if (End - Start >= LeastBytes)
      Found.add({Start, End});
  };
  for (uint64_t At = Pages.Begin; At < Pages.End;) {
    Entries.resize(std::min<uint64_t>((Pages.End - At) / PageSize, 1024));
    const auto Size = static_cast<ssize_t>(Entries.size() * sizeof Own);
    if (pread(Table.descriptor(), Entries.data(), Size,
              At / PageSize * sizeof Own) != Size)
      return {};
    // An array that has been filled this far is not worth the rest.
    if (std::ranges::all_of(
            Entries, [](uint64_t Entry) { return Entry & PresentOrSwapped; })) {
      EndRun(At);
      return Found;
    }
    for (uint64_t Entry : Entries) {
      if (Entry & PresentOrSwapped) {
        EndRun(At);
        Start = At + PageSize;
      }
      At += PageSize;
    }
  }
  EndRun(Pages.End);
  return Found;
}

SpanSet findUntouched(Span Bytes) {
  SpanSet Found;
  if (sizeOf(Bytes) < LeastBytes + PageSize)
    return Found;
  ProcessMaps Maps;
  for (Span Run : findAbsent(
           {roundUp(Bytes.Begin, PageSize), roundDown(Bytes.End, PageSize)}))
    if (const ProcessMaps::Mapping *Home = Maps.find(Run.Begin);
        Home && Home->Anonymous)
      Found.add(intersect(Run, Home->Bytes));
  return Found;
}

} // namespace gfx
