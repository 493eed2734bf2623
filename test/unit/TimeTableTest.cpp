// The layout of GFX_SHOW_TIME's table, and the advice that fits each cause.
#include "runtime/report/TimeTable.h"

#include <gtest/gtest.h>

namespace gfx::test {
namespace {

using namespace std::chrono_literals;

const Costs Copying = {.Launches = 1,
                       .BytesUp = 1'500'000,
                       .BytesDown = 40,
                       .Transfer = 9ms,
                       .Kernel = 1ms};

/// The first line under the table, if any.
std::string noteOn(std::initializer_list<Costs> Launches,
                   const Causes &Why = {}) {
  TimeTable Table;
  for (const Costs &Spent : Launches)
    Table[{"a.c:1", "cuda:0"}] += Totals(Spent, Why);
  std::vector<std::string> Lines = formatTimes(Table);
  return Lines.size() > 2 ? Lines[2] : "";
}

TEST(TimeTable, HasUnitsAndPutsTheSlowestFirst) {
  TimeTable Table;
  Table[{"a.c:1", "cpu"}] = {{.Launches = 2, .Kernel = 999'700ns}, {}};
  Table[{"b.c:20", "cuda:0"}] = {Copying, {}};
  Table[{"b.c:20", "cuda:0"}].Spent.Kernel = 12s;
  EXPECT_EQ(formatTimes(Table),
            (std::vector<std::string>{
                "loop    device  launches    total  compile  transfer   kernel"
                "       up  down  fallbacks",
                "b.c:20  cuda:0         1   12.0 s        -   9.00 ms   12.0 s"
                "  1.50 MB  40 B          -",
                "a.c:1   cpu            2  1.00 ms        -         -  1.00 ms"
                "        -     -          -"}));
}

TEST(TimeTable, AdviceFitsTheCause) {
  const std::string Start =
      "a.c:1 spends 90% of its running time on transfers: ";
  Costs Returning = Copying;
  Returning.BytesUp = 0;
  EXPECT_EQ(noteOn({Copying}),
            Start + "it does little work for each byte that it moves");
  EXPECT_EQ(noteOn({Copying, Copying}),
            Start + "its data goes up again for most launches");
  EXPECT_EQ(noteOn({Copying, Returning}),
            Start + "its results come back after most launches");
  EXPECT_EQ(noteOn({Copying}, {"", "x"}),
            Start +
                "the span of 'x' is loose, so it is copied for every launch");
  EXPECT_EQ(noteOn({Copying, {.Launches = 1, .Kernel = 1s}}), "");
  EXPECT_EQ(noteOn({{.Launches = 1, .Transfer = 1s}}), "");
}

TEST(TimeTable, EndsWithWhatHasCostTheMost) {
  const Costs Sent = {.Launches = 1,
                      .BytesTakenBack = 8'000'000,
                      .Transfer = 9ms,
                      .Kernel = 1ms,
                      .Migration = 9ms};
  EXPECT_EQ(noteOn({Sent}), "");
  EXPECT_EQ(noteOn({Sent, Sent}, {.TakenBack = "q"}),
            "'q' went to and fro: the host had taken it back 2 times before "
            "a.c:1, 16.0 MB in all");
  TimeTable Table;
  for (int Line = 1; Line < 9; ++Line)
    Table[{"a.c:" + std::to_string(Line), "cpu"}] = {
        {.Launches = 1, .OnHost = Line * 1s}, {.Choice = "it is small"}};
  const std::vector<std::string> Lines = formatTimes(Table);
  ASSERT_EQ(Lines.size(), 1U + 8 + 5 * 2);
  EXPECT_EQ(Lines[9],
            "a.c:8 stayed on the host for an estimated 8.00 s: it is small");
}

TEST(TimeTable, SaysOnceThatThereIsNoGpu) {
  TimeTable Table;
  for (const char *Loop : {"a.c:1", "a.c:2"})
    Table[{Loop, "cpu"}] = {{.Launches = 1, .Fallbacks = 1, .OnHost = 1s},
                            {.Fallback = "no GPU was found; no driver"}};
  const std::vector<std::string> Lines = formatTimes(Table);
  ASSERT_EQ(Lines.size(), 1U + 2 + 2);
  EXPECT_EQ(Lines[3], "the loops fell back: no GPU was found; no driver");
  EXPECT_EQ(Lines[4], "  gfx-info shows what each driver says");
}

} // namespace
} // namespace gfx::test
