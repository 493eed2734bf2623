// Serves calls one at a time, fails the chosen ones, and reports violations.
#include "test/drivers/level_zero/Call.h"
#include "test/drivers/level_zero/Role.h"

#include <cstdio>
#include <fstream>
#include <map>
#include <mutex>
#include <unistd.h>

namespace gfx::test_driver {
namespace {

constexpr int ViolationStatus = 86;

struct Calls {
  std::mutex Lock;
  std::map<std::string, uint64_t, std::less<>> Made;
  pid_t Process = getpid();
  bool Lost = false;
};

thread_local const char *Current = nullptr;

/// Queries and releases still work on a lost device.
bool needsDevice(std::string_view Name) {
  return Name.ends_with("Create") || Name.ends_with("CreateImmediate") ||
         Name.ends_with("Synchronize") || Name.ends_with("Status") ||
         Name.starts_with("zeMemAlloc") ||
         Name.starts_with("zeCommandListAppend") ||
         Name == "zexDriverImportExternalPointer";
}

bool releases(std::string_view Name) {
  return Name.ends_with("Destroy") || Name == "zeMemFree" ||
         Name == "zexDriverReleaseImportedPointer";
}

void injectFaults(Calls &State, const char *Name) {
  uint64_t Number = ++State.Made.find(Name)->second;
  for (const Fault &Each : role().Faults) {
    if (Each.Call == Name && Number >= Each.First && Number <= Each.Last) {
      State.Lost |= Each.Result == ZE_RESULT_ERROR_DEVICE_LOST;
      throw Refusal{Each.Result};
    }
  }
  if (State.Lost && needsDevice(Name))
    throw Refusal{ZE_RESULT_ERROR_DEVICE_LOST};
}

} // namespace

void violation(const std::string &What) {
  std::string Line = std::string("test driver: violation: ") +
                     (Current ? Current : "at exit") + ": " + What + "\n";
  std::fputs(Line.c_str(), stderr);
  if (const char *Path = std::getenv("TEST_ZE_VIOLATIONS"))
    std::ofstream(Path, std::ios::app) << Line;
  std::_Exit(ViolationStatus);
}

bool isLost() { return immortal<Calls>().Lost; }

void loseDevice() { immortal<Calls>().Lost = true; }

void declareCall(const char *Name) { immortal<Calls>().Made.try_emplace(Name); }

void checkFaultNames() {
  for (const Fault &Each : role().Faults)
    if (!immortal<Calls>().Made.contains(Each.Call))
      violation("TEST_ZE_FAIL names the unknown call '" + Each.Call + "'");
}

ze_result_t serve(const char *Name, const std::function<void()> &Body) {
  auto &State = immortal<Calls>();
  Current = Name;
  require(getpid() == State.Process, "a forked child calls the driver");
  std::lock_guard Guard(State.Lock);
  ze_result_t Result = ZE_RESULT_SUCCESS;
  try {
    // A release takes effect even if it is to report a failure.
    if (!releases(Name))
      injectFaults(State, Name);
    Body();
    if (releases(Name))
      injectFaults(State, Name);
  } catch (const Refusal &Refused) {
    Result = Refused.Result;
  }
  if (const char *Path = std::getenv("TEST_ZE_CALLS"))
    std::ofstream(Path, std::ios::app)
        << Name << (Result == ZE_RESULT_SUCCESS ? "\n" : " failed\n");
  Current = nullptr;
  return Result;
}

} // namespace gfx::test_driver
