// The kernel functions of the program and of its loaded libraries.
#pragma once

#include "runtime/queue/Arguments.h"

#include <map>
#include <mutex>
#include <string_view>

namespace gfx {

/// Thread-safe. Both searches throw Refusal unless the arguments fit.
class KernelTable {
public:
  void add(const GfxKernelFunction &Function);
  void remove(const GfxKernelFunction &Function);

  /// Unit is the caller's __BASE_FILE__, at its address in the caller.
  const GfxKernelFunction &find(const char *Name, const char *Unit,
                                std::span<const Actual> Actuals);
  const GfxKernelFunction &find(void (*Address)(),
                                std::span<const Actual> Actuals);

  std::mutex Mutex; ///< Public so that fork can hold it.

private:
  std::multimap<std::string_view, const GfxKernelFunction *> ByName;
  std::multimap<uint64_t, const GfxKernelFunction *> ByAddress;
};

} // namespace gfx
