// Runs a program that cannot outlive this process.
//
// llvm::sys::ExecuteAndWait has no place for a call between fork and exec.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace gfx {

/// The paths of standard input, output and error.
using StreamPaths = std::array<std::string, 3>;

/// Runs in the child, and returns only if it fails. The signal comes when the
/// parent's thread ends, but that thread waits for the child.
inline void becomeChild(pid_t Parent, char *const *Argv,
                        const StreamPaths &Streams) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    return;
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    int Flags = Stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT;
    int File = open(Streams[Stream].c_str(), Flags, 0666);
    if (File < 0 || dup2(File, Stream) < 0)
      return;
    if (File != Stream)
      close(File);
  }
  execv(Argv[0], Argv);
}

/// Returns the status of the program Command[0]. If it is negative, the program
/// has not started, has crashed or was too slow, and \p Failure says which.
inline int spawnAndWait(llvm::ArrayRef<llvm::StringRef> Command,
                        const StreamPaths &Streams,
                        std::optional<unsigned> Seconds, std::string &Failure) {
  llvm::SmallVector<std::string> Words(Command.begin(), Command.end());
  llvm::SmallVector<char *> Argv;
  for (std::string &Word : Words)
    Argv.push_back(Word.data());
  Argv.push_back(nullptr);

  // fork would copy the page tables of a whole compiler.
  const pid_t Parent = getpid();
  volatile int Problem = 0;
  const pid_t Started = vfork(); // NOLINT(bugprone-unsafe-functions)
  if (Started == 0) {
    becomeChild(Parent, Argv.data(), Streams);
    Problem = errno;
    _exit(1);
  }
  if (Started < 0) {
    Failure = llvm::sys::StrError();
    return -1;
  }
  llvm::sys::ProcessInfo Child;
  Child.Pid = Child.Process = Started;
  int Status = llvm::sys::Wait(Child, Seconds, &Failure).ReturnCode;
  if (Problem == 0)
    return Status;
  Failure = llvm::sys::StrError(Problem);
  return -1;
}

} // namespace gfx
