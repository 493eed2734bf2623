// Builds the command for gfx-jit, which is also most of the cache key.
#include "runtime/code/Compiler.h"

#include "runtime/code/DiskCache.h"
#include "runtime/code/Dump.h"
#include "runtime/support/Subprocess.h"

#include <sys/stat.h>

namespace gfx {
namespace {

std::string cacheKey(const std::vector<std::string> &Command, Bytes Bitcode,
                     const Target &For) {
  std::string Key = "code " GFX_VERSION "\n" + digest(Bitcode) + "\n" +
                    identifyFile(Command[0]) + "\n" + For.Identity;
  for (const std::string &Word : std::span(Command).subspan(1))
    Key.append(1, '\0').append(Word);
  return Key;
}

} // namespace

std::string identifyFile(const std::filesystem::path &Path) {
  struct stat Status = {};
  if (stat(Path.c_str(), &Status) != 0)
    return "none";
  return std::to_string(Status.st_size) + " " +
         std::to_string(Status.st_mtim.tv_sec) + " " +
         std::to_string(Status.st_mtim.tv_nsec);
}

void compile(const Options &Settings, const Image &Source, const Target &For,
             const Facts &Assumed, Variant &Result,
             const std::function<void(const PlannedCode &)> &Load,
             bool MayCompile) {
  Bytes Bitcode = Source.part(GFX_PART_BITCODE);
  if (Bitcode.empty())
    throw Error("its kernel image has no bitcode");

  std::vector<std::string> Command = {Settings.JitProgram};
  Command.insert(Command.end(), For.Options.begin(), For.Options.end());
  std::string Described;
  for (const Fact &Known : Assumed)
    Described += " " + Command.emplace_back(Known.option());
  if (!Settings.Plan.empty())
    Described += " " + Command.emplace_back("--plan=" + Settings.Plan);

  const Dump Files(Settings, Source, std::span(Command).subspan(1));
  auto Accept = [&](Bytes Output, const char *Origin) {
    PlannedCode Generated(Output);
    Files.addCode(Generated.Code);
    Load(Generated);
    Result.Plan = Generated.Plan;
    Result.Origin = Origin;
    Result.IsFromBitcode = true;
    Result.Options = Described;
    Result.TakesPiece =
        std::ranges::count(Assumed, Fact::Kind::Piece, &Fact::What) != 0;
  };

  DiskCache Cache(Settings);
  std::string Key = cacheKey(Command, Bitcode, For);
  if (std::optional<std::vector<std::byte>> Cached = Cache.find(Key)) {
    try {
      return Accept(*Cached, "cache");
    } catch (const Error &Problem) {
      if (Problem.deviceLost())
        throw;
    }
  }
  if (!MayCompile)
    throw Error("its code is not in the cache");
  std::vector<std::byte> Output =
      runJob(Command, Bitcode, std::chrono::seconds(Settings.JitTimeout));
  Accept(Output, "jit");
  Cache.store(Key, Output);
}

} // namespace gfx
