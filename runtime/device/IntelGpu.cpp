// Names an Intel GPU, and finds Linux's driver for it in sysfs.
#include "runtime/device/IntelGpu.h"

#include "gfx/internal/intel_gpus.h"

#include <fstream>

namespace fs = std::filesystem;

namespace gfx {
namespace {

/// Linux's own i915 cancels a request after 20 s. The event of that request is
/// then never signalled, and Intel's library may not notice.
constexpr unsigned SecondsPastI915Limit = 60;

uint32_t readHex(const fs::path &File) {
  uint32_t Value = 0;
  std::ifstream(File) >> std::hex >> Value;
  return Value;
}

std::string findKernelDriver(uint32_t DeviceId, const fs::path &Cards) {
  std::error_code Ignored;
  for (const fs::path &Card : fs::directory_iterator(Cards, Ignored)) {
    if (!Card.filename().string().starts_with("card") ||
        readHex(Card / "device/vendor") != IntelVendorId ||
        readHex(Card / "device/device") != DeviceId)
      continue;
    std::string Name =
        fs::read_symlink(Card / "device/driver", Ignored).filename();
    return fs::exists(Card / "prelim_uapi_version", Ignored)
               ? Name + ", out of tree"
               : Name;
  }
  return "";
}

} // namespace

void describeIntelGpu(DeviceInfo &Info, uint32_t DeviceId, uint32_t IpVersion,
                      const fs::path &Cards) {
  Info.IntelId = DeviceId;
  Info.Architecture = intelArchitecture(DeviceId, IpVersion);
  Info.KernelDriver = findKernelDriver(DeviceId, Cards);
  Info.Watches = Watchdog::Queue;
  Info.WaitLimit = Info.KernelDriver == "i915" ? SecondsPastI915Limit : 0;
}

uint32_t countSubSlices(uint32_t ExecutionUnits, uint32_t InEachSubSlice) {
  return std::max(1U, ExecutionUnits / std::max(1U, InEachSubSlice));
}

} // namespace gfx
