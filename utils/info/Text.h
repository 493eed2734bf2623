// The layout that all of gfx-info's output shares.
#pragma once

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

namespace gfx::info {

/// Text from a binary or a driver, on one line and with no terminal controls.
inline std::string printable(std::string Text) {
  std::ranges::replace_if(
      Text, [](unsigned char Letter) { return std::iscntrl(Letter); }, ' ');
  return Text;
}

/// Joins the words that are not empty.
inline std::string listOf(const std::vector<std::string> &Words) {
  std::string List;
  for (const std::string &Word : Words)
    if (!Word.empty())
      List.append(List.empty() ? "" : ", ").append(Word);
  return List.empty() ? "none" : List;
}

inline std::string inUnits(uint64_t Size) {
  constexpr uint64_t MiB = 1 << 20;
  return Size >= MiB ? std::to_string(Size / MiB) + " MiB"
                     : std::to_string(Size) + " bytes";
}

inline void printField(const std::string &Name, const std::string &Value) {
  std::cout << "  " << std::left << std::setw(16) << Name << ' '
            << printable(Value) << '\n';
}

} // namespace gfx::info
