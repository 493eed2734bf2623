// A kernel together with the functions that it calls in other files.
#pragma once

#include "gfx/internal/link_format.h"
#include "runtime/code/Image.h"
#include "runtime/support/Options.h"

#include <optional>
#include <string>
#include <vector>

namespace gfx {

class LinkedKernel {
public:
  /// Links the region's image, from the disk cache or else with gfx-jit.
  LinkedKernel(const Options &Settings, const GfxRegion &Region);

  /// Null if it cannot be linked.
  const Image *image() const { return Code ? &Code->image() : nullptr; }
  const std::string &failure() const { return Failure; }

  /// Whether it holds code that __GFX__ selects, which the CPU must not run.
  bool isGpuOnly() const { return GpuOnly; }

  /// Adds what linking has found to a frame that the region has prepared.
  void complete(GfxFrame &Launch) const;
  /// The name of a parameter that is a global of another file, or null.
  const char *globalName(size_t Param) const;

private:
  void link(const Options &Settings, const GfxRegion &Region);
  void accept(const Image &Unlinked, Bytes Output);
  void buildImage(const Image &Unlinked, uint32_t Needs, Bytes Bitcode);

  std::vector<GfxSymbol> Globals;
  std::vector<LinkedParam> Params;
  uint32_t Cost = 0;
  bool GpuOnly = false;
  std::optional<OwnedImage> Code;
  std::string Failure;
};

} // namespace gfx
