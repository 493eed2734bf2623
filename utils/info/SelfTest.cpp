// Gives each route a process of its own, and a new one after each failure, so
// that one fault does not hide the results after it.
#include "utils/info/SelfTest.h"

#include "utils/info/Devices.h"
#include "utils/info/Isolation.h"
#include "utils/info/MemoryKinds.h"
#include "utils/info/Text.h"

#include <sys/utsname.h>
#include <unistd.h>

namespace gfx::info {
namespace {

constexpr std::string_view Copying = "copying";

/// Finds a device again in a child, where it lives until the process ends.
Device &openDevice(const Backend &Driver, size_t Number) {
  Discovery Found = Driver.Discover();
  if (Number >= Found.Devices.size())
    throw Error("the device has gone: " + listOf(Found.Problems));
  return *Found.Devices[Number].release();
}

void sendRoutes(const Device &Target, const Reply &Send) {
  std::vector<std::unique_ptr<Device>> Twins = Target.twinForEachRoute();
  for (const std::unique_ptr<Device> &Twin : Twins)
    Send(Twin->info().PinRoute);
  if (Twins.empty() && !Target.info().PinRoute.empty())
    Send(Target.info().PinRoute);
  Send(std::string(Copying));
}

void sendVerdicts(Device &Target, const std::string &Route,
                  std::span<const MemoryKind> Kinds, const Reply &Send) {
  std::vector<std::unique_ptr<Device>> Twins = Target.twinForEachRoute();
  Device *Chosen = &Target;
  for (const std::unique_ptr<Device> &Twin : Twins)
    if (Twin->info().PinRoute == Route)
      Chosen = Twin.get();

  PinCheck Check(*Chosen, /*TryPins=*/Route != Copying);
  for (const MemoryKind &Kind : Kinds) {
    try {
      Send("ok, " + Kind.Try(Check));
    } catch (const Error &Problem) {
      if (Problem.kind() != ErrorKind::OutOfMemory ||
          Kind.Try != memoryKinds(true).back().Try)
        throw;
      Send(std::string("skipped: ") + Problem.what());
    }
  }
}

class Report {
public:
  explicit Report(bool Large) : Kinds(memoryKinds(Large)) {}

  void testBackend(const Backend &Driver);
  bool conclude() const;

private:
  void testDevice(const Backend &Driver, size_t Number);
  void testRoute(const Backend &Driver, size_t Number,
                 const std::string &Route);
  void fail(const std::string &Name, const std::string &Why);

  std::span<const MemoryKind> Kinds;
  unsigned Passed = 0;
  unsigned Failed = 0;
};

void Report::fail(const std::string &Name, const std::string &Why) {
  printField(Name, "FAILED: " + Why);
  ++Failed;
}

void Report::testRoute(const Backend &Driver, size_t Number,
                       const std::string &Route) {
  std::cout << labelOf(Driver, Number) << " by " << Route << '\n';
  for (size_t Next = 0; Next < Kinds.size();) {
    Isolated Result = isolate([&](const Reply &Send) {
      sendVerdicts(openDevice(Driver, Number), Route, Kinds.subspan(Next),
                   Send);
    });
    for (const std::string &Verdict : Result.Replies) {
      printField(Kinds[Next++].Name, Verdict);
      Passed += Verdict.starts_with("ok");
    }
    if (Result.Failure)
      fail(Next < Kinds.size() ? Kinds[Next++].Name : "clean-up",
           *Result.Failure);
  }
}

void Report::testDevice(const Backend &Driver, size_t Number) {
  Isolated Routes = isolate(
      [&](const Reply &Send) { sendRoutes(openDevice(Driver, Number), Send); });
  if (Routes.Failure)
    fail(labelOf(Driver, Number), *Routes.Failure);
  for (const std::string &Route : Routes.Replies)
    testRoute(Driver, Number, Route);
}

void Report::testBackend(const Backend &Driver) {
  Survey Found = listDevices(Driver);
  Failed += Found.Crashed;
  for (size_t Number = 0; Number < Found.Devices; ++Number)
    testDevice(Driver, Number);
}

bool Report::conclude() const {
  if (Passed + Failed == 0)
    std::cout << "result: there is no device to test\n";
  else
    std::cout << "result: " << Passed << " passed, " << Failed << " failed\n";
  return Passed != 0 && Failed == 0;
}

/// Leaves out the names of the machine and of its user.
void printSystem() {
  utsname System{};
  uname(&System);
  std::cout << "gfx-info " GFX_VERSION " self-test on " << System.sysname << ' '
            << System.release << ' ' << System.machine << '\n';
  for (char **Entry = environ; *Entry; ++Entry)
    for (const char *Prefix :
         {"ZE_", "NEOReadDebugKeys=", "OCL_ICD_", "CUDA_VISIBLE_"})
      if (std::string_view(*Entry).starts_with(Prefix))
        printField("setting", *Entry);
  listCpu();
}

} // namespace

bool selfTest(bool Large) {
  printSystem();
  Report All(Large);
  for (const Backend &Driver : Backends)
    All.testBackend(Driver);
  listChoice();
  return All.conclude();
}

} // namespace gfx::info
