//===- Helper.cpp - Runs gfx-jit at compile time --------------------------===//

#include "passes/launch/Helper.h"
#include "passes/launch/Tool.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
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
  return runFilter(besidePlugin("../bin/gfx-jit"), Options, Bitcode);
}

} // namespace gfx
