// Tests page reference counts against a driver that forbids overlap.
#include "runtime/level_zero/PageMap.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

using gfx::level_zero::PageMap;

namespace {

using Range = PageMap::Range;
constexpr uintptr_t Page = PageMap::PageSize;

std::set<uintptr_t> pagesOf(const std::vector<Range> &Ranges) {
  std::set<uintptr_t> Pages;
  for (Range Each : Ranges)
    for (uintptr_t At = Each.Begin / Page; At * Page < Each.End; ++At)
      Pages.insert(At);
  return Pages;
}

struct PageMapTest : testing::Test {
  std::set<uintptr_t> Mapped;
  uintptr_t Refused = 0;
  PageMap Pages{[this](Range Run, bool) { return map(Run); },
                [this](Range Run) { unmap(Run); }};

  bool map(Range Run) {
    if (Run.Begin == Refused)
      return false;
    for (uintptr_t Each : pagesOf({Run}))
      EXPECT_TRUE(Mapped.insert(Each).second);
    return true;
  }

  void unmap(Range Run) {
    for (uintptr_t Each : pagesOf({Run}))
      EXPECT_EQ(Mapped.erase(Each), 1U);
  }
};

TEST_F(PageMapTest, MapsExactlyThePagesInUse) {
  std::mt19937 Random(1);
  std::vector<Range> Idle, Live;
  for (uintptr_t At = Page; Idle.size() < 30; At = Idle.back().End)
    Idle.push_back({At, At + 512 * (1 + Random() % 20)});

  for (int Step = 0; Step < 1000; ++Step) {
    bool Acquire = Live.empty() || (!Idle.empty() && Random() % 2);
    std::vector<Range> &From = Acquire ? Idle : Live;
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
  auto At = reinterpret_cast<uintptr_t>(Writable);
  EXPECT_TRUE(Pages.acquire({At, At + 8}, true));
  EXPECT_TRUE(Pages.acquire({At + 8, At + 16}, false));

  alignas(Page) static const char Constant[Page] = {1};
  At = reinterpret_cast<uintptr_t>(Constant);
  EXPECT_TRUE(Pages.acquire({At, At + 8}, true));
  EXPECT_FALSE(Pages.acquire({At + 8, At + 16}, false));
}

TEST_F(PageMapTest, CutsCopiesAtRuns) {
  ASSERT_TRUE(Pages.acquire({2 * Page + 8, 5 * Page}, false));
  std::vector<uintptr_t> Ends;
  for (Range Piece : Pages.split({Page + 1, 6 * Page}))
    Ends.push_back(Piece.End / Page);
  EXPECT_EQ(Ends, (std::vector<uintptr_t>{2, 3, 5, 6}));
}

} // namespace
