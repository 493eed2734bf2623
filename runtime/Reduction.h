// Starts and combines the accumulators of reductions.
#ifndef GFX_RUNTIME_REDUCTION_H
#define GFX_RUNTIME_REDUCTION_H

#include "runtime/Span.h"

#include <cstddef>

namespace gfx {

/// Whether this GfxOp combines values of this GfxType.
bool isReduction(uint32_t Op, uint32_t Type);

/// The variable that a reduction parameter with this value is combined into.
GfxVariable reductionVariable(const GfxParam &Param, uint64_t Address);

/// Gives one part's copy of a variable its first value.
void initializeCopy(const GfxVariable &Variable, std::byte *Copy);

/// Combines Count copies, Stride bytes apart, into the variable, in order.
void combineCopies(const GfxVariable &Variable, const std::byte *Copies,
                   size_t Count, size_t Stride);

} // namespace gfx

#endif
