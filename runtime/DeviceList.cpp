// Starts drivers, best first, until one has a suitable device.
#include "runtime/DeviceList.h"

#include "runtime/DriverUse.h"
#include "runtime/Report.h"
#include "runtime/StandardStreams.h"

namespace gfx {

constexpr const char *ForkReason = "no GPU driver works after fork";

Gpu *DeviceList::find(int64_t Number) {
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
  bool Automatic = Settings.Backend == "auto";
  for (const Backend &Candidate : Candidates) {
    if (!Gpus.empty() || (!Automatic && Candidate.Name != Settings.Backend))
      continue;
    Discovery Found = Candidate.Discover();
    for (const std::string &Problem : Found.Problems)
      Problems += "; " + Problem;
    for (unsigned I = 0; I < Found.Devices.size(); ++I)
      if (!Automatic || Found.Devices[I]->info().IsGpu)
        Gpus.push_back(
            std::make_unique<Gpu>(std::move(Found.Devices[I]), I, Threads));
  }
  if (!Gpus.empty())
    DriverUse::closeAtExit();
  if (Settings.Log)
    for (const std::unique_ptr<Gpu> &Found : Gpus)
      say("found " + Found->label() + ", " + Found->info().Name);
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
    return "no GPU was found" + Problems;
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
