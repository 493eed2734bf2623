// Maps a GfxType to the C++ type that it stands for.
#pragma once

#include "gfx/abi.h"

namespace gfx {

/// Calls Visit with a zero of the C++ type for a GfxType, if that is a number.
template <typename Fn> void withType(uint32_t Type, Fn Visit) {
  switch (Type) {
  case GFX_TYPE_I8:
    return Visit(int8_t{});
  case GFX_TYPE_U8:
    return Visit(uint8_t{});
  case GFX_TYPE_I16:
    return Visit(int16_t{});
  case GFX_TYPE_U16:
    return Visit(uint16_t{});
  case GFX_TYPE_I32:
    return Visit(int32_t{});
  case GFX_TYPE_U32:
    return Visit(uint32_t{});
  case GFX_TYPE_I64:
    return Visit(int64_t{});
  case GFX_TYPE_U64:
    return Visit(uint64_t{});
  case GFX_TYPE_F32:
    return Visit(float{});
  case GFX_TYPE_F64:
    return Visit(double{});
  default:
    return;
  }
}

/// 1 for what is not a number.
inline uint32_t sizeOfType(uint32_t Type) {
  uint32_t Size = 1;
  withType(Type, [&](auto Zero) { Size = sizeof Zero; });
  return Size;
}

} // namespace gfx
