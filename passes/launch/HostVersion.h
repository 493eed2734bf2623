// Builds the function that runs a loop on the CPU.
//
//   host(captures, begin, end, copies)
//     for (i = begin[0]; i < end[0]; ++i)
//       for (j = begin[1]; j < end[1]; ++j)
//         the user's code, with copies[k] in place of the k-th variable
#pragma once

#include "passes/clone/Invariants.h"
#include "passes/variables/Variables.h"

namespace gfx {

/// Starts the host version: it unpacks the captures, with \p Replaced ones
/// taken from the copies, and calls a function that has no body yet.
llvm::Function &startHostVersion(const ForCall &Loop, Invariants &Invariant,
                                 llvm::ArrayRef<Variable> Replaced);

/// Adds the loops. Offloaded loops inside \p Loop must be launches by now.
void finishHostVersion(llvm::Function &Host, const ForCall &Loop,
                       unsigned Rank);

/// LLVM inlines a local function of any size that has one caller. Where the
/// host version has become the second, this gives it a copy of the function, so
/// that the program's own loop is optimised as it would be without us.
void separateCallees(llvm::Function &Host);

} // namespace gfx
