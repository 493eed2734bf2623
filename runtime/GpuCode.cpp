// Loads SPIR-V or PTX, and caches what the driver makes of it.
#include "runtime/GpuCode.h"

#include "runtime/Compiler.h"
#include "runtime/DiskCache.h"

namespace gfx {
namespace {

bool takesSpirv(const Gpu &Where) { return Where.info().Target == "spirv"; }

Target targetOf(const Options &Settings, const Gpu &Where) {
  const DeviceInfo &Info = Where.info();
  Target For = {{"--target=" + Info.Target,
                 "--max-group-size=" + std::to_string(Info.MaxGroupSize),
                 "--local-memory=" + std::to_string(Info.LocalMemory),
                 "--compute-units=" + std::to_string(Info.ComputeUnits)},
                ""};
  if (!takesSpirv(Where) && !Settings.Libdevice.empty()) {
    For.Options.push_back("--libdevice=" + Settings.Libdevice.string());
    For.Identity = identifyFile(Settings.Libdevice);
  }
  return For;
}

std::unique_ptr<Kernel> loadThroughCache(const Options &Settings, Gpu &Where,
                                         Bytes Code) {
  CodeFormat Format = takesSpirv(Where) ? CodeFormat::Spirv : CodeFormat::Ptx;
  if (!Settings.Jit)
    return Where.device().load(Format, Code);

  DiskCache Cache(Settings.CacheDir);
  std::string Key = "native " GFX_VERSION "\n" + digest(Code) + "\n" +
                    Where.info().Backend + "\n" + Where.info().Identity;
  if (std::optional<std::vector<std::byte>> Native = Cache.find(Key)) {
    try {
      return Where.device().load(CodeFormat::Native, *Native);
    } catch (const Error &Problem) {
      if (Problem.deviceLost())
        throw;
    }
  }
  std::unique_ptr<Kernel> Loaded = Where.device().load(Format, Code);
  if (std::vector<std::byte> Native = Loaded->nativeBinary(); !Native.empty())
    Cache.store(Key, Native);
  return Loaded;
}

std::unique_ptr<Kernel> load(const Options &Settings, Gpu &Where,
                             const PlannedCode &Generated) {
  const GfxPlan &Plan = Generated.Plan;
  if (Plan.GroupSize == 0 || Plan.MaxGroups == 0 || Plan.Scale == 0)
    throw Error("its generated code has an empty grid");
  std::unique_ptr<Kernel> Loaded =
      loadThroughCache(Settings, Where, Generated.Code);
  if (Plan.GroupSize > Loaded->maxGroupSize())
    throw Error("its code needs groups of " + std::to_string(Plan.GroupSize) +
                " threads, and the device allows " +
                std::to_string(Loaded->maxGroupSize()));
  return Loaded;
}

void loadVariant(const Options &Settings, const Image &Source, Gpu &Where,
                 const Facts &Assumed, Variant &Result) {
  try {
    if (Settings.Jit)
      return compile(Settings, Source, targetOf(Settings, Where), Assumed,
                     Result, [&](const PlannedCode &Generated) {
                       Result.OnGpu = load(Settings, Where, Generated);
                     });
  } catch (const Error &Problem) {
    if (Problem.deviceLost())
      throw;
    Result.Failure = Problem.what();
  }

  Bytes Embedded = Source.part(GFX_PART_SPIRV);
  if (Embedded.empty() || !takesSpirv(Where))
    throw Error(Settings.Jit ? Result.Failure
                             : "GFX_JIT=0, and the program has no code for " +
                                   Where.info().Target);
  PlannedCode General(Embedded);
  Result.OnGpu = load(Settings, Where, General);
  Result.Plan = General.Plan;
  Result.Origin = "spirv";
}

} // namespace

const Variant &findGpuCode(const Options &Settings, Loop &State,
                           const Frame &Launch, Gpu &Where) {
  const Variant &Found = State.variantsOn(&Where).get(
      Settings.Jit ? gatherFacts(Launch) : Facts(),
      [&](const Facts &Assumed, Variant &Result) {
        Stopwatch Timer(Launch.Spent, &Costs::Compile);
        loadVariant(Settings, *Launch.Code, Where, Assumed, Result);
      });
  if (!Found.OnGpu)
    throw Error(Found.Failure);
  return Found;
}

} // namespace gfx
