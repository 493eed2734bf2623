// Loads a native binary, SPIR-V or PTX, and caches what the driver makes of it.
#include "runtime/code/GpuCode.h"

#include "runtime/code/Compiler.h"
#include "runtime/code/DiskCache.h"
#include "runtime/code/Dump.h"
#include "runtime/code/SpirvScan.h"

#include <pthread.h>

namespace gfx {
namespace {

Target targetOf(const Options &Settings, const Gpu &Where) {
  const DeviceInfo &Info = Where.info();
  // Plans for heavy launches need enough iterations to fill the device.
  const unsigned Units = Settings.ForceHeavy ? 1 : Info.ComputeUnits;
  Target For = {{"--target=" + Info.Target,
                 "--max-group-size=" + std::to_string(Info.MaxGroupSize),
                 "--local-memory=" + std::to_string(Info.LocalMemory),
                 "--compute-units=" + std::to_string(Units)},
                ""};
  for (uint32_t Size : Info.SubGroupSizes)
    For.Options.push_back("--sub-group-size=" + std::to_string(Size));
  if (!Info.takesSpirv() && !Settings.Libdevice.empty()) {
    For.Options.push_back("--libdevice=" + Settings.Libdevice.string());
    For.Identity = identifyFile(Settings.Libdevice);
  }
  // gfx-jit writes SPIR-V with this program, where there is one.
  if (Info.takesSpirv())
    For.Identity =
        identifyFile(Settings.JitProgram.parent_path() / "gfx-llvm-spirv");
  return For;
}

std::unique_ptr<Kernel> loadThroughCache(const Options &Settings, Gpu &Where,
                                         Bytes Code) {
  CodeFormat Format =
      Where.info().takesSpirv() ? CodeFormat::Spirv : CodeFormat::Ptx;
  if (!Settings.Jit)
    return Where.driver().load(Format, Code);

  DiskCache Cache(Settings);
  std::string Key = "native " GFX_VERSION "\n" + digest(Code) + "\n" +
                    Where.info().Backend + "\n" + Where.info().Identity;
  if (std::optional<std::vector<std::byte>> Native = Cache.find(Key)) {
    try {
      return Where.driver().load(CodeFormat::Native, *Native);
    } catch (const Error &Problem) {
      if (Problem.deviceLost())
        throw;
    }
  }
  std::unique_ptr<Kernel> Loaded = Where.driver().load(Format, Code);
  if (std::vector<std::byte> Native = Loaded->nativeBinary(); !Native.empty())
    Cache.store(Key, Native);
  return Loaded;
}

std::unique_ptr<Kernel> checked(const GfxPlan &Plan,
                                std::unique_ptr<Kernel> Loaded) {
  if (Plan.GroupSize == 0 || Plan.MaxGroups == 0 || Plan.Scale == 0)
    throw Error("its generated code has an empty grid");
  if (Plan.GroupSize > Loaded->maxGroupSize())
    throw Error("its code needs groups of " + std::to_string(Plan.GroupSize) +
                " threads, and the device allows " +
                std::to_string(Loaded->maxGroupSize()));
  return Loaded;
}

/// A driver for CPUs keeps the locals of a whole group on the stack of one of
/// its threads, and does not check that they fit.
void checkStack(const PlannedCode &Generated) {
  size_t Stack = 0;
  if (pthread_attr_t Default; pthread_getattr_default_np(&Default) == 0) {
    pthread_attr_getstacksize(&Default, &Stack);
    pthread_attr_destroy(&Default);
  }
  const uint64_t Room = Stack - Stack / 8;
  const uint64_t Each = countLocalBytes(Generated.Code);
  if (saturatingProduct(Each, Generated.Plan.GroupSize) > Room)
    throw Error("its local variables take " + std::to_string(Each) +
                " bytes in each of " +
                std::to_string(Generated.Plan.GroupSize) +
                " threads, and the driver's stack has room for " +
                std::to_string(Room) + " in all: raise 'ulimit -s'");
}

std::unique_ptr<Kernel> load(const Options &Settings, Gpu &Where,
                             const PlannedCode &Generated) {
  if (!Where.info().IsGpu && Where.info().takesSpirv())
    checkStack(Generated);
  return checked(Generated.Plan,
                 loadThroughCache(Settings, Where, Generated.Code));
}

/// Empty if the program was built for no architecture in particular.
std::string whyNoBinary(const Image &Source, const DeviceInfo &Info) {
  std::string Named = Source.architectures();
  if (Named.empty())
    return "";
  std::string Reason = Source.text(GFX_PART_NO_NATIVE, Info.Architecture);
  if (Reason.empty())
    Reason = "it was built with -mgpu-arch=" + Named;
  return "no binary for " +
         (Info.Architecture.empty() ? Info.Name : Info.Architecture) + ": " +
         Reason;
}

/// Only the name tells whether a binary fits: Intel's driver loads any.
void loadBinary(const Options &Settings, const Image &Source, Gpu &Where,
                Variant &Result) {
  const std::string &Architecture = Where.info().Architecture;
  Bytes Embedded = Source.part(GFX_PART_NATIVE, Architecture);
  if (Embedded.empty()) {
    Result.Failure = whyNoBinary(Source, Where.info());
    return;
  }
  try {
    PlannedCode Binary(Embedded);
    Dump(Settings, Source, targetOf(Settings, Where).Options, "aot")
        .addBinary(Binary.Code);
    Result.OnGpu = checked(
        Binary.Plan, Where.driver().load(CodeFormat::Native, Binary.Code));
    Result.Plan = Binary.Plan;
    Result.Origin = "aot";
  } catch (const Error &Problem) {
    if (Problem.deviceLost())
      throw;
    std::string Reason = Problem.what();
    Result.Failure = "the binary for " + Architecture +
                     " was refused: " + Reason.substr(0, Reason.find('\n'));
  }
}

std::string joinReasons(const std::string &First, const std::string &Second) {
  return First + (First.empty() || Second.empty() ? "" : "; ") + Second;
}

void loadVariant(const Options &Settings, const Image &Source, Gpu &Where,
                 const Facts &Assumed, Variant &Result) {
  try {
    if (Settings.Jit)
      return makeGpuCode(Settings, Source, Where, Assumed, Result,
                         /*MayCompile=*/true);
  } catch (const Error &Problem) {
    if (Problem.deviceLost())
      throw;
    Result.Failure = Problem.what();
  }

  Bytes Embedded = Source.part(GFX_PART_SPIRV);
  if (Embedded.empty() || !Where.info().takesSpirv())
    throw Error(Settings.Jit ? Result.Failure
                             : "GFX_JIT=0, and the program has no code for " +
                                   Where.info().Target);
  PlannedCode General(Embedded);
  Dump(Settings, Source, std::vector<std::string>{"--target=spirv"}, "embedded")
      .addCode(General.Code);
  Result.OnGpu = load(Settings, Where, General);
  Result.Plan = General.Plan;
  Result.Origin = "spirv";
}

/// Code that has been made already, or is being made.
std::optional<Variant> findMade(const Options &Settings, Forecast &Expected,
                                const Image &Source, Gpu &Where,
                                const Facts &Assumed) {
  if (std::shared_ptr<Commission> Ordered =
          Expected.find(Where, Source, Assumed);
      Ordered && Ordered->isStarted() && Ordered->await().OnGpu)
    return Ordered->await();
  try {
    Variant Cached;
    makeGpuCode(Settings, Source, Where, Assumed, Cached, /*MayCompile=*/false);
    return Cached;
  } catch (const Error &Problem) {
    if (Problem.deviceLost())
      throw;
    return std::nullopt;
  }
}

/// Null if the launch is to wait for its own code. It need not while other code
/// gives the same bits, and until that has taken as long as a compile would.
const Variant *findInterim(const Options &Settings, Forecast &Expected,
                           Variants::Slot &Chosen, Gpu &Where,
                           const CodeRequest &Wanted) {
  constexpr double CompileTime = 5e4;
  if (Chosen.Ready || !Expected.hasThreads() || Settings.ForceHeavy ||
      !Settings.DumpDir.empty() || !isSteady(Wanted.Source, Where))
    return nullptr;
  std::lock_guard Lock(Chosen.Loading);
  Chosen.InterimTime += Wanted.Time();
  if (Chosen.Ready || Chosen.InterimTime > CompileTime)
    return nullptr;
  if (Chosen.Coming)
    return Chosen.Coming->isReady() ? nullptr : &Chosen.Interim;

  Stopwatch Timer(Wanted.Spent, &Costs::Compile);
  const Facts Likely = likelyFacts(Wanted.Source);
  if (Likely == Chosen.Assumed || !suits(Likely, Chosen.Assumed))
    return nullptr;
  if (auto Own =
          findMade(Settings, Expected, Wanted.Source, Where, Chosen.Assumed)) {
    Chosen.Code = std::move(*Own);
    return nullptr;
  }
  auto General = findMade(Settings, Expected, Wanted.Source, Where, Likely);
  if (!General)
    return nullptr;
  Chosen.Interim = std::move(*General);
  Chosen.Coming = Expected.order(Where, Wanted.Source, Chosen.Assumed);
  Expected.remember(Where, Wanted.Source, Chosen.Assumed);
  return &Chosen.Interim;
}

} // namespace

/// PTX says that -0 is below +0, and OpenCL lets either be chosen.
bool isSteady(const Image &Source, const Gpu &Where) {
  return Source.hasResultFlags(GFX_RESULTS_STEADY) &&
         !(Source.hasResultFlags(GFX_RESULTS_EXTREMES) &&
           Where.info().takesSpirv());
}

void makeGpuCode(const Options &Settings, const Image &Source, Gpu &Where,
                 const Facts &Assumed, Variant &Result, bool MayCompile) {
  compile(
      Settings, Source, targetOf(Settings, Where), Assumed, Result,
      [&](const PlannedCode &Generated) {
        Result.OnGpu = load(Settings, Where, Generated);
      },
      MayCompile);
}

const Variant &findGpuCode(const Options &Settings, Forecast &Expected,
                           Loop &State, Gpu &Where, const CodeRequest &Wanted) {
  Variants &Loaded = State.variantsOn(&Where);
  const Variant &Binary =
      Loaded.Native.fill([&](const Facts &, Variant &Result) {
        Stopwatch Timer(Wanted.Spent, &Costs::Compile);
        loadBinary(Settings, *State.image(), Where, Result);
      });
  // A binary cannot take a piece.
  if (Binary.OnGpu &&
      !(Settings.Jit && (Settings.Specialize || Wanted.IsPiece)))
    return Binary;

  Variants::Slot &Chosen =
      Loaded.choose(Settings.Jit ? Wanted.Gather() : Facts(), Wanted.Work);
  if (const Variant *Interim =
          findInterim(Settings, Expected, Chosen, Where, Wanted))
    return *Interim;
  const Variant &Found =
      Chosen.fill([&](const Facts &Assumed, Variant &Result) {
        Stopwatch Timer(Wanted.Spent, &Costs::Compile);
        std::shared_ptr<Commission> Ordered = Chosen.Coming;
        if (!Ordered) {
          Expected.remember(Where, Wanted.Source, Assumed);
          Ordered = Expected.find(Where, Wanted.Source, Assumed);
        }
        if (Ordered && Ordered->await().OnGpu)
          Result = Ordered->await();
        if (!Result.OnGpu)
          loadVariant(Settings, Wanted.Source, Where, Assumed, Result);
        Result.Failure = joinReasons(Binary.Failure, Result.Failure);
      });
  if (Found.OnGpu)
    return Found;
  if (Binary.OnGpu)
    return Binary;
  throw Error(joinReasons(Found.Failure, Binary.Failure));
}

} // namespace gfx
