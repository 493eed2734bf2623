// The advice that the compiler and the runtime both give. Programs do not
// include this header.
#ifndef GFX_ADVICE_H
#define GFX_ADVICE_H

#include "gfx/abi.h"

#include <string>

namespace gfx {

/// The clause that gives an extent to a pointer with these GfxParamFlags, in
/// the dialect of a loop whose GFX_CLAUSE_TARGET has \p LoopFlags.
inline std::string adviseClause(const std::string &Name, unsigned Flags,
                                unsigned LoopFlags) {
  bool Written = Flags & GFX_PARAM_WRITTEN;
  if (LoopFlags & GFX_CLAUSE_OPENACC)
    return (Written ? "copy(" : "copyin(") + Name + "[0:...])";
  if ((LoopFlags & GFX_CLAUSE_MAPPED) && !(LoopFlags & GFX_CLAUSE_HOST_LOOP))
    return (Written ? "map(tofrom : " : "map(to : ") + Name + "[0:...])";
  return (Written ? "inout(" : "in(") + Name +
         (Flags & GFX_PARAM_CONTAINER ? "[0:...])" : " : length(...))");
}

} // namespace gfx

#endif
