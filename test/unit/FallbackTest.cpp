// When a loop falls back, when the program stops, and what each says.
#include "test/unit/Fixture.h"

#include <sys/wait.h>

namespace gfx::test {
namespace {

class FallbackDeathTest : public RuntimeTest {
protected:
  void increment(uint64_t Flags = Inferred,
                 const std::vector<GfxClause> &List = {}) {
    run({A.data(), A.data(), 10, Flags}, List);
  }
  std::vector<int> A = sequence(10);
};

#define EXPECT_STOP(Statement, Message)                                        \
  EXPECT_EXIT(Statement, testing::ExitedWithCode(1), Message)

TEST_F(FallbackDeathTest, AnUnknownExtentNamesTheClause) {
  EXPECT_STOP(increment(0), "loop.c:7: error: .*add 'inout.to : length");
}

TEST_F(FallbackDeathTest, OnePastTheEndMayBeAnotherArray) {
  transfer({clause(GFX_CLAUSE_IN, A.data(), 5, Keep)});
  EXPECT_STOP(run({&A[5], &A[5], 5, 0}), "extent of 'to' is unknown");
}

TEST_F(FallbackDeathTest, BadInputStopsTheProgram) {
  EXPECT_STOP(increment(0, {clause(GFX_CLAUSE_IN, A.data(), -1)}),
              "length of 'array' is negative");
  Code.Parts[0].Size = 1000;
  EXPECT_STOP(increment(), "image is damaged");
  Code.Header.Version = 99;
  EXPECT_STOP(increment(), "version 99");
}

TEST_F(FallbackDeathTest, WithoutAGpu) {
  Fake.Info.IsGpu = false;
  EXPECT_STOP(increment(), "GFX_CPU_BACKUP=0: no GPU was found");
  Settings.CpuBackup = true;
  EXPECT_STOP(increment(Inferred, {clause(GFX_CLAUSE_TARGET, nullptr, -1,
                                          GFX_CLAUSE_MANDATORY)}),
              "mandatory");
  increment();
  EXPECT_EQ(A, sequence(10, 1));
}

TEST_F(FallbackDeathTest, ChoosingTheCpuStartsNoDriver) {
  increment(Inferred, {clause(GFX_CLAUSE_IF, nullptr, 0)});
  Region.Flags = 0;
  increment();
  EXPECT_EQ(A, sequence(10, 2));
  EXPECT_EQ(Fake.Calls["discover"], 0);
}

TEST_F(FallbackDeathTest, AFailureBeforeResultsRunsTheLoopOnce) {
  Settings.CpuBackup = true;
  Settings.Jit = false;
  for (const char *Call :
       {"load", "allocate", "allocateHost", "upload", "launch", "wait"})
    for (ErrorKind Kind :
         {ErrorKind::Failed, ErrorKind::OutOfMemory, ErrorKind::DeviceLost}) {
      restart();
      Fake.Failing = {{Call, Kind}};
      std::ranges::copy(sequence(10), A.begin());
      EXPECT_EQ(run({A.data(), A.data(), 10}), 45) << Call;
      EXPECT_EQ(A, sequence(10, 1)) << Call;
    }
}

TEST_F(FallbackDeathTest, LosingTheOnlyCopyStopsTheProgram) {
  Settings.CpuBackup = true;
  increment(Inferred, {clause(GFX_CLAUSE_IN, A.data(), 10, Keep)});
  Fake.Failing = {{"launch", ErrorKind::DeviceLost}};
  EXPECT_STOP(increment(), "only copy");
}

TEST_F(FallbackDeathTest, AFailureInPinnedMemoryStopsTheProgram) {
  Settings.CpuBackup = Fake.Info.Integrated = true;
  Fake.Failing = {{"wait", ErrorKind::DeviceLost}};
  EXPECT_STOP(increment(), "failed while writing to pinned memory");
  Fake.Failing = {{"launch", ErrorKind::DeviceLost}};
  EXPECT_STOP(increment(), "failed while writing to pinned memory");
}

TEST_F(FallbackDeathTest, AConflictRunsSerially) {
  Settings.CpuBackup = true;
  run({A.data(), A.data(), 10, Inferred, 1, nullptr, &A[3]});
  std::vector<int> Ones(4, 1), To(4);
  run({To.data(), Ones.data(), 4, Inferred, 1, &Ones[3]});
  EXPECT_EQ(Ones[3], 8);
  EXPECT_EQ(Fake.Calls["launch"], 0);
}

TEST_F(FallbackDeathTest, AForkedChildUsesTheCpu) {
  Settings.CpuBackup = true;
  increment();
  runtime().beforeFork();
  pid_t Child = fork();
  if (Child == 0) {
    runtime().afterForkInChild();
    increment();
    _exit(A == sequence(10, 2) && Fake.Calls["launch"] == 1 ? 0 : 2);
  }
  runtime().afterForkInParent();
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
}

TEST_F(FallbackDeathTest, TheLogAndTheTableGiveTheReason) {
  Settings.CpuBackup = Settings.Log = Settings.ShowTime = true;
  testing::internal::CaptureStderr();
  increment();
  Region.Obstacle = "it recurses";
  increment();
  runtime().printTimes();
  std::string Text = testing::internal::GetCapturedStderr();
  for (const char *Part :
       {"gfx: loop.c:7: device=fake:0 code=jit up=40 down=40",
        "fallback to the host: it recurses", "device=cpu code=static",
        "gfx: loop.c:7 fell back once: it recurses"})
    EXPECT_NE(Text.find(Part), std::string::npos) << Part << " in " << Text;
}

} // namespace
} // namespace gfx::test
