// Specialisation, the helper process and the cache.
#include "runtime/launch/frame/Facts.h"
#include "runtime/support/Subprocess.h"
#include "test/unit/Fixture.h"

#include <csignal>
#include <fstream>

namespace fs = std::filesystem;

namespace gfx::test {
namespace {

class Kernels : public RuntimeTest {
protected:
  void launch(uint64_t Count = 8, uint64_t Cost = 1, size_t To = 100,
              size_t From = 0) {
    run({&A[To], &A[From], Count, Inferred, 1, nullptr, nullptr, Cost});
    ASSERT_EQ(A[To + Count - 1] - A[From + Count - 1], To == From ? 0 : 1);
  }
  size_t compilesInANewRun() {
    size_t Before = compiles().size();
    restart();
    launch();
    return compiles().size() - Before;
  }
  std::string lastFacts() const {
    std::string Line = compiles().back();
    return Line.substr(Line.find("--small"));
  }

  static constexpr uint64_t Heavy = LeastWorkForSizes;
  std::vector<int> A = sequence(200);
};

TEST_F(Kernels, FactsDescribeTheLaunch) {
  launch(8, 1, 101);
  EXPECT_EQ(lastFacts(), "--small --align=0:4 --disjoint=0 --near=0 "
                         "--align=1:16 --disjoint=1 --near=1");
  launch(8, Heavy, 0);
  EXPECT_EQ(lastFacts(), "--small --count=0:8 --align=0:16 --near=0 "
                         "--align=1:16 --near=1 --value=2:1");
}

TEST_F(Kernels, ALightLaunchCanBeForcedToCountAsHeavy) {
  Settings.ForceHeavy = true;
  launch(8, 1, 0);
  EXPECT_NE(lastFacts().find("--count=0:8"), std::string::npos);
  EXPECT_NE(compiles().back().find("--compute-units=1 "), std::string::npos);
}

TEST_F(Kernels, AChangingSizeStopsCausingCompiles) {
  for (uint64_t Count = 1; Count < 50; ++Count)
    launch(Count, Heavy);
  EXPECT_EQ(compiles().size(), Specializer::MostValues + 1);
  EXPECT_EQ(lastFacts().find("--count"), std::string::npos);
}

TEST_F(Kernels, ASizeThatKeepsComingBackEarnsItsOwnCode) {
  for (uint64_t Count = 1; Count < 10; ++Count)
    launch(Count, Heavy);
  launch(20, Heavy);
  EXPECT_EQ(lastFacts().find("--count"), std::string::npos);
  for (int Repeat = 0; Repeat < 10; ++Repeat)
    launch(20, uint64_t{1} << 31);
  EXPECT_NE(lastFacts().find("--count=0:20 "), std::string::npos);
}

TEST_F(Kernels, VariantsAreCapped) {
  for (size_t Shift = 0; Shift < 64; ++Shift)
    launch(1 + Shift / 16, Heavy, 100 + Shift % 4, Shift / 4 % 4);
  EXPECT_LE(compiles().size(), Specializer::MostVariants + 1);
}

TEST_F(Kernels, ASecondRunCompilesNothing) {
  EXPECT_EQ(compilesInANewRun(), 1U);
  EXPECT_EQ(compilesInANewRun(), 0U);
  EXPECT_EQ(Fake.Calls["load"], 1);
  Fake.Info.Identity = "a new driver";
  EXPECT_EQ(compilesInANewRun(), 0U);
  EXPECT_EQ(Fake.Calls["load"], 2);
  setCompiler("cat output # a new version");
  EXPECT_EQ(compilesInANewRun(), 1U);
  Code.Bitcode[0] = 'B';
  EXPECT_EQ(compilesInANewRun(), 1U);
}

TEST_F(Kernels, ABadCacheOnlyCostsTime) {
  launch();
  for (const auto &Entry : fs::directory_iterator(Settings.CacheDir))
    std::ofstream(Entry.path(), std::ios::app) << "damage";
  EXPECT_EQ(compilesInANewRun(), 1U);
  EXPECT_EQ(compilesInANewRun(), 0U);
  fs::permissions(Settings.CacheDir, fs::perms::all);
  EXPECT_EQ(compilesInANewRun(), 1U);
  Settings.CacheDir = Folder / "output/not a folder";
  EXPECT_EQ(compilesInANewRun(), 1U);
}

TEST_F(Kernels, AFailedCompileIsRememberedAndEmbeddedCodeRuns) {
  Settings.JitTimeout = 1;
  for (const char *Script :
       {"exit 1", "kill -KILL $$", "echo short", "exec sleep 100"}) {
    setCompiler(Script);
    size_t Before = compiles().size();
    restart();
    launch();
    launch();
    EXPECT_EQ(compiles().size(), Before + 1) << Script;
  }
}

TEST_F(Kernels, AKeptHelperServesUntilItFailsOrIsDismissed) {
  setCompiler("while [ $(head -c1 <&3 | wc -c) = 1 ]; do\n"
              "  grep -q bad /dev/stdin && echo no good >&2 && exit 1\n"
              "  cat output > /dev/stdout; printf . >&3\n"
              "done");
  auto Run = [&](const char *Word) {
    return runJob({Settings.JitProgram, Word}, {}, std::chrono::seconds(20));
  };
  KeptHelper Kept;
  const std::vector<std::byte> First = Run("good");
  EXPECT_EQ(Run("good"), First);
  EXPECT_EQ(compiles().size(), 1U);
  EXPECT_THROW(Run("bad"), Error);
  EXPECT_EQ(Run("good"), First);
  Kept.dismiss();
  EXPECT_EQ(Run("good"), First);
  EXPECT_EQ(compiles().size(), 3U);
}

using KernelsDeathTest = Kernels;

TEST_F(KernelsDeathTest, AFailedCompileGivesItsReason) {
  Fake.Info.Target = "sm_90";
  setCompiler("echo no such thing >&2; exit 1");
  EXPECT_EXIT(launch(), testing::ExitedWithCode(1),
              "gfx-jit failed: no such thing");
}

TEST_F(Kernels, CompilesWhileSigchldIsIgnored) {
  Fake.Info.Target = "sm_90";
  auto Before = std::signal(SIGCHLD, SIG_IGN);
  launch();
  std::signal(SIGCHLD, Before);
  EXPECT_EQ(Fake.Calls["launch"], 1);
}

TEST_F(Kernels, OnlyAHeavyCpuLoopIsCompiled) {
  Region.Flags = 0;
  for (int Step = 0; Step < 3; ++Step)
    launch(8, Settings.HostJitWork / 32);
  EXPECT_TRUE(compiles().empty());
  launch(8, Settings.HostJitWork / 32);
  ASSERT_EQ(compiles().size(), 1U);
  EXPECT_TRUE(compiles()[0].starts_with("--parent=" + std::to_string(getpid()) +
                                        " --target=host"));
}

} // namespace
} // namespace gfx::test
