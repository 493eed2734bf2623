// Offers marked definitions to other files' kernels.
//
//   static float gain;                 define float @gfx.export(float %x)
//   float f(float x) {          ==>      %g = load float, ptr @gfx.global.0
//     return gain * x;                   ...
//   }                                  and a constructor that registers it
//
// Each marked definition that other files can name becomes a GfxExport, which
// is registered under its host address. A variable's export gives only its
// size. A function's bitcode defines @gfx.export, with the host's signature and
// with its own file's callees inlined. It refers to @gfx.import.N and
// @gfx.global.N, by their places in the export's two lists.
//
// In a kernel, a call of a marked declaration likewise stays as a call of
// @gfx.import.N, and entry N of GfxRegion::Imports has the callee's host
// address. Until the kernel is linked, every pointer that may reach such a call
// counts as read and written, and has no inferred span.
//
// Reductions and private variables are found only in the loop's own file, so an
// export that updates one global from many iterations has a race.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

bool hasExports(llvm::Module &M);

/// Marked loops must be outlined, and not yet replaced with launches.
void exportDefinitions(llvm::Module &M);

} // namespace gfx
