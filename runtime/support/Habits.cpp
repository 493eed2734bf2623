// Reads the names in the loaded files' relocations.
#include "runtime/support/Habits.h"

#include "runtime/support/Library.h"

#include <algorithm>
#include <link.h>
#include <span>

namespace gfx {
namespace {

using Names = std::span<const std::string_view>;

/// With these it could reap a compiler, close its files, fork while a driver is
/// busy, or hold the loader's lock against one. Only the program's own file
/// counts: a library that waited for any child, or closed every file, would
/// break its callers too.
constexpr std::string_view NoticeCompiling[] = {
    "wait", "wait3", "wait4",   "waitid", "waitpid", "closefrom", "close_range",
    "fork", "_Fork", "forkpty", "daemon", "dlopen",  "dlmopen"};

/// With these it could leave the driver behind, or change what the driver and
/// the runtime read as they start.
constexpr std::string_view NoticeStarting[] = {"fork",
                                               "_Fork",
                                               "vfork",
                                               "forkpty",
                                               "clone",
                                               "daemon",
                                               "execl",
                                               "execle",
                                               "execlp",
                                               "execv",
                                               "execve",
                                               "execvp",
                                               "execvpe",
                                               "fexecve",
                                               "setenv",
                                               "putenv",
                                               "unsetenv",
                                               "clearenv",
                                               "environ",
                                               "__environ",
                                               "dlopen",
                                               "dlmopen",
                                               "chdir",
                                               "fchdir",
                                               "chroot",
                                               "unshare",
                                               "setns",
                                               "setuid",
                                               "seteuid",
                                               "setreuid",
                                               "setresuid",
                                               "setgid",
                                               "setegid",
                                               "setregid",
                                               "setresgid",
                                               "syscall",
                                               "closefrom",
                                               "close_range",
                                               "setrlimit",
                                               "setrlimit64",
                                               "prlimit",
                                               "prlimit64",
                                               "prctl",
                                               "thrd_exit",
                                               "pthread_exit",
                                               "sched_setaffinity",
                                               "pthread_setaffinity_np"};

constexpr std::string_view HandleSignals[] = {
    "signal",      "sigaction",     "sigset", "bsd_signal",
    "sysv_signal", "__sysv_signal", "dlopen", "dlmopen"};

/// These do such things only when the program asks by name.
constexpr std::string_view Trusted[] = {
    "/ld-linux",   "/libc.so", "/libc++",    "/libgcc_s.so",  "/libgfxrt.so",
    "/libgomp.so", "/libm.so", "/libomp.so", "/libstdc++.so", "linux-vdso"};

uint64_t findTag(const dl_phdr_info &File, int64_t Tag) {
  for (const auto &Part : std::span(File.dlpi_phdr, File.dlpi_phnum))
    for (const auto *Entry = static_cast<const ElfW(Dyn) *>(
             pointerTo(File.dlpi_addr + Part.p_vaddr));
         Part.p_type == PT_DYNAMIC && Entry->d_tag != DT_NULL; ++Entry)
      if (Entry->d_tag == Tag)
        return Entry->d_un.d_val;
  return 0;
}

template <typename T>
const T *findTable(const dl_phdr_info &File, int64_t Tag) {
  const uint64_t Start = findTag(File, Tag);
  // The loader does not relocate a table that is read-only.
  return static_cast<const T *>(
      pointerTo(Start + (Start < File.dlpi_addr ? File.dlpi_addr : 0)));
}

std::string_view findImport(const dl_phdr_info &File, Names Wanted) {
  const auto *Symbols = findTable<ElfW(Sym)>(File, DT_SYMTAB);
  const auto *Text = findTable<char>(File, DT_STRTAB);
  for (auto [Table, Size] :
       {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)})
    for (const auto &Use : std::span(findTable<ElfW(Rela)>(File, Table),
                                     findTag(File, Size) / sizeof(ElfW(Rela))))
      if (const uint32_t Number = ELF64_R_SYM(Use.r_info))
        if (auto Found = std::ranges::find(
                Wanted, std::string_view(Text + Symbols[Number].st_name));
            Found != Wanted.end())
          return *Found;
  return {};
}

bool anyFileImports(Names Wanted) {
  auto Visit = [](dl_phdr_info *File, size_t, void *List) -> int {
    return !isOneOf(File->dlpi_name, Trusted) &&
           !findImport(*File, *static_cast<Names *>(List)).empty();
  };
  return dl_iterate_phdr(Visit, &Wanted) != 0;
}

} // namespace

std::string_view findBarToCompilingAside(bool PrecedesLibc) {
  constexpr std::string_view Shared[] = {"strtok"};
  if (!PrecedesLibc && anyFileImports(Shared))
    return Shared[0];
  std::string_view Found;
  auto VisitFirst = [](dl_phdr_info *Program, size_t, void *Result) {
    *static_cast<std::string_view *>(Result) =
        findImport(*Program, NoticeCompiling);
    return 1;
  };
  dl_iterate_phdr(VisitFirst, &Found);
  return Found;
}

bool couldNoticeEarlyStart() {
  return !findBarToCompilingAside(/*PrecedesLibc=*/true).empty() ||
         anyFileImports(NoticeStarting);
}

bool mayHandleSignals() { return anyFileImports(HandleSignals); }

} // namespace gfx
