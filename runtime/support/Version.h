// Which versions of the formats in gfx/abi.h a runtime accepts.
#pragma once

#include "gfx/abi.h"
#include "runtime/support/Error.h"

namespace gfx {

/// Every version of one format, from the first up to Latest.
struct Versions {
  const char *Format;
  uint32_t Latest;

  bool accept(uint32_t Found) const { return Found >= 1 && Found <= Latest; }

  /// Throws an Error, which begins with Subject, unless Found is accepted.
  void require(uint32_t Found, const char *Subject) const {
    if (!accept(Found))
      throw Error(std::string(Subject) + " has " + Format + " version " +
                  std::to_string(Found) +
                  (Found == 0 ? ", which does not exist: recompile the program"
                              : ", and this runtime's latest is " +
                                    std::to_string(Latest) +
                                    ": install a later gfx-offload, or "
                                    "recompile the program"));
  }
};

/// Of regions, exports and kernel functions.
inline constexpr Versions AbiVersions = {"ABI", GFX_ABI_VERSION};
inline constexpr Versions ImageVersions = {"format", GFX_IMAGE_VERSION};

} // namespace gfx
