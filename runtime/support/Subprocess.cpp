// Runs a helper from inside a program whose signals and children are its own.
//
// The three streams are files in memory, so nothing blocks and no SIGPIPE is
// raised. A program that ignores SIGCHLD, or reaps every child, takes the exit
// status away; then the checksum at the end of its output alone tells whether
// the helper has succeeded.
#include "runtime/support/Subprocess.h"

#include "runtime/support/Error.h"
#include "runtime/support/File.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <optional>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <xxhash.h>

namespace gfx {
namespace {

constexpr off_t MostOutputMiB = 256;

/// Its number is above 2, even in a program that has closed its own streams.
int createStream() {
  File Memory(memfd_create("gfx-jit", MFD_CLOEXEC));
  return Memory ? fcntl(Memory.descriptor(), F_DUPFD_CLOEXEC, 3) : -1;
}

pid_t spawn(const std::vector<std::string> &Command, const File &In,
            const File &Out, const File &Err) {
  std::vector<char *> Arguments;
  Arguments.reserve(Command.size() + 2);
  for (const std::string &Word : Command)
    Arguments.push_back(const_cast<char *>(Word.c_str()));
  // The child must ask for its own death: posix_spawn cannot, and fork would
  // run the program's handlers.
  std::string Parent = "--parent=" + std::to_string(getpid());
  Arguments.insert(Arguments.begin() + 1, Parent.data());
  Arguments.push_back(nullptr);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, In.descriptor(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Out.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Err.descriptor(), STDERR_FILENO);
  pid_t Child = 0;
  int Problem = posix_spawn(&Child, Arguments[0], &Actions, nullptr,
                            Arguments.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (Problem)
    throw Error("cannot run " + Command[0] + ": " + std::strerror(Problem));
  return Child;
}

/// The child's status, unless the program has taken it.
std::optional<int> waitFor(pid_t Child, const std::string &Name,
                           std::chrono::seconds Limit, const File &Out,
                           const File &Err) {
  auto Deadline = std::chrono::steady_clock::now() + Limit;
  int Status = 0;
  pid_t Ended = 0;
  while ((Ended = waitpid(Child, &Status, WNOHANG)) == 0) {
    bool Floods = Out.status().st_size + Err.status().st_size > MostOutputMiB
                                                                    << 20;
    if (Floods || std::chrono::steady_clock::now() > Deadline) {
      kill(Child, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(Child, &Status, 0));
      if (Floods)
        throw Error(Name + " wrote more than " + std::to_string(MostOutputMiB) +
                    " MiB");
      throw Error(Name + " took more than " + std::to_string(Limit.count()) +
                  " s (GFX_JIT_TIMEOUT)");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return Ended == Child ? std::optional(Status) : std::nullopt;
}

std::string firstLine(Bytes Text) {
  return asText({Text.begin(), std::ranges::find(Text, std::byte{'\n'})});
}

/// Takes the checksum off the end, and returns whether it was right.
bool removeChecksum(std::vector<std::byte> &Output) {
  XXH64_hash_t Sum = 0;
  if (Output.size() <= sizeof Sum)
    return false;
  std::memcpy(&Sum, &Output[Output.size() - sizeof Sum], sizeof Sum);
  Output.resize(Output.size() - sizeof Sum);
  return Sum == XXH3_64bits(Output.data(), Output.size());
}

} // namespace

std::vector<std::byte> runFilter(const std::vector<std::string> &Command,
                                 Bytes Input, std::chrono::seconds Limit) {
  File In(createStream());
  File Out(createStream());
  File Err(createStream());
  if (!In || !Out || !Err || !In.write(Input))
    throw Error("cannot run " + Command[0] + ": " + std::strerror(errno));

  std::string Name = Command[0].substr(Command[0].rfind('/') + 1);
  std::optional<int> Status =
      waitFor(spawn(Command, In, Out, Err), Name, Limit, Out, Err);
  std::vector<std::byte> Output = Out.read();
  if (Status.value_or(0) == 0 && removeChecksum(Output))
    return Output;

  std::string Complaint = firstLine(Err.read());
  if (Status.value_or(0) == 0 && Complaint.empty())
    Complaint = "its output is damaged";
  std::string Message = Name + " failed";
  if (Status && WIFSIGNALED(*Status))
    Message += " with signal " + std::to_string(WTERMSIG(*Status));
  throw Error(Complaint.empty() ? Message : Message + ": " + Complaint);
}

} // namespace gfx
