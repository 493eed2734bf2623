// A checked view of a kernel image, and of the generated code that has a plan.
#pragma once

#include "gfx/abi.h"
#include "runtime/support/Bytes.h"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace gfx {

class Image {
public:
  /// Throws Error if the image is damaged or of a later version.
  explicit Image(const GfxImage &Header);

  const GfxImage &header() const { return *Header; }
  bool needs(GfxNeeds Feature) const { return Header->Needs & Feature; }
  /// For a kernel that needs host addresses.
  bool mayUseAtomics() const;
  unsigned hops() const {
    return (Header->Needs & GFX_NEEDS_HOPS) >> GFX_NEEDS_HOPS_SHIFT;
  }
  std::span<const GfxParam> params() const {
    return {reinterpret_cast<const GfxParam *>(Header + 1), Header->ParamCount};
  }
  std::span<const GfxPart> parts() const;
  /// Empty if there is no such part.
  Bytes part(GfxPartKind Kind, std::string_view Arch = "") const;
  std::string text(GfxPartKind Kind, std::string_view Arch = "") const;
  /// Whether it has all of these GfxResultFlags.
  bool hasResultFlags(uint32_t Flags) const {
    return (Results & Flags) == Flags;
  }
  /// The names that -mgpu-arch gave, with commas between them.
  std::string architectures() const;

private:
  const GfxImage *Header;
  uint32_t Results = 0;
};

/// An image in memory of its own, with only bitcode and a location.
class OwnedImage {
public:
  /// The rank and the location are those of Like.
  OwnedImage(const Image &Like, uint32_t Needs,
             std::span<const GfxParam> Params, Bytes Bitcode);
  explicit OwnedImage(const Image &Source)
      : OwnedImage(Source, Source.header().Needs, Source.params(),
                   Source.part(GFX_PART_BITCODE)) {}
  OwnedImage(const OwnedImage &) = delete;
  OwnedImage &operator=(const OwnedImage &) = delete;

  const Image &image() const { return View; }

private:
  std::vector<std::byte> Storage;
  Image View;
};

/// The size of a GPU's grid.
uint32_t countGroups(const GfxPlan &Plan, std::span<const uint64_t> Counts);

struct PlannedCode {
  /// Splits a plan from the code after it. Throws Error if it makes no sense.
  explicit PlannedCode(Bytes Whole);

  GfxPlan Plan;
  Bytes Code;
};

} // namespace gfx
