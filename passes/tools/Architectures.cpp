#include "passes/tools/Architectures.h"
#include "passes/support/Diagnostics.h"
#include "passes/tools/Tool.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace gfx {
namespace {

cl::list<std::string>
    Requested("mgpu-arch", cl::CommaSeparated, cl::value_desc("name,..."),
              cl::desc("GPUs for which gfx-offload embeds native code"));

/// Names that -mgpu-arch takes, and that some versions of ocloc do not.
constexpr std::pair<StringLiteral, StringLiteral> Aliases[] = {
    {"adlp", "adl-p"}, {"adls", "adl-s"}, {"adln", "adl-n"}};

/// NVIDIA's data-centre GPUs. The rest run double at 1/32 of float or less.
constexpr StringLiteral FastDoubleSms[] = {"sm_60", "sm_70", "sm_80", "sm_90",
                                           "sm_100"};

bool isSm(StringRef Name) {
  return Name.consume_front("sm_") && !Name.empty() && all_of(Name, isDigit);
}

SmallVector<std::string> cudaToolkits() {
  SmallVector<std::string> Folders;
  for (StringRef Variable : {"CUDA_HOME", "CUDA_PATH"})
    if (auto Folder = sys::Process::GetEnv(Variable);
        Folder && !Folder->empty())
      Folders.push_back(*Folder);
  Folders.append({"/usr/local/cuda", "/usr/lib/cuda",
                  "/usr/lib/nvidia-cuda-toolkit", "/opt/cuda"});
  return Folders;
}

Expected<std::string> findPtxas() {
  if (ErrorOr<std::string> OnPath = sys::findProgramByName("ptxas"))
    return *OnPath;
  for (const std::string &Toolkit : cudaToolkits())
    if (sys::fs::can_execute(Toolkit + "/bin/ptxas"))
      return Toolkit + "/bin/ptxas";
  return createStringError(
      "it needs ptxas, which is not on PATH, in CUDA_HOME or in "
      "/usr/local/cuda; install the CUDA toolkit, or leave the name out to "
      "compile at run time");
}

Expected<SmallVector<Architecture, 0>> resolveNvidia(StringRef Name) {
  Expected<std::string> Ptxas = findPtxas();
  if (!Ptxas)
    return Ptxas.takeError();
  Expected<std::string> Help = runFilter(*Ptxas, {"--help"});
  if (!Help)
    return Help.takeError();
  SmallVector<StringRef> Known;
  for (StringRef Quoted : split(*Help, '\''))
    if (isSm(Quoted) && !is_contained(Known, Quoted))
      Known.push_back(Quoted);
  if (!is_contained(Known, Name))
    return createStringError(*Ptxas + " does not support it; it supports " +
                             join(Known, ", "));
  Doubles Fp64 =
      is_contained(FastDoubleSms, Name) ? Doubles::Fast : Doubles::Slow;
  return SmallVector<Architecture, 0>{{Name.str(), false, Fp64, *Ptxas}};
}

std::string listIntelNames(function_ref<bool(StringRef)> Wanted) {
  SmallVector<StringRef> Names;
  for (const IntelArchitecture &Known : IntelArchitectures)
    if (Wanted(Known.Name))
      Names.push_back(Known.Name);
  return Names.empty() ? "none of Intel's GPUs" : join(Names, ", ");
}

/// "dg2" stands for each "dg2-...".
SmallVector<Architecture, 0> findIntelFamily(StringRef Name) {
  for (auto [Alias, Meaning] : Aliases)
    if (Name == Alias)
      Name = Meaning;
  SmallVector<Architecture, 0> Family;
  for (const IntelArchitecture &Known : IntelArchitectures)
    if (Name == Known.Name || Name == StringRef(Known.Name).split('-').first)
      Family.push_back({Known.Name, true, Known.Fp64, ""});
  return Family;
}

/// Any other name that ocloc has, by the IP versions that it prints for it.
SmallVector<Architecture, 0> askOcloc(StringRef Ocloc, StringRef Name) {
  SmallVector<Architecture, 0> Family;
  std::string Lines =
      expectedToOptional(runFilter(Ocloc, {"ids", Name})).value_or("");
  SmallVector<StringRef> Versions;
  SplitString(Lines, Versions);
  // The newest stepping of each release comes last.
  for (StringRef Version : reverse(Versions)) {
    if (Version.count('.') != 2 ||
        Version.find_first_not_of("0123456789.") != StringRef::npos)
      continue;
    StringRef Release = Version.rsplit('.').first;
    size_t Before = Family.size();
    for (const IntelArchitecture &Known : IntelArchitectures)
      if (Release == Known.Release)
        Family.push_back(
            {Known.Name, true, Known.Fp64, Ocloc.str(), Version.str()});
    if (Family.size() == Before)
      Family.push_back(
          {Release.str(), true, Doubles::Slow, Ocloc.str(), Version.str()});
  }
  return Family;
}

Expected<SmallVector<Architecture, 0>> resolveIntel(StringRef Name) {
  SmallVector<Architecture, 0> Family = findIntelFamily(Name);
  ErrorOr<std::string> Ocloc = sys::findProgramByName("ocloc");
  if (Family.empty() && Ocloc)
    if (auto Others = askOcloc(*Ocloc, Name); !Others.empty())
      return Others;
  if (Family.empty())
    return createStringError(
        "unknown architecture; use sm_NN for NVIDIA, such as sm_90, or for "
        "Intel one of " +
        listIntelNames([](StringRef) { return true; }) +
        ", a family such as dg2, or any other name that ocloc has");
  if (!Ocloc)
    return createStringError(
        "it needs ocloc, which is not on PATH; install it (Debian's "
        "intel-opencl-icd), or leave the name out to compile at run time");

  auto IsSupported = [&](StringRef Member) {
    return !errorToBool(runFilter(*Ocloc, {"ids", Member}).takeError());
  };
  erase_if(Family, [&](Architecture &A) { return !IsSupported(A.Name); });
  if (Family.empty())
    return createStringError(*Ocloc + " does not support it; it supports " +
                             listIntelNames(IsSupported));
  for (Architecture &Member : Family)
    Member.Tool = *Ocloc;
  return Family;
}

SmallVector<Architecture, 0> resolveAll(LLVMContext &Context) {
  SmallVector<Architecture, 0> All;
  for (const std::string &Name : Requested) {
    std::string Option = "-mgpu-arch=" + Name + ": ";
    if (Name == "ivybridge" || Name == "haswell") {
      report(Context, Severity::Warning, {},
             Option + "no current driver or compiler supports these graphics, "
                      "so loops run on such a machine's CPU; generic SPIR-V is "
                      "embedded for newer GPUs");
      continue;
    }
    auto Found = isSm(Name) ? resolveNvidia(Name) : resolveIntel(Name);
    if (!Found) {
      report(Context, Severity::Error, {},
             Option + toString(Found.takeError()));
      continue;
    }
    for (const Architecture &New : *Found)
      if (none_of(All, [&](Architecture &Old) { return Old.Name == New.Name; }))
        All.push_back(New);
  }
  return All;
}

} // namespace

ArrayRef<Architecture> namedArchitectures(LLVMContext &Context) {
  static const SmallVector<Architecture, 0> All = resolveAll(Context);
  return All;
}

std::string findLibdevice(StringRef Ptxas) {
  if (auto Chosen = sys::Process::GetEnv("GFX_LIBDEVICE");
      Chosen && !Chosen->empty())
    return *Chosen;
  SmallVector<std::string> Toolkits = cudaToolkits();
  if (SmallString<128> Real; !sys::fs::real_path(Ptxas, Real))
    Toolkits.insert(Toolkits.begin(),
                    sys::path::parent_path(sys::path::parent_path(Real)).str());
  for (const std::string &Toolkit : Toolkits)
    for (const char *Folder : {"/nvvm/libdevice", "/libdevice"})
      if (std::string File = Toolkit + Folder + "/libdevice.10.bc";
          sys::fs::exists(File))
        return File;
  return "";
}

} // namespace gfx
