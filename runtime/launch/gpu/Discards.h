// Keeps from the host what a kernel writes under map(to) or map(alloc).
#pragma once

#include "runtime/launch/frame/Frame.h"
#include "runtime/launch/gpu/Placement.h"

namespace gfx {

/// While it lives, such memory is present, if it was not already.
class Discards {
public:
  Discards(const Frame &Launch, const Placement &Place);
  Discards(const Discards &) = delete;
  ~Discards();

  bool empty() const { return Maps.empty(); }

private:
  const Frame &Launch;
  GfxClause Source = {GFX_CLAUSE_IN,
                      GFX_CLAUSE_MAPPED | GFX_CLAUSE_ALLOC,
                      "",
                      nullptr,
                      0,
                      0,
                      0};
  std::vector<DataClause> Maps;
};

} // namespace gfx
