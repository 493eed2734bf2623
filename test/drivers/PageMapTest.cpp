// Tests page reference counts against a driver that forbids overlap.
#include "runtime/backends/level_zero/PageMap.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

using gfx::Span;
using gfx::level_zero::PageMap;

namespace {

constexpr uint64_t Page = gfx::PageSize;

std::set<uint64_t> pagesOf(const std::vector<Span> &Ranges) {
  std::set<uint64_t> Pages;
  for (Span Each : Ranges)
    for (uint64_t At = Each.Begin / Page; At * Page < Each.End; ++At)
      Pages.insert(At);
  return Pages;
}

struct PageMapTest : testing::Test {
  std::set<uint64_t> Mapped;
  uint64_t Refused = 0;
  PageMap Pages{[this](Span Run, bool) { return map(Run); },
                [this](Span Run) { unmap(Run); }};

  bool map(Span Run) {
    if (Run.Begin == Refused)
      return false;
    for (uint64_t Each : pagesOf({Run}))
      EXPECT_TRUE(Mapped.insert(Each).second);
    return true;
  }

  void unmap(Span Run) {
    for (uint64_t Each : pagesOf({Run}))
      EXPECT_EQ(Mapped.erase(Each), 1U);
  }
};

TEST_F(PageMapTest, MapsExactlyThePagesInUse) {
  std::mt19937 Random(1);
  std::vector<Span> Idle, Live;
  for (uint64_t At = Page; Idle.size() < 30; At = Idle.back().End)
    Idle.push_back({At, At + 512 * (1 + Random() % 20)});

  for (int Step = 0; Step < 1000; ++Step) {
    bool Acquire = Live.empty() || (!Idle.empty() && Random() % 2);
    std::vector<Span> &From = Acquire ? Idle : Live;
    auto Chosen = From.begin() + Random() % From.size();
    if (Acquire)
      ASSERT_TRUE(Pages.acquire(*Chosen, false));
    else
      Pages.release(*Chosen);
    (Acquire ? Live : Idle).push_back(*Chosen);
    From.erase(Chosen);
    ASSERT_EQ(Mapped, pagesOf(Live));
  }
}

TEST_F(PageMapTest, LeavesNothingBehindWhenRefused) {
  Refused = 4 * Page;
  EXPECT_FALSE(Pages.acquire({Page + 8, 4 * Page + 8}, false));
  EXPECT_TRUE(Mapped.empty());
}

TEST_F(PageMapTest, WritesBesideAReaderOnlyInAWritablePage) {
  alignas(Page) static char Writable[Page];
  auto At = reinterpret_cast<uint64_t>(Writable);
  EXPECT_TRUE(Pages.acquire({At, At + 8}, true));
  EXPECT_TRUE(Pages.acquire({At + 8, At + 16}, false));

  alignas(Page) static const char Constant[Page] = {1};
  At = reinterpret_cast<uint64_t>(Constant);
  EXPECT_TRUE(Pages.acquire({At, At + 8}, true));
  EXPECT_FALSE(Pages.acquire({At + 8, At + 16}, false));
}

TEST_F(PageMapTest, CutsCopiesAtRuns) {
  ASSERT_TRUE(Pages.acquire({2 * Page + 8, 5 * Page}, false));
  std::vector<uint64_t> Ends;
  for (Span Piece : Pages.split({Page + 1, 6 * Page}))
    Ends.push_back(Piece.End / Page);
  EXPECT_EQ(Ends, (std::vector<uint64_t>{2, 3, 5, 6}));
}

} // namespace
