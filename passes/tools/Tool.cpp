#include "passes/tools/Tool.h"
#include "passes/common/Spawn.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gfx {
namespace {

/// In seconds, with the default and the range that the runtime has.
Expected<unsigned> readTimeLimit() {
  StringRef Text = std::getenv("GFX_JIT_TIMEOUT");
  unsigned Seconds = 120;
  if (!Text.empty() &&
      (Text.getAsInteger(10, Seconds) || Seconds < 1 || Seconds > 86400))
    return createStringError("GFX_JIT_TIMEOUT='" + Text +
                             "' is not valid: use a number from 1 to 86400");
  return Seconds;
}

std::string readFile(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

/// The first line that reports an error, or else the first of all.
StringRef findComplaint(StringRef Messages) {
  for (StringRef Line : split(Messages, '\n'))
    if (Line.contains_insensitive("error"))
      return Line.trim();
  return Messages.trim().split('\n').first;
}

class ToolRun {
  SmallString<128> Folder;

  std::string path(StringRef Name) const { return (Folder + "/" + Name).str(); }

  Error prepare(StringRef Input) {
    if (std::error_code Failure =
            sys::fs::createUniqueDirectory("gfx-offload", Folder)) {
      Folder.clear();
      return createFileError("a temporary folder", Failure);
    }
    return writeToOutput(path("input"), [&](raw_ostream &Out) {
      Out << Input;
      return Error::success();
    });
  }

public:
  ToolRun() = default;
  ToolRun(const ToolRun &) = delete;
  ToolRun &operator=(const ToolRun &) = delete;
  ~ToolRun() {
    if (!Folder.empty())
      std::ignore = sys::fs::remove_directories(Folder);
  }

  std::string read(StringRef Name) const { return readFile(path(Name)); }

  Error execute(StringRef Program, ArrayRef<StringRef> Arguments,
                StringRef Input) {
    Expected<unsigned> Seconds = readTimeLimit();
    if (!Seconds)
      return Seconds.takeError();
    if (Error Failure = prepare(Input))
      return Failure;
    std::string In = path("input"), Out = path(ToolOutputName),
                Stdout = path("stdout"), Stderr = path("stderr"), Failure;
    SmallVector<StringRef> Words{Program};
    append_range(Words, Arguments);
    std::replace(Words.begin(), Words.end(), StringRef(ToolFolder),
                 Folder.str());
    std::replace(Words.begin(), Words.end(), StringRef(ToolInput),
                 StringRef(In));
    std::replace(Words.begin(), Words.end(), StringRef(ToolOutput),
                 StringRef(Out));

    int Status = spawnAndWait(Words, {In, Stdout, Stderr}, *Seconds, Failure);
    if (Status == 0)
      return Error::success();
    StringRef Name = sys::path::filename(Program);
    if (Status < 0)
      return createStringError(Name + " failed: " + Failure);
    std::string Messages = read("stderr");
    if (Messages.empty())
      Messages = read("stdout");
    if (StringRef Complaint = findComplaint(Messages); !Complaint.empty())
      return createStringError(Complaint);
    return createStringError(Name + " ended with status " + Twine(Status));
  }
};

} // namespace

Expected<std::string>
runFilter(StringRef Program, ArrayRef<StringRef> Arguments, StringRef Input) {
  ToolRun Run;
  if (Error Failure = Run.execute(Program, Arguments, Input))
    return Failure;
  return Run.read("stdout");
}

Expected<std::string>
runCompiler(StringRef Program, ArrayRef<StringRef> Arguments, StringRef Input) {
  ToolRun Run;
  if (Error Failure = Run.execute(Program, Arguments, Input))
    return Failure;
  std::string Output = Run.read(ToolOutputName);
  if (Output.empty())
    return createStringError(sys::path::filename(Program) + " wrote no binary");
  return Output;
}

} // namespace gfx
