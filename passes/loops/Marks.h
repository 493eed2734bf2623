// Names the loop metadata and the marker calls, and finds them in IR.
// docs/internals/ir.md defines the metadata, and this comment the markers.
//
// A marker is a call by which a front end says what metadata cannot, because it
// needs run-time values. All have C linkage, and the pass removes every call.
//
//   uint64_t __gfx_loop(int offload, uint64_t count, const char *file,
//                       unsigned line, unsigned column);
//   void __gfx_simd(void);
//
// These two are for a front end that, like clang, cannot write loop metadata.
// __gfx_simd marks the innermost loop that contains it. __gfx_loop returns 0.
// It is the only marker that may throw, so that its landing pad serves the
// launch. It starts a loop of exactly this form, whose k and n the body does
// not change:
//
//   for (uint64_t k = __gfx_loop(1, n, "blur.c", 41, 3); k < n; ++k) { ... }
//
// Variables that are declared after k and used only in the body belong to one
// iteration.
//
//   void __gfx_clause(int kind, int flags, const char *name, const void *base,
//                     int64_t first, int64_t count, int64_t size);
//   void __gfx_transfer(const char *file, unsigned line, unsigned column);
//
// __gfx_clause has the fields of a GfxClause. A clause belongs to the first
// marked loop or __gfx_transfer that follows it, and must dominate that.
// __gfx_transfer applies its clauses without running a loop.
// passes/common/Frontend.h adds two negative kinds.
//
//   void __gfx_variable(int op, int type, const void *base, int64_t first,
//                       int64_t count, int64_t size);
//
// This stands at the start of a loop's body, after __gfx_simd if that is there.
// It declares that count elements of size bytes, from element first of base,
// are private (GFX_OP_PRIVATE) or a reduction. op and type are a constant GfxOp
// and GfxType. passes/common/Frontend.h adds negative operators, which are only
// for unoptimised IR.
//
//   int64_t __gfx_team(int op, int64_t a, int64_t b, int64_t c, int64_t d);
//   void *__gfx_team_memory(int op, const void *pointer, int64_t size);
//
// A team is an iteration of an offloaded loop, and its parallel region is a
// parallel loop over its threads. op is a TeamOp or a TeamMemoryOp of
// passes/common/Frontend.h. These markers too are only for unoptimised IR. A
// scope lasts for all that its marker dominates, and callees that ask about the
// team are inlined into it.
//
//   void __gfx_serial(void);
//
// This stands in a loop that nobody has declared parallel, on a path where the
// body has changed the loop's counter or its limit. Unless the pass can remove
// that path, the loop runs in order.
//
//   int __gfx_offloads(int possible, const char *reason);
//
// This is for the C++ algorithms. The pass copies the functions of
// std::__gfx_par for each call from outside them. The marker becomes 1 if
// reason is empty and a device can run every loop of that copy. Otherwise it
// becomes 0, with a remark.
#pragma once

#include "passes/support/Diagnostics.h"
#include "llvm/IR/InstrTypes.h"

namespace gfx {

namespace mark {
inline constexpr llvm::StringLiteral Offload = "gfx.loop.offload";
inline constexpr llvm::StringLiteral Parallel = "gfx.loop.parallel";
inline constexpr llvm::StringLiteral Simd = "gfx.loop.simd";
inline constexpr llvm::StringLiteral Location = "gfx.loop.location";
} // namespace mark

namespace marker {
inline constexpr llvm::StringLiteral Loop = "__gfx_loop";
inline constexpr llvm::StringLiteral Simd = "__gfx_simd";
inline constexpr llvm::StringLiteral Clause = "__gfx_clause";
inline constexpr llvm::StringLiteral Transfer = "__gfx_transfer";
inline constexpr llvm::StringLiteral Variable = "__gfx_variable";
inline constexpr llvm::StringLiteral Team = "__gfx_team";
inline constexpr llvm::StringLiteral TeamMemory = "__gfx_team_memory";
inline constexpr llvm::StringLiteral Serial = "__gfx_serial";
/// Not among the others, since a kernel cannot drop it.
inline constexpr llvm::StringLiteral Offloads = "__gfx_offloads";
inline constexpr llvm::StringLiteral All[] = {
    Loop, Simd, Clause, Transfer, Variable, Team, TeamMemory, Serial};

/// The operands of __gfx_clause, which are also the fields of a GfxClause.
enum ClauseOperand {
  ClauseKind,
  ClauseFlags,
  ClauseName,
  ClauseBase,
  ClauseFirst,
  ClauseCount,
  ClauseSize,
  ClauseOperandCount
};

enum VariableOperand {
  VariableOp,
  VariableType,
  VariableBase,
  VariableFirst,
  VariableCount,
  VariableSize
};

/// On a __gfx_variable call: the variable is a member of a struct, so its
/// address may also be the way to its neighbours.
inline constexpr llvm::StringLiteral MemberAttribute = "gfx-member";
} // namespace marker

/// On a kernel function that may use a GPU, and on the iterations of its loops.
inline constexpr llvm::StringLiteral KernelAttribute = "gfx-kernel";

/// \p V if it calls or invokes the function \p Name, and otherwise null.
llvm::CallBase *asCallTo(llvm::Value *V, llvm::StringRef Name);

llvm::SmallVector<llvm::CallBase *> callsTo(llvm::Function &F,
                                            llvm::StringRef Name);

/// Erases a call whose result is unused, or an invoke and its unwind edge.
void eraseCall(llvm::CallBase &Call);

/// The text of a constant C string operand, or nothing.
llvm::StringRef stringOperand(const llvm::CallBase &Call, unsigned Index);

/// The place in a marker's last three operands: file, line and column.
Place placeOperands(const llvm::CallBase &Marker);

bool hasMark(llvm::MDNode *LoopId, llvm::StringRef Mark);

/// Whether the loop's iterations are declared independent.
bool isMarked(llvm::MDNode *LoopId);
bool hasMarkedLoop(const llvm::Function &F);

/// A new loop id: the entries of \p LoopId, which may be null, \p Mark and, if
/// it is known, \p Where.
llvm::MDNode *withMark(llvm::LLVMContext &Context, llvm::MDNode *LoopId,
                       llvm::StringRef Mark, const Place &Where = {});

/// When a marked loop folds away, LLVM hands its mark to a loop that has no
/// metadata, or only places in the source. This gives each such loop some.
void keepMarksApart(llvm::Function &F);

Place placeOf(llvm::MDNode *LoopId);

} // namespace gfx
