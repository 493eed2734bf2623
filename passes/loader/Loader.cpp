// GfxOffload.so, which opens the passes.
//
// Code built for one LLVM fails in another before any of it runs, with the name
// of a missing symbol. This library needs no symbol of LLVM's, so any compiler
// can load it, and be told which one it should have been.
#define LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING 1

#include "passes/common/Compat.h"
#include GFX_PASS_PLUGIN_HEADER
#include <cstdio>
#include <dlfcn.h>
#include <filesystem>

namespace {

decltype(&llvmGetPassPluginInfo) DescribePasses;

[[noreturn]] void refuse(const std::string &Reason) {
  std::fprintf(stderr,
               "error: this gfx-offload is for clang-%d and opt-%d "
               "(LLVM %d.%d), but %s\n",
               LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR, LLVM_VERSION_MAJOR,
               LLVM_VERSION_MINOR, Reason.c_str());
  std::_Exit(1);
}

/// LLVM before 16 cannot be asked, and fails to load the passes instead.
void checkVersion() {
  auto *GetVersion =
      reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(
          dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  if (!GetVersion)
    return;
  unsigned Major = 0, Minor = 0, Patch = 0;
  GetVersion(&Major, &Minor, &Patch);
  if (Major != LLVM_VERSION_MAJOR || Minor != LLVM_VERSION_MINOR)
    refuse("LLVM " + std::to_string(Major) + "." + std::to_string(Minor) +
           " has loaded it");
}

/// The passes register options and pragmas, so this cannot wait for a call.
[[gnu::constructor]] void openPasses() {
  checkVersion();
  Dl_info Self;
  dladdr(&DescribePasses, &Self);
  std::error_code Ignored;
  std::filesystem::path Path =
      std::filesystem::canonical(Self.dli_fname, Ignored)
          .replace_filename("GfxPasses.so");
  if (void *Passes = dlopen(Path.c_str(), RTLD_NOW))
    DescribePasses = reinterpret_cast<decltype(DescribePasses)>(
        dlsym(Passes, "llvmGetPassPluginInfo"));
  if (!DescribePasses)
    refuse(std::string("it does not load here: ") + dlerror());
}

} // namespace

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return DescribePasses();
}
