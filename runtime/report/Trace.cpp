// Each event overwrites the file's closing bracket and brings a new one. So the
// file is whole JSON however the program ends, and nothing is kept in memory.
#include "runtime/report/Trace.h"

#include "runtime/report/Report.h"
#include "runtime/support/Cancellation.h"
#include "runtime/support/Error.h"
#include "runtime/support/File.h"
#include "runtime/support/Options.h"
#include "runtime/support/Override.h"
#include "runtime/support/StandardStreams.h"

#include <cstring>
#include <nlohmann/json.hpp>
#include <sys/file.h>

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

namespace gfx {
namespace {

constexpr std::string_view Closing = "\n]\n";

/// Puts the process id for each %p.
std::string expand(std::string Pattern) {
  for (size_t At = 0; (At = Pattern.find("%p", At)) != std::string::npos;)
    Pattern.replace(At, 2, std::to_string(getpid()));
  return Pattern;
}

/// trace.json becomes trace.PID.json.
fs::path withProcessId(fs::path Path) {
  return Path.replace_extension(std::to_string(getpid()) +
                                Path.extension().string());
}

double microseconds(Duration Time) {
  return std::chrono::duration<double, std::micro>(Time).count();
}

Json describe(const TraceEvent &Event) {
  Json Arguments = Json::object();
  std::string Name = Event.Kind;
  if (const TraceSubject *Subject = CurrentSubject) {
    std::string_view Where = Subject->Where;
    size_t Colon = Where.rfind(':');
    Arguments["file"] = Where.substr(0, Colon);
    Arguments["line"] = parseNumber(Where.substr(Colon + 1)).value_or(0);
    Arguments["device"] = Subject->Device;
    Name.append(" ").append(Where.substr(Where.rfind('/') + 1));
  }
  if (Event.BytesUp != 0 || Event.BytesDown != 0) {
    Arguments["bytes_up"] = Event.BytesUp;
    Arguments["bytes_down"] = Event.BytesDown;
  }
  if (!Event.Reason.empty())
    Arguments["reason"] = Event.Reason;
  return {{"name", Name},
          {"cat", Event.Kind},
          {"ph", "X"},
          {"ts", microseconds(Event.Start.time_since_epoch())},
          {"dur", microseconds(Event.End - Event.Start)},
          {"pid", getpid()},
          {"tid", gettid()},
          {"args", Arguments}};
}

} // namespace

class TraceFile {
public:
  /// Unless IsFirst, another process has the better right to the plain name.
  TraceFile(fs::path Pattern, bool IsFirst)
      : Pattern(std::move(Pattern)), IsFirst(IsFirst) {}

  /// Throws Error.
  void open();
  void add(const Json &Event);
  /// The parent's lock may belong to a thread that the child does not have.
  TraceFile *forChild();

  const fs::path Pattern;

private:
  bool tryOpen(const fs::path &Path);
  bool isStillOurs() const;
  void append(const char *Separator, const Json &Event);

  const bool IsFirst;
  std::mutex Mutex;
  std::optional<File> Output;
  struct stat Identity = {};
  uint64_t End = 0; ///< Where the closing bracket is.
};

/// Returns false if another process is writing there.
bool TraceFile::tryOpen(const fs::path &Path) {
  ReserveStandardStreams Reserved;
  Output.emplace(
      ::open(Path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
  if (!*Output)
    throw Error(std::strerror(errno));
  Identity = Output->status();
  if (!S_ISREG(Identity.st_mode))
    throw Error("it is not a regular file");
  if (flock(Output->descriptor(), LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK)
    return false;
  if (!Output->resize(0))
    throw Error(std::strerror(errno));
  return true;
}

void TraceFile::open() {
  fs::path Path = expand(Pattern);
  if (!IsFirst && Path == Pattern)
    Path = withProcessId(Path);
  while (!tryOpen(Path))
    Path = withProcessId(Path);
  append("[\n", {{"name", "process_name"},
                 {"ph", "M"},
                 {"pid", getpid()},
                 {"args", {{"name", program_invocation_short_name}}}});
}

/// A program may close every descriptor, and then open files of its own.
bool TraceFile::isStillOurs() const {
  struct stat Now = Output ? Output->status() : Identity;
  return Now.st_dev == Identity.st_dev && Now.st_ino == Identity.st_ino;
}

void TraceFile::append(const char *Separator, const Json &Event) {
  if (!Output || !isStillOurs())
    throw Error("the program has closed the file");
  std::string Text =
      Separator + Event.dump(-1, ' ', false, Json::error_handler_t::replace);
  Text += Closing;
  if (Output->write(asBytes(Text), End)) {
    End += Text.size() - Closing.size();
    return;
  }
  std::string Problem = std::strerror(errno);
  std::ignore = Output->write(asBytes(Closing), End) &&
                Output->resize(End + Closing.size());
  throw Error(Problem);
}

void TraceFile::add(const Json &Event) {
  std::lock_guard Lock(Mutex);
  if (!Output)
    open();
  append(",\n", Event);
}

TraceFile *TraceFile::forChild() {
  if (isStillOurs())
    Output.reset();
  return new TraceFile(Pattern, false);
}

void startTrace(const Options &Settings) {
  if (Settings.TraceFile.empty())
    return;
  auto New = std::make_unique<TraceFile>(Settings.TraceFile, !isLaterRank());
  try {
    New->open();
  } catch (const Error &Problem) {
    throw Error("GFX_TRACE='" + Settings.TraceFile.string() +
                "' is not valid: use a file that can be written (" +
                Problem.what() + ")");
  }
  ActiveTrace = New.release();
}

void restartTraceInChild() {
  if (TraceFile *Parents = ActiveTrace)
    ActiveTrace = Parents->forChild();
}

void trace(const TraceEvent &Event) {
  TraceFile *Active = ActiveTrace;
  if (!Active)
    return;
  KeepErrno Guard;
  PostponeCancel Postponed;
  try {
    Active->add(describe(Event));
  } catch (const std::exception &Problem) {
    if (ActiveTrace.exchange(nullptr))
      say("warning: the trace in '" + Active->Pattern.string() +
          "' ends here: " + Problem.what());
  }
}

} // namespace gfx
