// Starts and combines the accumulators of reductions.
#pragma once

#include "runtime/support/Scratch.h"
#include "runtime/support/Span.h"

#include <cstddef>

namespace gfx {

/// Whether this GfxOp combines values of this GfxType.
bool isReduction(uint32_t Op, uint32_t Type);

/// An operator of the runtime's own, for a logical one under GFX_SEED_KEPT.
uint32_t keepingSeed(uint32_t Op);

/// Whether the values in these bytes are as a GfxSeedRule wants them.
bool obeysSeedRule(Span Bytes, uint32_t Type, uint32_t Rule);

/// Implements __gfx_record, once the host has the values of Fields.
const uint64_t *startRecord(std::span<const GfxVariable> Fields,
                            Scratch &Memory);

/// The variable that a reduction parameter is combined into.
GfxVariable reductionVariable(const GfxParam &Param, const GfxArg &Arg);

/// The elements in one accumulator of generated code. A length that only the
/// launch knows is rounded up, so that few variants serve all lengths.
uint64_t accumulatorLength(const GfxParam &Param, const GfxArg &Arg);
uint64_t accumulatorBytes(const GfxParam &Param, const GfxArg &Arg);

/// Gives one part's copy of a variable its first value.
void initializeCopy(const GfxVariable &Variable, std::byte *Copy);

/// Combines Count copies, Stride bytes apart, into the variable, in order.
void combineCopies(const GfxVariable &Variable, const std::byte *Copies,
                   size_t Count, size_t Stride);

} // namespace gfx
