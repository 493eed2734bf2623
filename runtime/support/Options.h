// The settings that the environment gives the runtime.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gfx {

/// docs/reference/options.md describes each variable.
struct Options {
  static constexpr unsigned MostWorkers = 4096;

  std::string Backend = "auto";
  unsigned DeviceNumber = 0;
  unsigned LocalRank = 0; ///< 0 if GFX_DEVICE has a number.
  bool CpuBackup = true;
  bool ZeroCopy = true;
  bool Jit = true;
  bool Specialize = false;
  bool ForceHeavy = false;
  bool ShowTime = false;
  bool Log = false;
  bool Verify = false;
  bool RunAhead = true;
  /// The C library's clocks wait for launches. No variable sets this.
  bool ClocksWait = false;
  /// A signal handler may be what reads one.
  bool MayHandleSignals = false;
  unsigned Workers = 0; ///< 0 means one for each core.
  unsigned MaxThreads = MostWorkers;
  unsigned JitTimeout = 120;          ///< In seconds.
  std::optional<unsigned> JitThreads; ///< None leaves it to the machine.
  uint64_t DeviceMemory = UINT64_MAX; ///< In bytes.
  uint64_t HostJitWork = uint64_t{1} << 29;
  uint64_t LaunchWork = 0;                ///< 0 leaves it to the device.
  std::optional<unsigned> GpuTimeout;     ///< In seconds; 0 for none.
  uint64_t CacheSize = uint64_t{1} << 28; ///< In bytes.

  std::string Plan; ///< For gfx-jit; empty leaves the choice to it.
  std::filesystem::path CacheDir;  ///< Empty for no cache.
  std::filesystem::path Libdevice; ///< Empty when there is none.
  std::filesystem::path TraceFile; ///< Empty for no trace.
  std::filesystem::path DumpDir;   ///< Empty for no dump.
  std::filesystem::path JitProgram;
  std::filesystem::path OrcLibrary;

  /// Throws an Error that lists the good values of a bad variable.
  static Options fromEnvironment(std::span<const std::string_view> Backends);
};

/// What must be known before main. The runtime reads these again
/// when it starts, and reports bad values then.
struct EarlyOptions {
  std::string Backend;
  std::optional<bool> SharedHeap;
  bool CpuBackup;
  bool Log;
  /// No variable forbids threads that work ahead, or wants to see all the work.
  bool MayWorkAside;

  static EarlyOptions fromEnvironment();
};

/// Whether MPI has started this process, and not as the first of its job.
bool isLaterRank();

/// A whole decimal number, and nothing else.
std::optional<uint64_t> parseNumber(std::string_view Text);

/// ACC_DEVICE_TYPE, in lower case.
std::string openACCDeviceType();

} // namespace gfx
