// The timeline of GFX_TRACE, in Chrome's trace-event format.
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
