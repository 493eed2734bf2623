// A runtime with a fake device and a fake gfx-jit, and one hand-made loop:
//
//   cilk_for (i = 0; i < Count; i += Step) {
//     Sum += From[i];
//     To[i] = From[i] + 1;
//   }
#pragma once

#include "runtime/launch/Launcher.h"
#include "test/unit/FakeDevice.h"

namespace gfx::test {

constexpr uint64_t Inferred = GFX_ARG_BOUNDED | GFX_ARG_VALID;
constexpr uint32_t Borrow = GFX_CLAUSE_ALLOC | GFX_CLAUSE_FREE;
constexpr uint32_t Keep = GFX_CLAUSE_ALLOC;
constexpr uint32_t Free = GFX_CLAUSE_FREE;

/// The loop's captures.
struct Call {
  int *To;
  const int *From;
  uint64_t Count;
  uint64_t Flags = Inferred; ///< Of both pointers.
  uint64_t Step = 1;         ///< 0 skips every iteration.
  int *Sum = nullptr;
  const int *Peeked = nullptr;
  uint64_t Cost = 4;
  std::function<void(uint64_t)> *OnHost = nullptr; ///< For each iteration.
};

struct TestImage {
  GfxImage Header;
  GfxParam Params[4];
  GfxPart Parts[2];
  char Bitcode[8];
  GfxPlan Plan;
  char Spirv[8];
};

inline GfxClause clause(GfxClauseKind Kind, const int *Base, int64_t Count,
                        uint32_t Flags = Borrow, const char *Name = "array") {
  return {Kind, Flags, Name, Base, 0, Count, sizeof(int)};
}

std::vector<int> sequence(size_t Count, int First = 0);

class RuntimeTest : public testing::Test {
protected:
  RuntimeTest();
  ~RuntimeTest() override;

  /// Starts with Settings on first use.
  Runtime &runtime();
  /// As a new process would.
  void restart();

  /// Returns the sum, unless the call says where that goes.
  int run(Call Captures, const std::vector<GfxClause> &List = {});
  void transfer(const std::vector<GfxClause> &List);

  /// Makes gfx-jit a script that records its options, then runs this.
  void setCompiler(const std::string &Script);
  /// The options of each compile so far.
  std::vector<std::string> compiles() const;

  std::filesystem::path Folder;
  Options Settings;
  FakeState Fake;
  unsigned DeviceCount = 1;
  TestImage Code;
  GfxRegion Region;
  Hold *Offered = nullptr; ///< To each launch.

private:
  static Discovery discover();

  std::unique_ptr<Runtime> Started;
  void *LoopState = nullptr;
  void *TransferState = nullptr;
};

} // namespace gfx::test
