#include "passes/tools/Helper.h"
#include "passes/tools/Tool.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <dlfcn.h>

using namespace llvm;

namespace gfx {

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
  Expected<std::string> Output =
      runFilter(besidePlugin("../bin/gfx-jit"), Options, Bitcode);
  if (!Output)
    return Output;
  // A checksum follows the answer.
  if (Output->size() > sizeof(uint64_t)) {
    StringRef Answer = StringRef(*Output).drop_back(sizeof(uint64_t));
    if (support::endian::read64le(Answer.end()) == xxh3_64bits(Answer))
      return Answer.str();
  }
  return createStringError("gfx-jit failed: its output is damaged");
}

} // namespace gfx
