// Names an Intel GPU as ocloc and -mgpu-arch do. The drivers give only its id.
#ifndef GFX_RUNTIME_INTELARCHITECTURE_H
#define GFX_RUNTIME_INTELARCHITECTURE_H

#include <cstdint>
#include <string>

namespace gfx {

constexpr uint32_t IntelVendorId = 0x8086;

/// Empty for an unknown PCI device id.
inline std::string intelArchitecture(uint32_t DeviceId) {
  static constexpr struct {
    uint32_t First, Last;
    const char *Name;
  } Families[] = {{0x0bd0, 0x0bdb, "pvc"},     {0x1602, 0x163e, "bdw"},
                  {0x1902, 0x193d, "skl"},     {0x3184, 0x3185, "glk"},
                  {0x3e90, 0x3ea9, "cfl"},     {0x4626, 0x462a, "adl-p"},
                  {0x4680, 0x4693, "adl-s"},   {0x46a0, 0x46c3, "adl-p"},
                  {0x46d0, 0x46d4, "adl-n"},   {0x4905, 0x4909, "dg1"},
                  {0x4c80, 0x4c9a, "rkl"},     {0x4f80, 0x4f84, "dg2-g10"},
                  {0x5690, 0x5692, "dg2-g10"}, {0x5693, 0x5695, "dg2-g11"},
                  {0x5696, 0x5697, "dg2-g12"}, {0x56a0, 0x56a2, "dg2-g10"},
                  {0x56a3, 0x56a4, "dg2-g12"}, {0x56a5, 0x56a6, "dg2-g11"},
                  {0x5902, 0x593b, "kbl"},     {0x5a84, 0x5a85, "apl"},
                  {0x8a50, 0x8a71, "icllp"},   {0x9a40, 0x9af8, "tgllp"},
                  {0x9b21, 0x9bf6, "cml"},     {0xff20, 0xff20, "tgllp"}};

  for (const auto &Family : Families)
    if (DeviceId >= Family.First && DeviceId <= Family.Last)
      return Family.Name;
  return "";
}

} // namespace gfx

#endif
