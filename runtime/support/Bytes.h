// A view of raw bytes, and the conversions between those and text.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace gfx {

using Bytes = std::span<const std::byte>;

inline Bytes asBytes(std::string_view Text) {
  return std::as_bytes(std::span(Text));
}

inline std::string asText(Bytes Raw) {
  return {reinterpret_cast<const char *>(Raw.data()), Raw.size()};
}

} // namespace gfx
