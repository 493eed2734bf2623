// Turns clang's loop markers into metadata.
//
//   %k = alloca i64
//   %local = alloca float                 header:
//   store (call @__gfx_loop(1, %n)), %k     %k = phi i64 [0], [%next]
//   ...                              ==>  body:
//   br label %header                        %local = alloca float
//                                           ...
//                                           br label %header, !llvm.loop !0
//                                         !0 = !{!0, !{!"gfx.loop.offload"}}
//
// The call of __gfx_loop stays, unused, to show where the launch unwinds to.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Reports an error and returns false if \p M declares a marker wrongly.
bool checkMarkerTypes(llvm::Module &M);

/// Returns whether \p F had any markers.
bool readMarkers(llvm::Function &F);

} // namespace gfx
