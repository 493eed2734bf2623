// Names the loop metadata and the marker calls of docs/ir.md, and finds them in
// IR.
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
