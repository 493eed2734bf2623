//===- Helper.cpp - Runs gfx-jit at compile time --------------------------===//

#include "passes/launch/Helper.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <dlfcn.h>

using namespace llvm;

namespace gfx {
namespace {

constexpr unsigned TimeLimitSeconds = 120;

class TemporaryFile {
  SmallString<128> Path;
  FileRemover Remover;

public:
  Error create(StringRef Contents) {
    int Descriptor;
    if (std::error_code Failure =
            sys::fs::createTemporaryFile("gfx-offload", "", Descriptor, Path))
      return createFileError("a temporary file", Failure);
    Remover.setFile(Path);
    raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
    Out << Contents;
    Out.close();
    std::error_code Failure = Out.error();
    Out.clear_error();
    return Failure ? createFileError(Path, Failure) : Error::success();
  }

  StringRef path() const { return Path; }

  std::string read() const {
    auto Buffer = MemoryBuffer::getFile(Path);
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  }
};

} // namespace

std::string besidePlugin(StringRef Relative) {
  Dl_info Info;
  dladdr(reinterpret_cast<void *>(&besidePlugin), &Info);
  SmallString<128> Path;
  if (sys::fs::real_path(Info.dli_fname, Path))
    Path = Info.dli_fname;
  sys::path::remove_filename(Path);
  sys::path::append(Path, Relative);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

Expected<std::string> generateCode(StringRef Bitcode,
                                   ArrayRef<StringRef> Options) {
  TemporaryFile Input, Output, Messages;
  if (Error Failure =
          joinErrors(Input.create(Bitcode),
                     joinErrors(Output.create(""), Messages.create(""))))
    return Failure;

  std::string Program = besidePlugin("../bin/gfx-jit"), Failure;
  SmallVector<StringRef> Args{Program};
  append_range(Args, Options);
  if (sys::ExecuteAndWait(Program, Args, std::nullopt,
                          {Input.path(), Output.path(), Messages.path()},
                          TimeLimitSeconds, 0, &Failure) == 0)
    return Output.read();
  std::string Reason = Messages.read();
  return createStringError(Reason.empty()
                               ? Program + ": " + Failure
                               : StringRef(Reason).split('\n').first);
}

} // namespace gfx
