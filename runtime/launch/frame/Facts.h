// Lists what is true of a launch and worth compiling its code for.
#pragma once

#include "runtime/code/Specialization.h"
#include "runtime/launch/frame/Frame.h"

namespace gfx {

/// Below this work in one launch, no size is worth a compile.
constexpr uint64_t LeastWorkForSizes = uint64_t{1} << 22;

/// For a launch in pieces, PieceLength is the length that the code is for, or 0
/// for any length.
Facts gatherFacts(const Options &Settings, const Frame &Launch, bool ForGpu,
                  std::optional<uint64_t> PieceLength = {});

/// The part of those that is about parameters.
void addParamFacts(std::span<const GfxParam> Params, const GfxArg *Args,
                   std::span<const Footprint> Footprints, bool Heavy,
                   bool Bounded, uint64_t Iterations, Facts &True);

} // namespace gfx
