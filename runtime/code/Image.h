// A checked view of a kernel image, and of the generated code that has a plan.
#pragma once

#include "gfx/abi.h"
#include "runtime/support/Bytes.h"

#include <cstddef>
#include <span>
#include <string>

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
  std::span<const GfxParam> params() const;
  std::span<const GfxPart> parts() const;
  /// Empty if there is no such part.
  Bytes part(GfxPartKind Kind, std::string_view Arch = "") const;
  std::string text(GfxPartKind Kind, std::string_view Arch = "") const;
  /// The names that -mgpu-arch gave, with commas between them.
  std::string architectures() const;

private:
  const GfxImage *Header;
};

struct PlannedCode {
  /// Splits a plan from the code after it. Throws Error if it makes no sense.
  explicit PlannedCode(Bytes Whole);

  GfxPlan Plan;
  Bytes Code;
};

} // namespace gfx
