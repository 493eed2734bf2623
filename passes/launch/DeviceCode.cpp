#include "passes/launch/DeviceCode.h"
#include "passes/tools/Architectures.h"
#include "passes/tools/Helper.h"
#include "passes/tools/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace gfx {
namespace {

constexpr StringLiteral LacksDouble =
    "it uses double, which that hardware lacks";

bool needsLength(const GfxParam &P) {
  return P.Kind == GFX_PARAM_REDUCTION && P.Count == 0;
}

/// Why no code can be made before the program runs. Empty if it can.
std::string whyUnfinished(const Image &Packed, const Region &R) {
  if (!R.Imports.empty())
    return "it uses '" + sourceName(*R.Imports.front()) +
           "' from another file, so it is finished at its first launch";
  if (any_of(Packed.Params,
             [](const GfxParam &P) { return P.Flags & GFX_PARAM_REQUIRED; }))
    return "its number of threads is no constant, so it is finished at its "
           "first launch";
  if (any_of(Packed.Params, needsLength))
    return "it has a section of run-time length, so it is finished at its "
           "first launch";
  return "";
}

/// Replaces the code that follows the plan in \p Planned with a tool's binary.
Expected<std::string> assemble(StringRef Planned, StringRef Tool,
                               ArrayRef<StringRef> Arguments) {
  Expected<std::string> Binary =
      runCompiler(Tool, Arguments, Planned.substr(sizeof(GfxPlan)));
  if (!Binary)
    return Binary.takeError();
  return Planned.take_front(sizeof(GfxPlan)).str() + *Binary;
}

class CodeAdder {
  Image &Packed;
  const Region &R;
  LLVMContext &Context;
  const std::string Bitcode = Packed.Parts.front().Bytes;
  const std::string Unfinished = whyUnfinished(Packed, R);
  std::string IntelSpirv;

  /// Unlike the embedded SPIR-V, this may use what all Intel GPUs have.
  Expected<std::string> compileForIntel(const Architecture &Gpu) {
    if (IntelSpirv.empty())
      if (Error Failure =
              generateCode(Bitcode, {"--target=spirv", "--sub-group-size=16"})
                  .moveInto(IntelSpirv))
        return Failure;
    return assemble(IntelSpirv, Gpu.Tool,
                    {"compile", "-spirv_input", "-file", ToolInput, "-device",
                     Gpu.ToolName, "-options", IntelBuildOptions, "-out_dir",
                     ToolFolder, "-output", ToolOutputName,
                     "-output_no_suffix"});
  }

  Expected<std::string> compileForNvidia(const Architecture &Gpu) const {
    Expected<std::string> Ptx =
        generateCode(Bitcode, {"--target=" + Gpu.Name,
                               "--libdevice=" + findLibdevice(Gpu.Tool)});
    if (!Ptx)
      return Ptx.takeError();
    return assemble(*Ptx, Gpu.Tool,
                    {"-arch", Gpu.Name, "-o", ToolOutput, ToolInput});
  }

  Expected<std::string> compileFor(const Architecture &Gpu) {
    if ((Packed.Needs & GFX_NEEDS_FP64) && Gpu.Fp64 == Doubles::Missing)
      return createStringError(Twine(LacksDouble));
    if (!Unfinished.empty())
      return createStringError(Twine(Unfinished));
    return Gpu.IsIntel ? compileForIntel(Gpu) : compileForNvidia(Gpu);
  }

public:
  CodeAdder(Image &Packed, const Region &R, LLVMContext &Context)
      : Packed(Packed), R(R), Context(Context) {}

  void addSpirv() {
    if (!Unfinished.empty())
      return;
    Expected<std::string> Code = generateCode(Bitcode, {"--target=spirv"});
    if (!Code)
      return report(Context, Severity::Warning, R.Where,
                    "this loop has no SPIR-V: " + toString(Code.takeError()));
    Packed.Parts.push_back({GFX_PART_SPIRV, *Code, ""});
  }

  void addBinaries(const Place &Double) {
    std::map<std::string, SmallVector<StringRef>> MissedFor;
    for (const Architecture &Gpu : namedArchitectures(Context)) {
      Expected<std::string> Binary = compileFor(Gpu);
      if (Binary) {
        Packed.Parts.push_back({GFX_PART_NATIVE, *Binary, Gpu.Name});
        continue;
      }
      std::string Reason = toString(Binary.takeError());
      Packed.Parts.push_back({GFX_PART_NO_NATIVE, Reason, Gpu.Name});
      MissedFor[Reason].push_back(Gpu.Name);
    }
    for (const auto &[Reason, Names] : MissedFor)
      warn(Context, R.Where, "this loop has no binary for " + join(Names, ", "),
           {Reason, Reason == LacksDouble ? Double : Place(),
            "double is used here; use 'float', and constants such as 0.5f"});
  }
};

} // namespace

void addDeviceCode(Image &Packed, const Region &R, const Place &Double,
                   LLVMContext &Context) {
  if (Double.Line)
    Packed.Parts.push_back(
        {GFX_PART_FP64_LOCATION,
         Double.File + ":" + utostr(Double.Line) + ":" + utostr(Double.Column),
         ""});
  CodeAdder Adder(Packed, R, Context);
  Adder.addSpirv();
  Adder.addBinaries(Double);
}

} // namespace gfx
