// Prints what discovery finds, and what the runtime would make of it.
#include "utils/info/Devices.h"

#include "runtime/backends/DeviceList.h"
#include "utils/info/Installation.h"
#include "utils/info/Isolation.h"
#include "utils/info/Text.h"

#include <thread>
#include <unistd.h>

namespace gfx::info {
namespace {

std::string kindOf(const DeviceInfo &Info) {
  if (!Info.IsGpu)
    return "CPU, used only with GFX_DEVICE=" + Info.Backend;
  return Info.Integrated ? "integrated GPU" : "discrete GPU";
}

const char *describeHostAtomics(const DeviceInfo &Info) {
  if (!Info.HostAtomics)
    return "no";
  return Info.AnyHostPointer && !Info.AnyHostAtomics ? "only on SVM" : "yes";
}

std::string describeWatchdog(const DeviceInfo &Info) {
  std::string Limit =
      "waits end after " + std::to_string(Info.WaitLimit) + " s";
  return listOf({"long launches run in pieces", Info.WaitLimit ? Limit : ""});
}

void printLimits(const DeviceInfo &Info) {
  printField("kind", kindOf(Info));
  if (!Info.Architecture.empty())
    printField("architecture", Info.Architecture);
  if (!Info.DriverVersion.empty())
    printField("driver", listOf({Info.DriverVersion, Info.KernelDriver}));
  printField("identity", Info.Identity);
  printField("features",
             listOf({Info.Fp64 ? "fp64" : "",
                     Info.Int64Atomics ? "64-bit atomics" : "",
                     Info.AnyHostPointer ? "any host pointer" : ""}));
  if (Info.HostBuffersKeepAddress || Info.AnyHostPointer)
    printField("host atomics", describeHostAtomics(Info));
  if (Info.Watches != Watchdog::Nothing)
    printField("watchdog", describeWatchdog(Info));
  printField("compute units", std::to_string(Info.ComputeUnits));
  printField("largest group", std::to_string(Info.MaxGroupSize));
  std::string Sizes;
  for (uint32_t Size : Info.SubGroupSizes)
    Sizes += (Sizes.empty() ? "" : ", ") + std::to_string(Size);
  if (!Sizes.empty())
    printField("sub-groups", Sizes);
  printField("local memory", inUnits(Info.LocalMemory));
  printField("parameters", inUnits(Info.MaxParameterBytes));
  printField("memory", inUnits(Info.Memory));
  printField("largest buffer", inUnits(Info.MaxAllocation));
}

/// A trial runs a kernel, so it may crash where discovery did not.
void printPinning(Device &Found) {
  PinChoice Choice = Found.choosePinRoute();
  printField("pinning", Choice.Route.empty() ? "none: copies" : Choice.Route);
  for (const std::string &Rejection : Choice.Rejections)
    printField("rejected", Rejection);
}

void printUnusable(const Backend &Driver, const std::string &Why) {
  std::cout << Driver.Name << ": " << printable(Why) << '\n';
}

/// Replies once for each device, before anything is run on it.
void printDiscovery(const Backend &Driver, const Reply &Send) {
  Discovery Found = Driver.Discover();
  for (const std::unique_ptr<Device> &Each : Found.Devices)
    Send(Each->info().Name);
  for (size_t I = 0; I < Found.Devices.size(); ++I) {
    Device &Each = *Found.Devices[I];
    std::cout << labelOf(Driver, I) << ": " << printable(Each.info().Name)
              << '\n';
    printLimits(Each.info());
    printPinning(Each);
  }
  for (const std::string &Problem : Found.Problems)
    printUnusable(Driver, "unusable: " + Problem);
  if (Found.Devices.empty() && Found.Problems.empty())
    printUnusable(Driver, "no device");
  for (const std::string &Note :
       examineInstallation(Driver.Name, !Found.Devices.empty()))
    printField("note", Note);
}

} // namespace

std::string labelOf(const Backend &Driver, size_t Number) {
  return std::string(Driver.Name) + ":" + std::to_string(Number);
}

Survey listDevices(const Backend &Driver) {
  Isolated Result = isolate(std::bind_front(printDiscovery, Driver));
  if (Result.Failure)
    printUnusable(Driver, "unusable: " + *Result.Failure);
  return {Result.Replies.size(), Result.Failure.has_value()};
}

void listChoice() {
  Isolated Result = isolate([](const Reply &Send) {
    std::string Problems;
    for (ChosenDevice &Each : chooseDevices(Options(), Backends, Problems))
      Send(Each.Driver.release()->info().Backend + ":" +
           std::to_string(Each.Number));
  });
  std::cout << "auto: "
            << printable(Result.Failure.value_or(
                   Result.Replies.empty() ? "cpu" : listOf(Result.Replies)))
            << '\n';
}

void listCpu() {
  std::cout << "cpu: " << std::thread::hardware_concurrency() << " threads\n";
  printField("memory",
             inUnits(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)));
}

} // namespace gfx::info
