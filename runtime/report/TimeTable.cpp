// Lays out the table of GFX_SHOW_TIME, and works out why data moved so much.
#include "runtime/report/TimeTable.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>

namespace gfx {
namespace {

/// A reason may hold a size, which may differ in every launch.
constexpr size_t MostReasons = 8;
/// Less than this is not worth the user's effort.
constexpr Duration LeastToMention = std::chrono::milliseconds(1);
constexpr size_t MostFindings = 5;
/// The host's faults are timed by nobody.
constexpr uint64_t FaultedBytesPerNanosecond = 4;

using Row = TimeTable::value_type;
using Cells = std::array<std::string, 10>;
constexpr size_t TextColumns = 2;

/// Three digits, in the first of Units that allows it. Each is 1,000 of the
/// one before.
std::string scaled(double Amount, std::span<const char *const> Units) {
  if (Amount == 0)
    return "-";
  size_t Unit = 0;
  for (; Amount >= 999.5 && Unit + 1 < Units.size(); ++Unit)
    Amount /= 1000;
  int Decimals = Unit == 0 || Amount >= 99.95 ? 0 : Amount >= 9.995 ? 1 : 2;
  char Text[48];
  std::snprintf(Text, sizeof Text, "%.*f %s", Decimals, Amount, Units[Unit]);
  return Text;
}

std::string showTime(Duration Time) {
  return scaled(std::chrono::duration<double, std::nano>(Time).count(),
                std::array{"ns", "us", "ms", "s"});
}

std::string showBytes(uint64_t Count) {
  return scaled(static_cast<double>(Count),
                std::array{"B", "kB", "MB", "GB", "TB", "PB"});
}

Duration totalTime(const Row *Of) {
  const Costs &Spent = Of->second.Spent;
  return Spent.Compile + Spent.Transfer + Spent.Kernel;
}

Cells cellsOf(const Row &Of) {
  const Costs &Spent = Of.second.Spent;
  return {Of.first.first,
          Of.first.second,
          std::to_string(Spent.Launches),
          showTime(totalTime(&Of)),
          showTime(Spent.Compile),
          showTime(Spent.Transfer),
          showTime(Spent.Kernel),
          showBytes(Spent.BytesUp),
          showBytes(Spent.BytesDown),
          Spent.Fallbacks ? std::to_string(Spent.Fallbacks) : "-"};
}

std::vector<std::string> align(const std::vector<Cells> &Grid) {
  std::vector<std::string> Lines(Grid.size());
  for (size_t Column = 0; Column < std::tuple_size_v<Cells>; ++Column) {
    size_t Width = 0;
    for (const Cells &Line : Grid)
      Width = std::max(Width, Line[Column].size());
    for (size_t I = 0; I < Grid.size(); ++I) {
      std::string Cell = Grid[I][Column];
      Cell.insert(Column < TextColumns ? Cell.size() : 0, Width - Cell.size(),
                  ' ');
      Lines[I].append(Column == 0 ? "" : "  ").append(Cell);
    }
  }
  return Lines;
}

struct Advice {
  std::string Cause;
  std::string Remedy;
};

Advice adviseOnTransfers(const Totals &Of) {
  auto IsUsual = [&](uint64_t Times) {
    return Times > 1 && 2 * Times > Of.Spent.Launches;
  };
  if (!Of.Latest.LooseArray.empty())
    return {"the span of '" + Of.Latest.LooseArray +
                "' is loose, so it is copied for every launch",
            "give '" + Of.Latest.LooseArray + "' a clause with a 'length'"};
  if (IsUsual(Of.Uploads))
    return {"its data goes up again for most launches",
            "move the code that -Rpass-missed=gfx-offload names out of the "
            "host loop, or keep the data there with 'free_if(0)' or 'omp "
            "target data'"};
  if (IsUsual(Of.Downloads))
    return {"its results come back after most launches",
            "offload the host code that reads them too, or read them less "
            "often"};
  return {"it does little work for each byte that it moves",
          "offload the loops that make and use this data too, or leave it to "
          "the CPU's cores"};
}

std::string showCount(uint64_t Times) {
  return Times == 1 ? "once" : std::to_string(Times) + " times";
}

struct Finding {
  Duration Cost;
  Advice Text;
};

void addFindings(const Row &Of, std::vector<Finding> &Found) {
  const std::string &Where = Of.first.first;
  const Costs &Spent = Of.second.Spent;
  const Causes &Why = Of.second.Latest;
  if (const Duration Time =
          Spent.Kernel != Duration() ? Spent.Kernel : Spent.OnHost;
      Spent.OnHost != Duration()) {
    const bool Chosen = 2 * Spent.Fallbacks < Spent.Launches;
    Found.push_back(
        {Time,
         {Where + " stayed on the host for " +
              (Spent.Kernel == Duration() ? "an estimated " : "") +
              showTime(Time) + ": " + (Chosen ? Why.Choice : Why.Fallback),
          Chosen ? "give it more work for each launch, offload the code around "
                   "it, or insist with '#pragma offload target(gfx)'"
                 : "remove that obstacle; the compiler's warning, if there is "
                   "one, shows its place"}});
  }
  // Data comes back once in any case.
  if (Of.second.TakenBack > 1)
    Found.push_back(
        {Spent.Migration + std::chrono::nanoseconds(Spent.BytesTakenBack /
                                                    FaultedBytesPerNanosecond),
         {"'" + Why.TakenBack +
              "' went to and fro: the host had taken it back " +
              showCount(Of.second.TakenBack) + " before " + Where + ", " +
              showBytes(Spent.BytesTakenBack) + " in all",
          "make the host code that touches it a parallel loop, or run that "
          "less often"}});
  // A pragma that only moves data has no kernel.
  else if (Spent.Kernel != Duration() &&
           Spent.Transfer - Spent.Migration > Spent.Kernel &&
           Of.first.second != "cpu") {
    auto Percent = 100 * Spent.Transfer / (Spent.Transfer + Spent.Kernel);
    Advice Given = adviseOnTransfers(Of.second);
    Given.Cause = Where + " spends " + std::to_string(Percent) +
                  "% of its running time on transfers: " + Given.Cause;
    Found.push_back({Spent.Transfer, Given});
  }
}

} // namespace

Totals::Totals(const Costs &Spent, const Causes &Why)
    : Spent(Spent), Uploads(Spent.BytesUp != 0),
      Downloads(Spent.BytesDown != 0), TakenBack(Spent.BytesTakenBack != 0),
      Latest(Why) {
  if (!Why.Fallback.empty())
    Reasons[Why.Fallback] = 1;
}

Totals &Totals::operator+=(const Totals &Other) {
  Spent += Other.Spent;
  Uploads += Other.Uploads;
  Downloads += Other.Downloads;
  TakenBack += Other.TakenBack;
  for (auto Kind : {&Causes::Fallback, &Causes::LooseArray, &Causes::Choice,
                    &Causes::TakenBack})
    if (!(Other.Latest.*Kind).empty())
      Latest.*Kind = Other.Latest.*Kind;
  for (const auto &[Reason, Times] : Other.Reasons)
    if (Reasons.size() < MostReasons || Reasons.contains(Reason))
      Reasons[Reason] += Times;
  return *this;
}

std::vector<std::string> formatTimes(const TimeTable &Table) {
  std::vector<const Row *> Rows;
  for (const Row &Each : Table)
    Rows.push_back(&Each);
  std::ranges::sort(Rows, {}, [](const Row *Each) {
    return std::pair(-totalTime(Each), Each->first);
  });

  std::vector<Cells> Grid = {{"loop", "device", "launches", "total", "compile",
                              "transfer", "kernel", "up", "down", "fallbacks"}};
  for (const Row *Each : Rows)
    Grid.push_back(cellsOf(*Each));
  std::vector<std::string> Lines = align(Grid);
  std::vector<Finding> Found;
  for (const Row *Each : Rows) {
    // That is no fault of any loop, so it is said once.
    if (const std::string &Reason = Each->second.Latest.Fallback;
        Reason.starts_with(NoGpuFound)) {
      Lines.insert(Lines.end(), {"the loops fell back: " + Reason,
                                 "  gfx-info shows what each driver says"});
      return Lines;
    }
    for (const auto &[Reason, Times] : Each->second.Reasons)
      Lines.emplace_back(Each->first.first + " fell back ")
          .append(showCount(Times))
          .append(": " + Reason);
    addFindings(*Each, Found);
  }
  std::ranges::sort(Found, {}, [](const Finding &Each) {
    return std::pair(-Each.Cost, Each.Text.Cause);
  });
  Found.resize(std::min(Found.size(), MostFindings));
  for (const Finding &Each : Found)
    if (Each.Cost >= LeastToMention)
      Lines.insert(Lines.end(), {Each.Text.Cause, "  " + Each.Text.Remedy});
  return Lines;
}

} // namespace gfx
