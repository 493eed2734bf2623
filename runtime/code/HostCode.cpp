// Has gfx-jit compile an object, and libgfxorc load it. That library, and LLVM
// with it, enters the process only here.
#include "runtime/code/HostCode.h"

#include "runtime/code/Compiler.h"
#include "runtime/device/DriverUse.h"

#include <dlfcn.h>
#include <fstream>

namespace gfx {
namespace {

/// The first processor's value of a field in /proc/cpuinfo.
std::string cpuInfo(std::string_view Field) {
  std::ifstream Info("/proc/cpuinfo");
  for (std::string Line; std::getline(Info, Line) && !Line.empty();)
    if (size_t Colon = Line.find(": ");
        Colon != std::string::npos && Line.starts_with(Field))
      return Line.substr(Colon + 2);
  return "";
}

Target hostTarget() {
  std::string Features = cpuInfo("flags");
  if (Features.empty())
    throw Error("/proc/cpuinfo does not list the CPU's features");
  return {{"--target=host"},
          cpuInfo("vendor_id") + " " + cpuInfo("cpu family") + " " +
              cpuInfo("model\t") + " " + cpuName() + " " + Features};
}

GfxHostKernel *loadObject(const Options &Settings, Bytes Object) {
  using Loader = void *(const void *, size_t, const char *, char *, size_t);
  DriverUse InLlvm;
  if (const char *Reason = DriverUse::refusal())
    throw Error(Reason);
  void *Library = dlopen(Settings.OrcLibrary.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void *Load = Library ? dlsym(Library, "gfxOrcLoad") : nullptr;
  if (!Load)
    throw Error(dlerror());
  char Problem[512] = "";
  void *Entry = reinterpret_cast<Loader *>(Load)(
      Object.data(), Object.size(), GFX_KERNEL_NAME, Problem, sizeof Problem);
  DriverUse::closeAtExit();
  if (!Entry)
    throw Error(Problem);
  return reinterpret_cast<GfxHostKernel *>(Entry);
}

} // namespace

std::string cpuName() { return cpuInfo("model name"); }

const Variant &findHostCode(const Options &Settings, Loop &State,
                            const Image &Source, Facts True, uint64_t Work,
                            Costs &Spent) {
  return State.variantsOn(nullptr)
      .choose(std::move(True), Work)
      .fill([&](const Facts &Assumed, Variant &Result) {
        Result.AlwaysHeavy = Settings.ForceHeavy;
        Stopwatch Timer(Spent, &Costs::Compile);
        compile(Settings, Source, hostTarget(), Assumed, Result,
                [&](const PlannedCode &Generated) {
                  Result.OnCpu = loadObject(Settings, Generated.Code);
                });
      });
}

} // namespace gfx
