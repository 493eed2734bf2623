// The code that has been loaded for one loop on one device.
#pragma once

#include "gfx/abi.h"
#include "runtime/code/Specialization.h"
#include "runtime/device/Device.h"

#include <deque>

namespace gfx {

struct Variant {
  GfxPlan Plan = {};
  std::shared_ptr<Kernel> OnGpu;
  GfxHostKernel *OnCpu = nullptr;
  bool TakesPiece = false;    ///< Its last argument is a piece's first index.
  bool IsFromBitcode = false; ///< gfx-jit has made it, now or before.
  bool AlwaysHeavy = false;   ///< The CPU shares out even its smallest launch.
  const char *Origin = ""; ///< For the log: "aot", "cache", "jit" or "spirv".
  std::string Options;     ///< For the log: what it assumes.
  std::string Failure;     ///< Why it has no code, or only general code.
};

class Commission;

class Variants {
public:
  struct Slot {
    /// Load(Facts, Variant) fills in a new one, and holds up only the threads
    /// that want the same. Its Error is remembered.
    template <typename Fn> const Variant &fill(Fn Load) {
      if (Ready.load(std::memory_order_acquire))
        return Code;
      std::lock_guard Lock(Loading);
      try {
        if (!Ready)
          Load(Assumed, Code);
      } catch (const Error &Problem) {
        if (Problem.deviceLost())
          throw;
        Code.Failure = Problem.what();
      }
      Ready = true;
      return Code;
    }

    Facts Assumed;
    Variant Code;
    std::mutex Loading;
    std::atomic<bool> Ready = false;

    // While another thread makes Code, launches use more general code.
    std::shared_ptr<Commission> Coming;
    Variant Interim;
    double InterimTime = 0; ///< Theirs so far, in microseconds.
  };

  Slot &choose(Facts True, uint64_t Work) {
    std::lock_guard Lock(Mutex);
    size_t Index = Policy.choose(std::move(True), Work);
    if (Index == Slots.size())
      Slots.emplace_back().Assumed = Policy.factsOf(Index);
    return Slots[Index];
  }

  /// The binary that the program carries, which assumes nothing.
  Slot Native;

private:
  std::mutex Mutex;
  Specializer Policy;
  std::deque<Slot> Slots;
};

} // namespace gfx
