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
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <optional>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>
#include <xxhash.h>

namespace gfx {
namespace {

constexpr off_t MostOutputMiB = 256;

/// The socket on which a helper that serves hears of a job, and answers.
constexpr int LineNumber = 3;

thread_local KeptHelper *Kept = nullptr;

/// Its number is above those that a helper gets, even in a program that has
/// closed its own streams.
int raiseNumber(int Descriptor) {
  const File Low(Descriptor);
  return Low ? fcntl(Descriptor, F_DUPFD_CLOEXEC, LineNumber + 1) : -1;
}

int createStream() { return raiseNumber(memfd_create("gfx-jit", MFD_CLOEXEC)); }

[[noreturn]] void failToRun(const std::string &Program, int Problem) {
  throw Error("cannot run " + Program + ": " + std::strerror(Problem));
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

class Helper {
public:
  explicit Helper(const std::string &Program)
      : Program(Program), Name(Program.substr(Program.rfind('/') + 1)) {}

  /// Replaces what the streams hold.
  void give(Bytes Input) {
    if (!In || !Out || !Err || !In.resize(0) || !Out.resize(0) ||
        !Err.resize(0) || !In.write(Input))
      failToRun(Program, errno);
  }

  void start(std::span<const std::string> Words, int Line = -1) {
    // The child must ask for its own death: posix_spawn cannot, and fork would
    // run the program's handlers.
    std::string Parent = "--parent=" + std::to_string(getpid());
    std::vector<char *> Arguments = {Program.data(), Parent.data()};
    for (const std::string &Word : Words)
      Arguments.push_back(const_cast<char *>(Word.c_str()));
    Arguments.push_back(nullptr);

    posix_spawn_file_actions_t Actions;
    posix_spawn_file_actions_init(&Actions);
    posix_spawn_file_actions_adddup2(&Actions, In.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&Actions, Out.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&Actions, Err.descriptor(), STDERR_FILENO);
    if (Line >= 0)
      posix_spawn_file_actions_adddup2(&Actions, Line, LineNumber);
    // It would keep the program's pipes open, and its files locked.
    posix_spawn_file_actions_addclosefrom_np(&Actions,
                                             LineNumber + (Line >= 0));
    int Problem = posix_spawn(&Child, Arguments[0], &Actions, nullptr,
                              Arguments.data(), environ);
    posix_spawn_file_actions_destroy(&Actions);
    if (Problem)
      failToRun(Program, Problem);
  }

  /// Waits until it ends, or sends a byte down the line.
  std::vector<std::byte> takeAnswer(std::chrono::seconds Limit, int Line = -1) {
    std::optional<int> Status = wait(Limit, Line);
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

  bool hasEnded() const { return Child == 0; }
  void reap() {
    if (!hasEnded())
      TEMP_FAILURE_RETRY(waitpid(Child, nullptr, 0));
    Child = 0;
  }

private:
  /// The child's status, unless the program has taken it.
  std::optional<int> wait(std::chrono::seconds Limit, int Line) {
    const auto Deadline = std::chrono::steady_clock::now() + Limit;
    int Status = 0;
    pid_t Ended = 0;
    while ((Ended = waitpid(Child, &Status, WNOHANG)) == 0) {
      const bool Floods =
          Out.status().st_size + Err.status().st_size > MostOutputMiB << 20;
      if (Floods || std::chrono::steady_clock::now() > Deadline) {
        kill(Child, SIGKILL);
        reap();
        if (Floods)
          throw Error(Name + " wrote more than " +
                      std::to_string(MostOutputMiB) + " MiB");
        throw Error(Name + " took more than " + std::to_string(Limit.count()) +
                    " s (GFX_JIT_TIMEOUT)");
      }
      char Done = 0;
      if (pollfd Answer = {Line, POLLIN, 0};
          poll(&Answer, 1, /*milliseconds*/ 1) > 0 && read(Line, &Done, 1) == 1)
        return 0;
    }
    return Ended == std::exchange(Child, 0) ? std::optional(Status)
                                            : std::nullopt;
  }

  std::string Program, Name;
  File In{createStream()}, Out{createStream()}, Err{createStream()};
  pid_t Child = 0;
};

} // namespace

std::vector<std::byte> runFilter(const std::vector<std::string> &Command,
                                 Bytes Input, std::chrono::seconds Limit) {
  Helper Once(Command[0]);
  Once.give(Input);
  Once.start(std::span(Command).subspan(1));
  return Once.takeAnswer(Limit);
}

struct KeptHelper::Process {
  Process(const std::string &Program, std::array<int, 2> Ends)
      : Server(Program), Line(raiseNumber(Ends[0])) {
    const File Other(raiseNumber(Ends[1]));
    if (!Line || !Other)
      failToRun(Program, errno);
    Server.start(std::array<std::string, 1>{"--serve"}, Other.descriptor());
  }
  ~Process() {
    // A child of the program may have this end too, so closing is not enough.
    shutdown(Line.descriptor(), SHUT_RDWR);
    Server.reap();
  }

  Helper Server;
  const File Line;
};

KeptHelper::KeptHelper() { Kept = this; }
KeptHelper::~KeptHelper() { Kept = nullptr; }
void KeptHelper::dismiss() { Running.reset(); }

std::vector<std::byte> runJob(const std::vector<std::string> &Command,
                              Bytes Input, std::chrono::seconds Limit) {
  if (!Kept)
    return runFilter(Command, Input, Limit);
  if (!Kept->Running || Kept->Running->Server.hasEnded()) {
    std::array<int, 2> Ends = {};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0)
      failToRun(Command[0], errno);
    Kept->Running = std::make_unique<KeptHelper::Process>(Command[0], Ends);
  }
  std::string Job;
  for (const std::string &Word : Command)
    Job.append(Word).append(1, '\0');
  auto &[Server, Line] = *Kept->Running;
  Server.give(asBytes(Job.append(1, '\0').append(asText(Input))));
  send(Line.descriptor(), "", 1, MSG_NOSIGNAL);
  return Server.takeAnswer(Limit, Line.descriptor());
}

} // namespace gfx
