// The versions of the formats that a runtime accepts.
#include "runtime/support/Version.h"
#include "test/unit/Fixture.h"

namespace gfx::test {
namespace {

std::string refusal(const Versions &Known, uint32_t Found) {
  try {
    Known.require(Found, "it");
    return "";
  } catch (const Error &Problem) {
    return Problem.what();
  }
}

TEST(Version, ALaterRuntimeAcceptsEveryEarlierVersion) {
  const Versions Later = {"ABI", 3};
  for (uint32_t Found : {1, 2, 3}) {
    EXPECT_TRUE(Later.accept(Found));
    EXPECT_EQ(refusal(Later, Found), "");
  }
  for (uint32_t Found : {0U, 4U, UINT32_MAX})
    EXPECT_FALSE(Later.accept(Found));
  EXPECT_TRUE(refusal(Later, 4).starts_with(
      "it has ABI version 4, and this runtime's latest is 3"));
  EXPECT_TRUE(refusal(Later, 0).starts_with(
      "it has ABI version 0, which does not exist"));
}

using VersionDeathTest = RuntimeTest;

TEST_F(VersionDeathTest, ALaunchIsRefusedByNumber) {
  std::vector<int> A = sequence(4);
  auto Launch = [&] { run({A.data(), A.data(), A.size()}); };
  for (uint32_t Found : {0, GFX_IMAGE_VERSION + 1}) {
    Code.Header.Version = Found;
    EXPECT_EXIT(Launch(), testing::ExitedWithCode(1),
                "image has format version " + std::to_string(Found));
  }
  for (uint32_t Found : {0, GFX_ABI_VERSION + 1}) {
    Region.Version = Found;
    EXPECT_EXIT(Launch(), testing::ExitedWithCode(1),
                "program has ABI version " + std::to_string(Found));
  }
}

} // namespace
} // namespace gfx::test
