// Forks, and collects the child's replies from a file in memory.
#include "utils/info/Isolation.h"

#include "runtime/support/Error.h"
#include "runtime/support/File.h"
#include "utils/info/Text.h"

#include <csignal>
#include <cstring>
#include <sstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace gfx::info {
namespace {

constexpr unsigned SecondsForAStep = 60;

// Intel's compiler sometimes calls exit(0), so that cannot stand for success.
constexpr int Finished = 100;
constexpr int Threw = 101; ///< The last reply is the message.

[[noreturn]] void runChild(const std::function<void(const Reply &)> &Work,
                           const File &Channel) {
  const rlimit NoCore = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCore);
  std::cout << std::unitbuf;
  auto Send = [&](const std::string &Line) {
    dprintf(Channel.descriptor(), "%s\n", printable(Line).c_str());
    alarm(SecondsForAStep);
  };
  alarm(SecondsForAStep);
  try {
    Work(Send);
  } catch (const std::exception &Problem) {
    Send(Problem.what());
    _exit(Threw);
  }
  _exit(Finished);
}

std::vector<std::string> readLines(const File &Channel) {
  std::istringstream Text(asText(Channel.read()));
  std::vector<std::string> Lines;
  for (std::string Line; std::getline(Text, Line);)
    Lines.push_back(Line);
  return Lines;
}

std::string describeDeath(int Status) {
  if (WIFEXITED(Status))
    return "the driver ended the process with status " +
           std::to_string(WEXITSTATUS(Status));
  if (WTERMSIG(Status) == SIGALRM)
    return "no answer within " + std::to_string(SecondsForAStep) + " s";
  return std::string("crashed: ") + strsignal(WTERMSIG(Status));
}

} // namespace

Isolated isolate(const std::function<void(const Reply &)> &Work) {
  std::cout.flush();
  // An inherited SIG_IGN would discard the child's status.
  std::signal(SIGCHLD, SIG_DFL);
  File Channel(memfd_create("gfx-info", MFD_CLOEXEC));
  pid_t Child = Channel ? fork() : -1;
  if (Child < 0)
    throw Error(std::string("cannot start a process: ") + std::strerror(errno));
  if (Child == 0)
    runChild(Work, Channel);

  int Status = 0;
  TEMP_FAILURE_RETRY(waitpid(Child, &Status, 0));
  Isolated Result = {readLines(Channel), std::nullopt};
  int Code = WIFEXITED(Status) ? WEXITSTATUS(Status) : -1;
  if (Code == Threw && !Result.Replies.empty()) {
    Result.Failure = Result.Replies.back();
    Result.Replies.pop_back();
  } else if (Code != Finished) {
    Result.Failure = describeDeath(Status);
  }
  return Result;
}

} // namespace gfx::info
