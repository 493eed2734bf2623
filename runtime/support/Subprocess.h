// Runs a helper program as a filter.
#pragma once

#include "runtime/support/Bytes.h"

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace gfx {

/// Gives Input to the program Command[0] and returns its output, less the
/// XXH3-64 checksum that must end it. If the program fails or is too slow,
/// throws an Error with what it wrote to standard error.
///
/// Its first argument is --parent=PID, so that it can end with this process.
std::vector<std::byte> runFilter(const std::vector<std::string> &Command,
                                 Bytes Input, std::chrono::seconds Limit);

/// While it lives, runJob on this thread gives one job after another to the
/// same process. Starting gfx-jit takes longer than most kernels do.
class KeptHelper {
public:
  KeptHelper();
  KeptHelper(const KeptHelper &) = delete;
  KeptHelper &operator=(const KeptHelper &) = delete;
  ~KeptHelper();

  /// Ends the process, if there is one. A later job starts another.
  void dismiss();

private:
  friend std::vector<std::byte> runJob(const std::vector<std::string> &, Bytes,
                                       std::chrono::seconds);
  struct Process;
  std::unique_ptr<Process> Running;
};

/// runFilter, for a command that the program also takes under --serve.
std::vector<std::byte> runJob(const std::vector<std::string> &Command,
                              Bytes Input, std::chrono::seconds Limit);

} // namespace gfx
