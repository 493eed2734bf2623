// Matches the arguments of a queued call to a kernel function's parameters.
#pragma once

#include "gfx/abi.h"
#include "runtime/queue/Status.h"

#include <functional>
#include <span>
#include <vector>

namespace gfx {

using Actual = __gfx_actual;

std::string fullNameOf(const GfxKernelFunction &Function);

/// How many arguments have to be converted. Throws Refusal if they do not fit.
unsigned countConversions(const GfxKernelFunction &Function,
                          std::span<const Actual> Actuals);

/// A call that owns copies of its converted arguments.
class BoundCall {
public:
  using SharedTest = std::function<bool(uint64_t Address)>;

  /// The arguments must fit. Throws Refusal for a pointer that is not shared.
  BoundCall(const GfxKernelFunction &Function, std::span<const Actual> Actuals,
            const SharedTest &IsShared);
  BoundCall(const BoundCall &) = delete;
  BoundCall &operator=(const BoundCall &) = delete;

  void run() const { Function.Call(Addresses.data()); }

private:
  struct alignas(64) Block {
    std::byte Bytes[64];
  };

  const GfxKernelFunction &Function;
  std::vector<Block> Storage;
  std::vector<void *> Addresses;
};

} // namespace gfx
