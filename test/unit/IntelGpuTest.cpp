// What the runtime makes of an Intel GPU's numbers, and of its entry in sysfs.
#include "runtime/device/IntelGpu.h"

#include <fstream>
#include <gtest/gtest.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace gfx {
namespace {

std::string nameOf(uint32_t DeviceId, uint32_t IpVersion = 0) {
  DeviceInfo Info;
  describeIntelGpu(Info, DeviceId, IpVersion);
  return Info.Architecture;
}

TEST(IntelGpu, IsNamedByItsIdOrElseByItsRelease) {
  EXPECT_EQ(nameOf(0xe220), "bmg-g31");
  EXPECT_EQ(nameOf(0xb080), "ptl-h");
  EXPECT_EQ(nameOf(0xb090), "ptl-u");
  EXPECT_EQ(nameOf(0xfd81), "wcl");
  EXPECT_EQ(nameOf(0xd742), "nvl-u");
  EXPECT_EQ(nameOf(0x0bd4), "pvc-vg");
  EXPECT_EQ(nameOf(0x7d67, 0x03118004), "arl-s");
  EXPECT_EQ(nameOf(0xfff0, 0x05010004), "lnl-m");
  EXPECT_EQ(nameOf(0xfff0, 0x08c2c000), "35.11");
  EXPECT_EQ(nameOf(0xfff0), "");
}

TEST(IntelGpu, OnlyLinuxsOwnI915LimitsWaits) {
  const fs::path Cards =
      testing::TempDir() + "gfx-cards-" + std::to_string(getpid());
  auto AddCard = [&](const char *Name, const char *Id, const char *Driver) {
    fs::create_directories(Cards / Name / "device");
    std::ofstream(Cards / Name / "device/vendor") << "0x8086\n";
    std::ofstream(Cards / Name / "device/device") << Id << '\n';
    fs::create_symlink(fs::path("../drivers") / Driver,
                       Cards / Name / "device/driver");
  };
  AddCard("card0", "0x7d55", "i915");
  AddCard("card1", "0xe20b", "xe");
  AddCard("card2", "0x0bd5", "i915");
  std::ofstream(Cards / "card2/prelim_uapi_version") << "2.0\n";
  auto LimitOf = [&](uint32_t Id) {
    DeviceInfo Info;
    describeIntelGpu(Info, Id, 0, Cards);
    return Info.WaitLimit;
  };
  EXPECT_EQ(LimitOf(0x7d55), 60U);
  EXPECT_EQ(LimitOf(0xe20b), 0U);
  EXPECT_EQ(LimitOf(0x0bd5), 0U);
  EXPECT_EQ(LimitOf(0x56a0), 0U);
  fs::remove_all(Cards);
}

} // namespace
} // namespace gfx
