// Every choice that affects the CPU's speed but not a kernel's meaning.
#include "jit/Stages.h"
#include "jit/analysis/Survey.h"

using namespace llvm;

namespace gfx {

Error chooseHostMapping(Kernel &K) {
  K.Map.Order = Survey(K).Order;
  K.Map.Plan = {1, 1, 1, {}};
  std::ranges::fill(K.Map.Plan.Tile, 1);
  K.Map.Plan.Tile[K.Map.Order.front()] = 16;
  return Error::success();
}

} // namespace gfx
