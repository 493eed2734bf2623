// Makes a finished clone into a module of its own: the kernel bitcode. Binaries
// embed it, so this format is frozen along with include/gfx/abi.h.
//
//   define void @gfx.body(i64 %i, i64 %j, ptr readonly %in, ptr writeonly %out,
//                         i32 %n, ptr noalias "gfx-reduction"="add f64 1" %sum)
//       "gfx-rank"="2"
//
// - The function is one iteration. Its first gfx-rank arguments count from 0,
//   outermost first. The rest are the image's parameters: i1 to i64, float,
//   double or ptr.
// - A pointer parameter is the only way to memory outside the iteration. What
//   was a mutable global, or a value that every iteration loads alike, has
//   become a parameter. Constant globals remain.
// - A reduction points to an accumulator that no other iteration is using, and
//   which the body updates with plain loads and stores. The attribute gives the
//   operator (add mul and or xor land lor min max fmin fmax), the element type
//   (i8 u8 i16 u16 i32 u32 i64 u64 f32 f64) and the number of elements, which
//   is 0 if only the launch knows it. The operator may also be "private", or
//   "record" for the u64 words that __gfx_record describes.
// - Calls that print or fail have become atomics and stores on a GfxLog, which
//   is a pointer parameter. So has a path that exits or throws. Its record
//   holds the host address of a GfxEnding, which is a scalar parameter, and the
//   values that the path uses.
// - Every callee is inlined. Calls that remain are to intrinsics, to <math.h>
//   functions that are declared not to set errno, or to the imports of
//   passes/link/Exports.h.
// - Inner loops keep their gfx.loop.parallel and gfx.loop.simd marks. Either
//   kind may carry reductions in phi nodes. A parallel loop whose iterations
//   update the same memory is marked simd.
// - In a kernel of teams, an iteration is a team and the body is one of its
//   threads. It then has the calls of passes/common/Team.h.
// - The triple and the data layout are the host's. There are no CPU attributes,
//   debug information or address spaces.
// - Fast-math flags and llvm.fmuladd stand where the source allowed them.
//   Nothing else may be fused or reordered.
#pragma once

#include "passes/clone/Clone.h"
#include "passes/kernel/Parameters.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace gfx {

/// Takes the body of \p C, which is empty afterwards.
std::unique_ptr<llvm::Module> extractKernel(Clone &C, const Interface &Inputs);

/// A private copy in \p Into of a constant that isEmbedded accepts.
llvm::GlobalVariable *copyTable(llvm::GlobalVariable &Table,
                                llvm::Module &Into);

/// For a body that has moved to a new module: takes the globals that it uses
/// from \p Globals, and drops the names that would make equal code differ.
void makeSelfContained(llvm::Function &Body, llvm::ValueMaterializer &Globals);

} // namespace gfx
