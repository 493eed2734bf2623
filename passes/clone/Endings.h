// Leaves to the host the end of an iteration that cannot return.
//
//   if (x < 0) {                     if (x < 0)
//     cerr << name << x;     ==>       gfx.ending(ENDING, @f, name, x)
//     exit(1);
//   }                                f(values): cerr << values[0] << values[1];
//                                               exit(1);
//
// That call is a message like a failed assert. The runtime calls the function,
// a GfxEnding, after the launch. It has all that the iteration would have done
// from there, so also the destructors and handlers that an exception meets.
//
// A path cannot be taken out, and so keeps the loop on the host, if it stores
// to the loop's data, uses the address of a local variable that is older than
// the path, or needs more values than a record holds.
#pragma once

#include "llvm/IR/Module.h"

namespace gfx {

/// Replaces each path that cannot return and that needs the host, if the host
/// can be given what it uses. Returns whether there were any.
bool outlineEndings(llvm::Function &Clone, llvm::Function &Iteration);

/// Whether \p Pointer is sure to lead to memory that the host has too.
bool leadsToHost(llvm::Value *Pointer);

/// Whether the code that the message \p Ending stands for names \p Object, or
/// is given a pointer into it.
bool endingUses(llvm::CallBase &Ending, llvm::Value *Object);

/// Erases the functions that no launch has come to need.
void finishEndings(llvm::Module &M);

} // namespace gfx
