// gfx-info: reads the command line, and picks a job.
#include "utils/info/Cache.h"
#include "utils/info/Devices.h"
#include "utils/info/Kernels.h"
#include "utils/info/SelfTest.h"
#include "utils/info/Text.h"

#include <getopt.h>

using namespace gfx;
using namespace gfx::info;

namespace {

constexpr const char *Usage =
    R"(usage: gfx-info
       gfx-info [--extract=FOLDER] FILE...
       gfx-info --self-test [--large]
       gfx-info --cache | --clear-cache

Lists the devices, or the kernels in each executable, shared library, object
file or archive.

  --extract=FOLDER  also write each kernel's SPIR-V into FOLDER
  --self-test       try every pinning route, and copying, on every device
  --large           include an array of over 4 GB, which takes that much memory
  --cache           print the folder, size and limit of the kernel cache
  --clear-cache     remove its entries
  --help            print this
  --version         print the version

A device's 'pinning' is the route by which programs will use their memory in
place, and each 'rejected' is a route that its driver offered but that failed.

The self-test runs a kernel on several kinds of memory, with these verdicts:

  ok, in place      the results are right, and nothing was copied
  ok, copied        the results are right, but the memory had to be copied
  skipped           the device has no room for the large array
  FAILED            a wrong result, a driver's error, a crash, or no answer
                    within 60 seconds

It also tries routes that programs would reject. If the one under 'pinning'
fails, run programs with GFX_ZERO_COPY=0.

The exit status is 1 if a file or the cache cannot be used or the self-test does
not pass, and 2 for a bad command line.
)";

enum Status { Success, Failure, Misuse };

Status misuse(const std::string &Why) {
  if (!Why.empty())
    std::cerr << "gfx-info: " << Why << '\n';
  std::cerr << "Try 'gfx-info --help'.\n";
  return Misuse;
}

Status listAllDevices() {
  for (const Backend &Driver : Backends)
    listDevices(Driver);
  listCpu();
  listChoice();
  return Success;
}

Status listFiles(std::span<char *> Paths, const char *Folder) {
  KernelLister Lister(Folder ? Folder : "");
  Status Result = Success;
  for (const char *Path : Paths) {
    try {
      Lister.list(Path);
    } catch (const Error &Problem) {
      std::cerr << "gfx-info: error: " << printable(Path) << ": "
                << printable(Problem.what()) << '\n';
      Result = Failure;
    }
  }
  return Result;
}

Status run(int Count, char **Words) {
  const option Options[] = {{"extract", required_argument, nullptr, 'x'},
                            {"self-test", no_argument, nullptr, 's'},
                            {"large", no_argument, nullptr, 'l'},
                            {"cache", no_argument, nullptr, 'c'},
                            {"clear-cache", no_argument, nullptr, 'C'},
                            {"help", no_argument, nullptr, 'h'},
                            {"version", no_argument, nullptr, 'v'},
                            {}};
  const char *Folder = nullptr;
  bool SelfTest = false;
  bool Large = false;
  void (*CacheJob)() = nullptr;
  for (int Got;
       (Got = getopt_long(Count, Words, "h", Options, nullptr)) >= 0;) {
    if (Got == '?')
      return misuse("");
    if (Got == 'h' || Got == 'v') {
      std::cout << (Got == 'h' ? Usage : "gfx-info " GFX_VERSION "\n");
      return Success;
    }
    SelfTest |= Got == 's';
    Large |= Got == 'l';
    if (Got == 'c' || Got == 'C')
      CacheJob = Got == 'c' ? listCache : clearCache;
    if (Got == 'x')
      Folder = optarg;
  }

  if (CacheJob) {
    if (Count != 2)
      return misuse("--cache and --clear-cache each stand alone");
    CacheJob();
    return Success;
  }

  std::span<char *> Paths(Words + optind, Words + Count);
  if (Folder && (!*Folder || Paths.empty()))
    return misuse("--extract needs a folder, and a file to read");
  if (Large && !SelfTest)
    return misuse("--large needs --self-test");
  if (SelfTest && !Paths.empty())
    return misuse("--self-test takes no file");
  if (SelfTest)
    return selfTest(Large) ? Success : Failure;
  return Paths.empty() ? listAllDevices() : listFiles(Paths, Folder);
}

} // namespace

int main(int Count, char **Words) {
  try {
    Status Result = run(Count, Words);
    if (!std::cout.flush())
      throw Error("cannot write to standard output");
    return Result;
  } catch (const std::exception &Problem) {
    std::cerr << "gfx-info: error: " << Problem.what() << '\n';
    return Failure;
  }
}
