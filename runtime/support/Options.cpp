// Reads and checks the environment, and finds the runtime's other files.
#include "runtime/support/Options.h"

#include "runtime/support/Error.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace gfx {
namespace {

/// An empty variable counts as unset.
std::string variable(const char *Name) {
  const char *Value = secure_getenv(Name);
  return Value ? Value : "";
}

[[noreturn]] void reject(const char *Name, const std::string &Good) {
  throw Error(std::string(Name) + "='" + variable(Name) +
              "' is not valid: use " + Good);
}

void readFlag(const char *Name, bool &Flag) {
  std::string Text = variable(Name);
  if (Text.empty())
    return;
  if (Text != "0" && Text != "1")
    reject(Name, "0 or 1");
  Flag = Text == "1";
}

template <typename T>
void readNumber(const char *Name, T &Number, uint64_t Least, uint64_t Most) {
  std::string Text = variable(Name);
  if (Text.empty())
    return;
  std::optional<uint64_t> Value = parseNumber(Text);
  if (!Value || *Value < Least || *Value > Most)
    reject(Name, "a number from " + std::to_string(Least) + " to " +
                     std::to_string(Most));
  Number = static_cast<T>(*Value);
}

/// Slurm's comes last, because the ranks of an mpirun in a batch script inherit
/// the script's. These variables are not ours, so a bad one is passed over.
unsigned findLocalRank() {
  for (const char *Name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
        "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "PMI_LOCAL_RANK",
        "SLURM_LOCALID"})
    if (std::optional<uint64_t> Rank = parseNumber(variable(Name));
        Rank && *Rank <= INT32_MAX)
      return *Rank;
  return 0;
}

std::string wantedDevice() {
  const std::string Text = variable("GFX_DEVICE");
  return Text.empty() && openACCDeviceType() == "nvidia" ? "cuda" : Text;
}

void readDevice(Options &Result, std::span<const std::string_view> Backends) {
  std::string Text = wantedDevice();
  size_t Colon = Text.find(':');
  if (Colon == std::string::npos)
    Result.LocalRank = findLocalRank();
  if (Text.empty())
    return;
  Result.Backend = Text.substr(0, Colon);
  std::optional<uint64_t> Number =
      Colon == std::string::npos ? 0 : parseNumber(Text.substr(Colon + 1));

  bool Known = Result.Backend == "auto" || Result.Backend == "cpu";
  std::string Good = "auto";
  for (std::string_view Name : Backends) {
    Known |= Name == Result.Backend;
    Good.append(", ").append(Name);
  }
  if (!Known || !Number || *Number > UINT16_MAX)
    reject("GFX_DEVICE", Good + " or cpu, each with an optional :N");
  Result.DeviceNumber = *Number;
}

/// Only these two suit every kernel.
std::string readPlan() {
  std::string Text = variable("GFX_PLAN");
  bool IsRandom = Text.starts_with("random:") && parseNumber(Text.substr(7));
  if (!Text.empty() && Text != "plain" && !IsRandom)
    reject("GFX_PLAN", "plain or random:SEED");
  return Text;
}

/// The program may change its working folder later.
fs::path anchored(const fs::path &Path) {
  std::error_code Ignored;
  return fs::absolute(Path, Ignored);
}

fs::path findCacheDir() {
  if (fs::path Chosen = variable("GFX_CACHE_DIR"); !Chosen.empty())
    return anchored(Chosen);
  if (fs::path Xdg = variable("XDG_CACHE_HOME"); Xdg.is_absolute())
    return Xdg / "gfx-offload";
  if (fs::path Home = variable("HOME"); Home.is_absolute())
    return Home / ".cache/gfx-offload";
  return {};
}

fs::path findLibdevice() {
  auto Readable = [](const fs::path &File) {
    return access(File.c_str(), R_OK) == 0;
  };
  if (fs::path Chosen = variable("GFX_LIBDEVICE"); !Chosen.empty()) {
    if (!Readable(Chosen))
      reject("GFX_LIBDEVICE", "the path of a readable libdevice.10.bc");
    return anchored(Chosen);
  }
  const fs::path Toolkits[] = {
      variable("CUDA_HOME"), variable("CUDA_PATH"),          "/usr/local/cuda",
      "/usr/lib/cuda",       "/usr/lib/nvidia-cuda-toolkit", "/opt/cuda"};
  for (const fs::path &Toolkit : Toolkits)
    for (const char *Folder : {"nvvm/libdevice", "libdevice"})
      if (fs::path File = Toolkit / Folder / "libdevice.10.bc";
          !Toolkit.empty() && Readable(File))
        return anchored(File);
  return {};
}

fs::path makeDumpDir() {
  fs::path Chosen = variable("GFX_DUMP");
  if (Chosen.empty())
    return {};
  std::error_code Problem;
  fs::create_directories(Chosen, Problem);
  if (!Problem && access(Chosen.c_str(), W_OK | X_OK) != 0)
    Problem = {errno, std::generic_category()};
  if (Problem)
    reject("GFX_DUMP",
           "a folder that can be made and written (" + Problem.message() + ")");
  return anchored(Chosen);
}

/// The folder of libgfxrt.so.
fs::path findLibraryDir() {
  static const char Marker = 0;
  Dl_info Library = {};
  dladdr(&Marker, &Library);
  std::error_code Ignored;
  return fs::canonical(Library.dli_fname ? Library.dli_fname : "", Ignored)
      .parent_path();
}

const fs::path &libraryDir() {
  static const fs::path *Folder = new fs::path(findLibraryDir());
  return *Folder;
}

/// The library's path may be relative, so resolve it before any chdir.
__attribute__((constructor)) void rememberLibraryDir() { libraryDir(); }

} // namespace

bool isLaterRank() {
  for (const char *Name :
       {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"})
    if (std::optional<uint64_t> Rank = parseNumber(variable(Name)))
      return *Rank != 0;
  return false;
}

std::optional<uint64_t> parseNumber(std::string_view Text) {
  uint64_t Value = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Problem] = std::from_chars(Text.begin(), End, Value);
  if (Problem != std::errc() || Stop != End)
    return std::nullopt;
  return Value;
}

std::string openACCDeviceType() {
  std::string Text = variable("ACC_DEVICE_TYPE");
  std::erase(Text, ' ');
  for (char &Letter : Text)
    Letter =
        static_cast<char>(std::tolower(static_cast<unsigned char>(Letter)));
  return Text;
}

EarlyOptions EarlyOptions::fromEnvironment() {
  const std::string Device = wantedDevice(), Heap = variable("GFX_SHARED_HEAP");
  return {Device.empty() ? "auto" : Device.substr(0, Device.find(':')),
          Heap.empty() ? std::nullopt : std::optional(Heap != "0"),
          variable("GFX_CPU_BACKUP") != "0",
          variable("GFX_LOG_OFFLOAD") == "1" ||
              variable("GFX_SHOW_TIME") == "1",
          variable("GFX_JIT_THREADS") != "0" && variable("GFX_JIT") != "0" &&
              variable("GFX_TRACE").empty()};
}

Options Options::fromEnvironment(std::span<const std::string_view> Backends) {
  Options Result;
  readDevice(Result, Backends);
  readFlag("GFX_CPU_BACKUP", Result.CpuBackup);
  readFlag("GFX_ZERO_COPY", Result.ZeroCopy);
  readFlag("GFX_JIT", Result.Jit);
  readFlag("GFX_SPECIALIZE", Result.Specialize);
  readFlag("GFX_FORCE_HEAVY", Result.ForceHeavy);
  readFlag("GFX_SHOW_TIME", Result.ShowTime);
  readFlag("GFX_LOG_OFFLOAD", Result.Log);
  readFlag("GFX_VERIFY", Result.Verify);
  readFlag("GFX_RUN_AHEAD", Result.RunAhead);
  bool OnlyChecked = false;
  readFlag("GFX_SHARED_HEAP", OnlyChecked);
  readNumber("CILK_NWORKERS", Result.Workers, 1, MostWorkers);
  readNumber("GFX_MAX_THREAD_COUNT", Result.MaxThreads, 1, INT32_MAX);
  readNumber("GFX_JIT_TIMEOUT", Result.JitTimeout, 1, 86400);
  readNumber("GFX_HOST_JIT_WORK", Result.HostJitWork, 0, UINT64_MAX);
  readNumber("GFX_DEVICE_MEMORY", Result.DeviceMemory, 1, UINT64_MAX);
  readNumber("GFX_LAUNCH_WORK", Result.LaunchWork, 1, UINT64_MAX);
  if (!variable("GFX_GPU_TIMEOUT").empty())
    readNumber("GFX_GPU_TIMEOUT", Result.GpuTimeout.emplace(), 0, 86400);
  if (!variable("GFX_JIT_THREADS").empty())
    readNumber("GFX_JIT_THREADS", Result.JitThreads.emplace(), 0, 256);
  readNumber("GFX_CACHE_SIZE", Result.CacheSize, 0, UINT64_MAX);
  Result.Plan = readPlan();
  Result.CacheDir = findCacheDir();
  Result.Libdevice = findLibdevice();
  if (fs::path Chosen = variable("GFX_TRACE"); !Chosen.empty())
    Result.TraceFile = anchored(Chosen);
  Result.DumpDir = makeDumpDir();
  Result.JitProgram = libraryDir().parent_path() / "bin/gfx-jit";
  Result.OrcLibrary = libraryDir() / "libgfxorc.so";
  return Result;
}

} // namespace gfx
