// Intel's GPUs under the names that ocloc and -mgpu-arch give them. The
// compiler reads this file too.
#pragma once

#include <cstdint>
#include <string>

namespace gfx {

constexpr uint32_t IntelVendorId = 0x8086;

/// For Intel's compiler, whether Level Zero or ocloc runs it.
constexpr const char *IntelBuildOptions =
    "-ze-fp32-correctly-rounded-divide-sqrt "
    "-ze-opt-greater-than-4GB-buffer-required";

enum class Doubles { Missing, Slow, Fast };

struct IntelArchitecture {
  struct IdRange {
    uint16_t First, Last;
  };

  const char *Name;
  /// The first two numbers of its IP version. Code runs on all that share them.
  const char *Release;
  Doubles Fp64;
  IdRange Ids[6];
};

// Released programs hold these names, and drivers before 23.09 give only a PCI
// id. A newer GPU needs no row: it goes by its release. The numbers are those
// of Intel's compute-runtime. Where rows overlap, the first one counts.
// clang-format off
inline constexpr IntelArchitecture IntelArchitectures[] = {
    {"bdw",     "8.0",   Doubles::Slow,    {{0x1602, 0x162e}}},
    {"skl",     "9.0",   Doubles::Slow,    {{0x1902, 0x193d}}},
    {"aml",     "9.6",   Doubles::Slow,    {{0x591c, 0x591c}}},
    {"kbl",     "9.1",   Doubles::Slow,    {{0x5902, 0x593d}}},
    {"whl",     "9.5",   Doubles::Slow,    {{0x3ea0, 0x3ea4}}},
    {"cfl",     "9.2",   Doubles::Slow,    {{0x3e90, 0x3ea9}, {0x9ba0, 0x9ba0},
                                            {0x9bab, 0x9bab}, {0x9bc0, 0x9bc0}}},
    {"cml",     "9.7",   Doubles::Slow,    {{0x9b21, 0x9bf6}}},
    {"apl",     "9.3",   Doubles::Slow,    {{0x0a84, 0x0a84}, {0x1a84, 0x1a85},
                                            {0x5a84, 0x5a85}}},
    {"glk",     "9.4",   Doubles::Slow,    {{0x3184, 0x3185}}},
    {"icllp",   "11.0",  Doubles::Missing, {{0x8a50, 0x8a71}}},
    {"lkf",     "11.1",  Doubles::Missing, {{0x9840, 0x9840}}},
    {"ehl",     "11.2",  Doubles::Missing, {{0x4500, 0x4571}, {0x4e51, 0x4e71}}},
    {"tgllp",   "12.0",  Doubles::Missing, {{0x9a40, 0x9a78}, {0xff20, 0xff20}}},
    {"rkl",     "12.1",  Doubles::Missing, {{0x4c80, 0x4c9a}}},
    {"adl-s",   "12.2",  Doubles::Missing, {{0x4680, 0x4693}, {0xa780, 0xa78b}}},
    {"adl-p",   "12.3",  Doubles::Missing, {{0x4626, 0x462a}, {0x46a0, 0x46c3},
                                            {0xa720, 0xa721}, {0xa7a0, 0xa7ad}}},
    {"adl-n",   "12.4",  Doubles::Missing, {{0x46d0, 0x46d4}}},
    {"dg1",     "12.10", Doubles::Missing, {{0x4905, 0x4909}}},
    {"dg2-g10", "12.55", Doubles::Missing, {{0x4f80, 0x4f84}, {0x5690, 0x5692},
                                            {0x56a0, 0x56a2}, {0x56be, 0x56c0},
                                            {0x56af, 0x56af}, {0x56c2, 0x56c2}}},
    {"dg2-g11", "12.56", Doubles::Missing, {{0x4f87, 0x4f88}, {0x5693, 0x5695},
                                            {0x56a5, 0x56a6}, {0x56b0, 0x56b1},
                                            {0x56ba, 0x56bd}, {0x56c1, 0x56c1}}},
    {"dg2-g12", "12.57", Doubles::Missing, {{0x4f85, 0x4f86}, {0x5696, 0x5697},
                                            {0x56a3, 0x56a4}, {0x56b2, 0x56b3}}},
    {"pvc",     "12.60", Doubles::Fast,    {{0x0b69, 0x0b69}, {0x0b6e, 0x0b6e},
                                            {0x0bd0, 0x0bd0}, {0x0bd5, 0x0bdb}}},
    {"pvc-vg",  "12.61", Doubles::Fast,    {{0x0bd4, 0x0bd4}}},
    {"mtl-u",   "12.70", Doubles::Slow,    {{0x7d40, 0x7d40}, {0x7d45, 0x7d45}}},
    {"mtl-h",   "12.71", Doubles::Slow,    {{0x7d55, 0x7d55}, {0x7dd5, 0x7dd5}}},
    {"arl-s",   "12.70", Doubles::Slow,    {{0x7d67, 0x7d67}}},
    {"arl-u",   "12.70", Doubles::Slow,    {{0x7d41, 0x7d41}}},
    {"arl-h",   "12.74", Doubles::Slow,    {{0x7d51, 0x7d51}, {0x7dd1, 0x7dd1}}},
    {"lnl-m",   "20.4",  Doubles::Slow,    {{0x6420, 0x6420}, {0x64a0, 0x64b0}}},
    {"bmg-g21", "20.1",  Doubles::Slow,    {{0xe202, 0xe216}}},
    {"bmg-g31", "20.2",  Doubles::Slow,    {{0xe220, 0xe223}}},
    {"ptl-u",   "30.1",  Doubles::Slow,    {{0xb090, 0xb090}}},
    {"ptl-h",   "30.0",  Doubles::Slow,    {{0xb080, 0xb0b0}}},
    {"wcl",     "30.3",  Doubles::Slow,    {{0xfd80, 0xfd81}}},
    {"nvl-u",   "30.5",  Doubles::Slow,    {{0xd741, 0xd742}, {0xd745, 0xd745}}},
    {"nvl-s",   "30.4",  Doubles::Slow,    {{0xd740, 0xd744}}},
    {"nvl-p",   "35.10", Doubles::Slow,    {{0xd74a, 0xd75f}}}};
// clang-format on

/// Empty if neither number tells.
inline std::string intelArchitecture(uint32_t DeviceId, uint32_t IpVersion) {
  for (const IntelArchitecture &Known : IntelArchitectures)
    for (auto [First, Last] : Known.Ids)
      if (First != 0 && DeviceId >= First && DeviceId <= Last)
        return Known.Name;
  if (IpVersion >> 22 == 0)
    return "";
  std::string Release = std::to_string(IpVersion >> 22) + "." +
                        std::to_string(IpVersion >> 14 & 0xff);
  for (const IntelArchitecture &Known : IntelArchitectures)
    if (Release == Known.Release)
      return Known.Name;
  return Release;
}

} // namespace gfx
