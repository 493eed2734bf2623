// Intel's GPUs under the names that ocloc and -mgpu-arch give them. The drivers
// give only a PCI id. The compiler reads this file too.
#ifndef GFX_RUNTIME_INTELARCHITECTURE_H
#define GFX_RUNTIME_INTELARCHITECTURE_H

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
  Doubles Fp64;
  IdRange Ids[6];
};

// The ids are those of Intel's compute-runtime. Where ranges overlap, the first
// one counts.
// clang-format off
inline constexpr IntelArchitecture IntelArchitectures[] = {
    {"bdw",     Doubles::Slow,    {{0x1602, 0x162e}}},
    {"skl",     Doubles::Slow,    {{0x1902, 0x193d}}},
    {"aml",     Doubles::Slow,    {{0x591c, 0x591c}}},
    {"kbl",     Doubles::Slow,    {{0x5902, 0x593d}}},
    {"whl",     Doubles::Slow,    {{0x3ea0, 0x3ea4}}},
    {"cfl",     Doubles::Slow,    {{0x3e90, 0x3ea9}, {0x9ba0, 0x9ba0},
                                   {0x9bab, 0x9bab}, {0x9bc0, 0x9bc0}}},
    {"cml",     Doubles::Slow,    {{0x9b21, 0x9bf6}}},
    {"apl",     Doubles::Slow,    {{0x0a84, 0x0a84}, {0x1a84, 0x1a85},
                                   {0x5a84, 0x5a85}}},
    {"glk",     Doubles::Slow,    {{0x3184, 0x3185}}},
    {"icllp",   Doubles::Missing, {{0x8a50, 0x8a71}}},
    {"lkf",     Doubles::Missing, {{0x9840, 0x9840}}},
    {"ehl",     Doubles::Missing, {{0x4500, 0x4571}, {0x4e51, 0x4e71}}},
    {"tgllp",   Doubles::Missing, {{0x9a40, 0x9a78}, {0xff20, 0xff20}}},
    {"rkl",     Doubles::Missing, {{0x4c80, 0x4c9a}}},
    {"adl-s",   Doubles::Missing, {{0x4680, 0x4693}, {0xa780, 0xa78b}}},
    {"adl-p",   Doubles::Missing, {{0x4626, 0x462a}, {0x46a0, 0x46c3},
                                   {0xa720, 0xa721}, {0xa7a0, 0xa7ad}}},
    {"adl-n",   Doubles::Missing, {{0x46d0, 0x46d4}}},
    {"dg1",     Doubles::Missing, {{0x4905, 0x4909}}},
    {"dg2-g10", Doubles::Missing, {{0x4f80, 0x4f84}, {0x5690, 0x5692},
                                   {0x56a0, 0x56a2}, {0x56be, 0x56c0},
                                   {0x56af, 0x56af}, {0x56c2, 0x56c2}}},
    {"dg2-g11", Doubles::Missing, {{0x4f87, 0x4f88}, {0x5693, 0x5695},
                                   {0x56a5, 0x56a6}, {0x56b0, 0x56b1},
                                   {0x56ba, 0x56bd}, {0x56c1, 0x56c1}}},
    {"dg2-g12", Doubles::Missing, {{0x4f85, 0x4f86}, {0x5696, 0x5697},
                                   {0x56a3, 0x56a4}, {0x56b2, 0x56b3}}},
    {"pvc",     Doubles::Fast,    {{0x0b69, 0x0b69}, {0x0b6e, 0x0b6e},
                                   {0x0bd0, 0x0bd0}, {0x0bd5, 0x0bdb}}},
    {"mtl-u",   Doubles::Slow,    {{0x7d40, 0x7d40}, {0x7d45, 0x7d45}}},
    {"mtl-h",   Doubles::Slow,    {{0x7d55, 0x7d55}, {0x7dd5, 0x7dd5}}},
    {"arl-s",   Doubles::Slow,    {{0x7d67, 0x7d67}}},
    {"arl-u",   Doubles::Slow,    {{0x7d41, 0x7d41}}},
    {"arl-h",   Doubles::Slow,    {{0x7d51, 0x7d51}, {0x7dd1, 0x7dd1}}},
    {"lnl-m",   Doubles::Slow,    {{0x6420, 0x6420}, {0x64a0, 0x64b0}}},
    {"bmg-g21", Doubles::Slow,    {{0xe202, 0xe216}}}};
// clang-format on

/// Empty for an unknown PCI device id.
inline std::string intelArchitecture(uint32_t DeviceId) {
  for (const IntelArchitecture &Known : IntelArchitectures)
    for (auto [First, Last] : Known.Ids)
      if (First != 0 && DeviceId >= First && DeviceId <= Last)
        return Known.Name;
  return "";
}

} // namespace gfx

#endif
