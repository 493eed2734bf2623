// Lets host code read data that is on a device.
//
// The host evaluates a target loop's start, limit and step, which must see the
// device's data. The front end brackets them with two markers, and each load in
// between, or in a function that is called there, is preceded by a fetch:
//
//   __gfx_variable(-3, ...)
//   %n = load i32, ptr %p        ==>   __gfx_clause(-1, ..., %p, 0, 1, 4)
//   __gfx_variable(-4, ...)            __gfx_transfer(...)
//                                      %n = load i32, ptr %p
//
// A fetch is a transfer so that a kernel which inlines it drops it.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace gfx {

/// Inserts the fetches, in unoptimised code, and removes the two markers.
void insertFetches(llvm::Function &F);

} // namespace gfx
