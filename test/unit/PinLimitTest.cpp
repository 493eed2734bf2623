// Tests the warning about memory that cannot be swapped.
#include "runtime/device/Gpu.h"
#include "runtime/threads/Workers.h"
#include "test/unit/FakeDevice.h"

#include <unistd.h>

using namespace gfx;
using namespace gfx::test;

TEST(PinLimit, WarnsOnceWhenLivePinsPassHalfOfRam) {
  FakeState State;
  State.Info.IsGpu = true;
  State.Info.Integrated = true;
  Workers Threads(Options{});
  Gpu Where(std::make_unique<FakeDevice>(State), 0, Threads);
  uint64_t Third = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 3;
  auto PinAndListen = [&](uint64_t Index) {
    testing::internal::CaptureStderr();
    Where.pin(pointerTo(Index * Third), Third, false);
    return testing::internal::GetCapturedStderr();
  };

  EXPECT_EQ(PinAndListen(1), "");
  EXPECT_EQ(PinAndListen(2), "");
  Gpu::Memory Held = Where.pin(pointerTo(Third), Third, false);
  EXPECT_NE(PinAndListen(2).find("cannot be swapped"), std::string::npos);
  EXPECT_EQ(PinAndListen(2), "");
}
