// The timeline of GFX_TRACE, in Chrome's trace-event format.
//
// Each thread has its own track. A "launch" event holds its "compile",
// "transfer" and "kernel" events. A "pragma" only moves data or waits, and an
// "error" is what stopped the program. The times are the host's, so the runtime
// waits for each copy and kernel while it traces.
//
// Unless the name has %p, a forked child, an MPI rank other than 0 and a
// process that finds the file in use each add their process id to it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

namespace gfx {

class TraceFile;
struct Options;

using Instant = std::chrono::steady_clock::time_point;

/// The loop that a thread is working for.
struct TraceSubject {
  const std::string &Where;
  std::string_view Device;
};
inline thread_local const TraceSubject *CurrentSubject = nullptr;

struct TraceEvent {
  const char *Kind;
  Instant Start;
  Instant End;
  uint64_t BytesUp;
  uint64_t BytesDown;
  std::string Reason; ///< Of a fallback or an error.
};

inline std::atomic<TraceFile *> ActiveTrace = nullptr;
inline bool isTracing() { return ActiveTrace.load(std::memory_order_relaxed); }

/// If the settings ask for a trace. Throws Error if it cannot be written.
void startTrace(const Options &Settings);
/// A child gets a file of its own, with its first event.
void restartTraceInChild();
/// Writes at once. A failure ends the trace with a warning.
void trace(const TraceEvent &Event);

} // namespace gfx
