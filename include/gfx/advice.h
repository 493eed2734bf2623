// The advice that the compiler and the runtime both give. Programs do not
// include this header.
#ifndef GFX_ADVICE_H
#define GFX_ADVICE_H

#include "gfx/abi.h"

#include <string>

namespace gfx {

/// The clause that gives an extent to a pointer with these GfxParamFlags, as
/// OpenMP spells it or as Intel does.
inline std::string adviseClause(const std::string &Name, unsigned Flags,
                                bool OpenMP) {
  bool Written = Flags & GFX_PARAM_WRITTEN;
  if (OpenMP)
    return (Written ? "map(tofrom : " : "map(to : ") + Name + "[0:...])";
  return (Written ? "inout(" : "in(") + Name +
         (Flags & GFX_PARAM_CONTAINER ? "[0:...])" : " : length(...))");
}

} // namespace gfx

#endif
