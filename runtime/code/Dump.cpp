// Names a variant after its loop, and writes its IR, code and command.
#include "runtime/code/Dump.h"

#include "runtime/code/DiskCache.h"
#include "runtime/report/Report.h"
#include "runtime/support/Error.h"
#include "runtime/support/File.h"
#include "runtime/support/Subprocess.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <functional>

namespace gfx {
namespace {

constexpr size_t MostNameBytes = 100, DigestDigits = 8;

bool isPlain(char Letter) {
  return std::string_view("._+=:/-").find(Letter) != std::string_view::npos ||
         (isascii(Letter) && std::isalnum(Letter));
}

std::string quoteForShell(const std::string &Word) {
  if (std::ranges::all_of(Word, isPlain))
    return Word;
  std::string Quoted = "'";
  for (char Letter : Word)
    Quoted += Letter == '\'' ? "'\\''" : std::string(1, Letter);
  return Quoted + "'";
}

/// "src/add.c:4" becomes "add.c-4".
std::string nameOfLoop(const Image &Source) {
  std::string Name = Source.text(GFX_PART_LOCATION);
  Name.erase(0, Name.rfind('/') + 1);
  Name.erase(0, Name.size() - std::min(Name.size(), MostNameBytes));
  std::ranges::replace_if(Name, std::not_fn(isPlain), '_');
  std::ranges::replace(Name, ':', '-');
  return Name;
}

} // namespace

Dump::Dump(const Options &Settings, const Image &Source,
           std::span<const std::string> JitOptions, const std::string &Origin) {
  if (Settings.DumpDir.empty())
    return;
  Bytes Bitcode = Source.part(GFX_PART_BITCODE);
  std::string Target = JitOptions[0].substr(JitOptions[0].find('=') + 1);
  CodeSuffix = Target == "spirv" ? ".spv" : Target == "host" ? ".o" : ".ptx";

  std::string Words;
  for (const std::string &Option : JitOptions)
    Words.append(" ").append(quoteForShell(Option));
  std::string Name =
      nameOfLoop(Source) + "-" + Target + (Origin.empty() ? "" : "-" + Origin) +
      "-" + digest(asBytes(digest(Bitcode) + Words)).substr(0, DigestDigits);
  Stem = Settings.DumpDir / Name;

  write(".bc", Bitcode);
  write(".sh", asBytes(quoteForShell(Settings.JitProgram) + Words +
                       " --emit=code \"$@\" < \"${0%.sh}.bc\"\n"));
  // Each member of a fused kernel has its own files.
  if (Words.find("--member=") != std::string::npos)
    return;
  try {
    write(".ll", runFilter({Settings.JitProgram, "--disassemble"}, Bitcode,
                           std::chrono::seconds(Settings.JitTimeout)));
  } catch (const Error &Problem) {
    say("warning: there is no " + Name + ".ll: " + Problem.what());
  }
}

/// Processes that share the folder write the same bytes, so none truncates
/// first.
void Dump::write(const std::string &Suffix, Bytes Contents) const {
  if (Stem.empty())
    return;
  std::string Path = Stem.string() + Suffix;
  File Output(open(Path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (Output && Output.write(Contents) && Output.resize(Contents.size()))
    return;
  const char *Problem = std::strerror(errno);
  say("warning: cannot write '" + Path + "': " + Problem);
}

} // namespace gfx
