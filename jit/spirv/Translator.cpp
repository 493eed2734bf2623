// Runs llvm-spirv on a legalised kernel. Its library would bring a second LLVM
// into this process.
#include "jit/spirv/Translator.h"
#include "jit/spirv/SubGroups.h"
#include "passes/common/Compat.h"
#include "passes/common/Spawn.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace gfx::spirv {
namespace {

/// A file that needs no writable folder, and that no crash can leave behind.
class MemoryFile {
public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;
  ~MemoryFile() { close(Descriptor); }

  /// Names the file in this process and in its children.
  std::string path() const {
    return "/proc/self/fd/" + std::to_string(Descriptor);
  }

  std::string read() const {
    auto Buffer = MemoryBuffer::getFile(path());
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  }

private:
  int Descriptor = memfd_create("gfx-jit", 0);
};

} // namespace

std::string findTranslator() {
  // CMake makes this link. The runtime's cache keys cover the same path.
  SmallString<128> Path(sys::fs::getMainExecutable("gfx-jit", nullptr));
  sys::path::remove_filename(Path);
  sys::path::append(Path, "gfx-llvm-spirv");
  return sys::fs::exists(Path) ? Path.str().str() : "";
}

void adoptTranslatorLayout(Module &M) {
  M.setTargetTriple(compat::triple("spir64-unknown-unknown"));
  M.setDataLayout("e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
                  "v256:256-v512:512-v1024:1024-n8:16:32:64-G1");
}

Expected<std::string> translate(const Module &M, StringRef Translator) {
  MemoryFile Input, Output, Messages;
  std::error_code Unwritable;
  raw_fd_ostream Bitcode(Input.path(), Unwritable);
  if (Unwritable)
    return createFileError(Input.path(), Unwritable);
  WriteBitcodeToFile(M, Bitcode);
  Bitcode.close();

  // The user's program may ignore this signal, which would hide the status.
  std::signal(SIGCHLD, SIG_DFL);
  std::string Failure, Extensions = "--spirv-ext=-all";
  if (usesSubGroups(M))
    Extensions += (",+" + SubGroupExtension).str();
  int Status = spawnAndWait({Translator, "--spirv-max-version=1.2", Extensions,
                             "--spirv-fp-contract=off", "-o", "-", "-"},
                            {Input.path(), Output.path(), Messages.path()},
                            std::nullopt, Failure);
  if (std::string Code = Output.read(); Status == 0 && !Code.empty())
    return Code;

  // Its reasons take two lines: the kind of fault, then the subject.
  std::string Reason = Messages.read() + Failure;
  auto [Kind, Rest] = StringRef(Reason).split('\n');
  return refuse("the SPIR-V Translator failed with status " + Twine(Status) +
                ": " + Kind + " " + Rest.split('\n').first);
}

} // namespace gfx::spirv
