// Starts drivers, best first, until one has a suitable device.
#include "runtime/backends/DeviceList.h"

#include "runtime/device/DriverUse.h"
#include "runtime/report/Report.h"
#include "runtime/support/StandardStreams.h"

#include <unistd.h>

namespace gfx {
namespace {

constexpr const char *ForkReason = "no GPU driver works after fork";

constexpr int Unset = INT32_MIN;
std::atomic<int> OpenMPDefault = Unset;

std::vector<ChosenDevice> start(const Options &Settings, const Backend &Driver,
                                std::string &Problems) {
  Discovery Found = Driver.Discover();
  for (const std::string &Problem : Found.Problems)
    Problems += "; " + Problem;
  std::vector<ChosenDevice> Allowed;
  for (unsigned I = 0; I < Found.Devices.size(); ++I) {
    if (Settings.GpuTimeout)
      Found.Devices[I]->limitWaits(*Settings.GpuTimeout);
    if (Settings.Backend != "auto" || Found.Devices[I]->info().IsGpu)
      Allowed.push_back({std::move(Found.Devices[I]), I});
  }
  return Allowed;
}

bool pins(const ChosenDevice &Candidate) {
  return !Candidate.Driver->choosePinRoute().Route.empty();
}

/// Intel's two drivers offer the same integrated GPU, and in most releases only
/// one of them can pin.
void preferPinning(const Options &Settings, ChosenDevice &Chosen,
                   std::span<const Backend> Others) {
  const uint32_t Id = Chosen.Driver->info().IntelId;
  if (!Id || !Chosen.Driver->info().Integrated || Others.empty() ||
      pins(Chosen))
    return;
  std::string Ignored;
  for (const Backend &Other : Others)
    for (ChosenDevice &Twin : start(Settings, Other, Ignored))
      if (Twin.Driver->info().IntelId == Id && pins(Twin)) {
        Chosen = std::move(Twin);
        return;
      }
}

} // namespace

std::vector<ChosenDevice> chooseDevices(const Options &Settings,
                                        std::span<const Backend> Candidates,
                                        std::string &Problems) {
  const bool Automatic = Settings.Backend == "auto";
  for (size_t I = 0; I < Candidates.size(); ++I) {
    if (!Automatic && Candidates[I].Name != Settings.Backend)
      continue;
    std::vector<ChosenDevice> Found = start(Settings, Candidates[I], Problems);
    if (Automatic && Settings.ZeroCopy)
      for (ChosenDevice &Each : Found)
        preferPinning(Settings, Each, Candidates.subspan(I + 1));
    if (!Found.empty())
      return Found;
  }
  return {};
}

bool mayHaveDevice(std::string_view Backend) {
  // NVIDIA's driver makes its nodes when it is first opened, and the last of
  // these is WSL's. The loader's variable stands for a simulator or a test.
  static const bool HasGpu =
      std::getenv("ZE_ENABLE_ALT_DRIVERS") ||
      std::ranges::any_of(
          std::array{"/dev/nvidiactl", "/proc/driver/nvidia", "/dev/nvmap",
                     "/dev/dri", "/dev/dxg"},
          [](const char *Node) { return access(Node, F_OK) == 0; });
  return Backend == "auto" ? HasGpu : Backend != "cpu";
}

std::optional<int> defaultOpenMPDevice() {
  static const int FromEnvironment = [] {
    const std::string Type = openACCDeviceType();
    if (Type == "host" || Type == "multicore")
      return HostDevice;
    if (!Type.empty() && Type != "nvidia" && Type != "not_host" &&
        Type != "default")
      stop("", "ACC_DEVICE_TYPE='" + Type +
                   "' is not valid: use host, not_host, nvidia or default");
    for (const char *Name : {"OMP_DEFAULT_DEVICE", "ACC_DEVICE_NUM"}) {
      const char *Text = std::getenv(Name);
      if (!Text || !*Text)
        continue;
      std::optional<uint64_t> Number = parseNumber(Text);
      if (!Number || *Number > INT32_MAX)
        stop("", std::string(Name) + "='" + Text +
                     "' is not valid: use the number of a device");
      return static_cast<int>(Number.value_or(0));
    }
    return Unset;
  }();
  int Number = OpenMPDefault;
  if (Number == Unset)
    Number = FromEnvironment;
  return Number == Unset ? std::nullopt : std::optional(Number);
}

void setDefaultOpenMPDevice(int Number) { OpenMPDefault = Number; }

Gpu *DeviceList::find(int64_t Number) {
  if (!Asked)
    Asked = true;
  return search(Number);
}

Gpu *DeviceList::search(int64_t Number) {
  DriverUse Starting;
  if (DriverUse::refusal())
    return nullptr;
  if (Now == Phase::Idle || Now == Phase::Starting) {
    std::lock_guard Lock(Mutex);
    if (Now != Phase::Ready) {
      Now = Phase::Starting;
      discover();
      Now = Phase::Ready;
    }
  }
  if (Now == Phase::Forked || Settings.DeviceNumber >= Gpus.size())
    return nullptr;
  uint64_t Default = uint64_t{Settings.DeviceNumber} + Settings.LocalRank;
  uint64_t Step = Number < 0 ? 0 : Number;
  return Gpus[(Default + Step) % Gpus.size()].get();
}

void DeviceList::discover() {
  ReserveStandardStreams Reserved;
  for (ChosenDevice &Each : chooseDevices(Settings, Candidates, Problems))
    Gpus.push_back(std::make_unique<Gpu>(std::move(Each.Driver), Each.Number,
                                         Threads, Settings.LaunchWork));
  if (!Gpus.empty())
    DriverUse::closeAtExit();
  if (Settings.Log)
    for (const std::unique_ptr<Gpu> &Found : Gpus)
      say("found " + Found->label() + ", " + Found->info().Name);
}

bool DeviceList::isSettled() {
  return Now != Phase::Ready ||
         std::ranges::all_of(Gpus, [](const std::unique_ptr<Gpu> &Each) {
           return Each->isLost() || Each->trySettle();
         });
}

void DeviceList::settle(bool OnlyUnannounced) {
  if (Now == Phase::Ready)
    for (const std::unique_ptr<Gpu> &Each : Gpus)
      if (!Each->isLost() &&
          (!OnlyUnannounced || Each->Ahead.unannounced() > 0))
        Each->settle();
}

std::string DeviceList::whyNone() const {
  if (Now == Phase::Forked)
    return ForkReason;
  if (const char *Reason = DriverUse::refusal())
    return Reason;
  if (!Gpus.empty())
    return "GFX_DEVICE asks for device " +
           std::to_string(Settings.DeviceNumber) + ", but the last is " +
           std::to_string(Gpus.size() - 1);
  if (Settings.Backend == "auto")
    return NoGpuFound + Problems;
  return "no " + Settings.Backend + " device was found" + Problems;
}

void DeviceList::afterFork() {
  if (Now == Phase::Ready)
    for (const std::unique_ptr<Gpu> &Inherited : Gpus)
      Inherited->abandon(ForkReason);
  if (Now != Phase::Idle)
    Now = Phase::Forked;
}

} // namespace gfx
