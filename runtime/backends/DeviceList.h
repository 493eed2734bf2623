// Finds the devices that GFX_DEVICE allows, when a loop first wants one.
#pragma once

#include "runtime/backends/Backends.h"
#include "runtime/device/Gpu.h"
#include "runtime/support/Options.h"

namespace gfx {

struct ChosenDevice {
  std::unique_ptr<Device> Driver;
  unsigned Number; ///< Among those of its back end.
};

/// The devices that the settings allow, in the order of target(gfx:N). Adds to
/// Problems, each after "; ".
std::vector<ChosenDevice> chooseDevices(const Options &Settings,
                                        std::span<const Backend> Candidates,
                                        std::string &Problems);

/// Whether a search might find a device. This starts no driver.
bool mayHaveDevice(std::string_view Backend);

/// As a default device, this names the host without counting the others.
constexpr int HostDevice = -1;

/// From the program's calls, or else from the variables of OpenMP or OpenACC.
std::optional<int> defaultOpenMPDevice();
void setDefaultOpenMPDevice(int Number);

class DeviceList {
public:
  DeviceList(const Options &Settings, std::span<const Backend> Candidates,
             Workers &Threads)
      : Settings(Settings), Candidates(Candidates), Threads(Threads) {}

  /// The device for target(gfx:Number), counting round from the default one,
  /// which a negative number also names. Null if there is none. The caller
  /// needs a DriverUse, made beforehand, in order to work on it.
  Gpu *find(int64_t Number);
  /// Null when kernels run on the CPU.
  Gpu *findDefault() { return Settings.Backend == "cpu" ? nullptr : find(-1); }
  int count() { return findDefault() ? static_cast<int>(Gpus.size()) : 0; }
  /// OpenMP gives the host the number after the last device's.
  bool isOpenMPDevice(int Number) { return Number >= 0 && Number != count(); }
  /// Starts the drivers before anyone has asked. Null unless they have just one
  /// device, for among several the program may yet choose.
  Gpu *anticipate() {
    return search(-1) && Gpus.size() == 1 ? Gpus[0].get() : nullptr;
  }
  /// Choices depend on this, so it leaves that out.
  bool hasStarted() const { return Asked; }
  /// Waits for the backlog of each device that is not lost.
  void settle(bool OnlyUnannounced);
  /// Whether all those backlogs are done. It does not wait.
  bool isSettled();
  /// Why find gave null.
  std::string whyNone() const;

  /// In a child process, where no driver that has started works.
  void afterFork();

private:
  enum class Phase { Idle, Starting, Ready, Forked };

  Gpu *search(int64_t Number);
  void discover();

  const Options &Settings;
  std::span<const Backend> Candidates;
  Workers &Threads;
  std::mutex Mutex;
  std::atomic<Phase> Now = Phase::Idle;
  std::atomic<bool> Asked = false;
  std::vector<std::unique_ptr<Gpu>> Gpus;
  std::string Problems;
};

} // namespace gfx
