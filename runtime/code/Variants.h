// The code that has been loaded for one loop on one device.
#pragma once

#include "gfx/abi.h"
#include "runtime/code/Specialization.h"
#include "runtime/device/Device.h"

#include <deque>

namespace gfx {

struct Variant {
  GfxPlan Plan = {};
  std::unique_ptr<Kernel> OnGpu;
  GfxHostKernel *OnCpu = nullptr;
  bool TakesPiece = false;  ///< Its last argument is a piece's first index.
  bool AlwaysHeavy = false; ///< The CPU shares out even its smallest launch.
  const char *Origin = "";  ///< For the log: "aot", "cache", "jit" or "spirv".
  std::string Options;      ///< For the log: what it assumes.
  std::string Failure;      ///< Why it has no code, or only general code.
};

class Variants {
public:
  /// The variant for these facts. Load(Facts, Variant) fills in a new one, and
  /// holds up only the threads that want the same. Its Error is remembered.
  template <typename Fn> const Variant &get(Facts True, Fn Load) {
    return fill(choose(std::move(True)), Load);
  }

  /// Likewise for the binary that the program carries, which assumes nothing.
  template <typename Fn> const Variant &getNative(Fn Load) {
    return fill(Native, Load);
  }

private:
  struct Slot {
    Facts Assumed;
    Variant Code;
    std::mutex Loading;
    std::atomic<bool> Ready = false;
  };

  template <typename Fn> static const Variant &fill(Slot &Chosen, Fn Load) {
    if (Chosen.Ready.load(std::memory_order_acquire))
      return Chosen.Code;
    std::lock_guard Lock(Chosen.Loading);
    try {
      if (!Chosen.Ready)
        Load(Chosen.Assumed, Chosen.Code);
    } catch (const Error &Problem) {
      if (Problem.deviceLost())
        throw;
      Chosen.Code.Failure = Problem.what();
    }
    Chosen.Ready = true;
    return Chosen.Code;
  }

  Slot &choose(Facts True) {
    std::lock_guard Lock(Mutex);
    size_t Index = Policy.choose(std::move(True));
    if (Index == Slots.size())
      Slots.emplace_back().Assumed = Policy.factsOf(Index);
    return Slots[Index];
  }

  std::mutex Mutex;
  Specializer Policy;
  std::deque<Slot> Slots;
  Slot Native;
};

} // namespace gfx
