// What `gfx-jit --link` reads and writes. The runtime includes this too, and is
// always built together with gfx-jit.
//
// The input is a kernel and the exports that it leads to. The output is
// ordinary kernel bitcode, with those inlined and with the true flags and
// needs. The runtime caches it by the contents of the input.
#pragma once

#include <cstdint>

namespace gfx {

/// The input is a sequence of these, each followed by a 32-bit member number
/// for every import, a 32-bit global number for every global, and then its
/// bitcode. Member 0 is the kernel. No member leads back to itself.
struct LinkMember {
  uint32_t ImportCount;
  uint32_t GlobalCount;
  uint32_t BitcodeSize;
};

/// The output is one of these, its LinkedParams, and then kernel bitcode.
struct LinkResult {
  uint32_t Needs; ///< GfxNeeds.
  uint32_t Cost;  ///< Instructions that linking has added.
  uint32_t ParamCount;
};

/// The kernel's own parameters come first, and keep their numbers.
struct LinkedParam {
  enum Origin : uint32_t {
    Own,
    Global,   ///< A pointer to the global whose number is Source.
    AddressOf ///< A scalar: the host's value of the earlier pointer Source.
  };

  Origin From;
  uint32_t Source;
  uint32_t Flags; ///< GfxParamFlags.
};

} // namespace gfx
