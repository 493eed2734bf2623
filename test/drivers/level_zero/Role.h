// The GPU that the test driver plays, as the environment describes it.
#ifndef GFX_TEST_DRIVERS_LEVEL_ZERO_ROLE_H
#define GFX_TEST_DRIVERS_LEVEL_ZERO_ROLE_H

#include <cstdint>
#include <level_zero/ze_api.h>
#include <string>
#include <vector>

namespace gfx::test_driver {

/// Makes the calls numbered First to Last, from 1, of one function fail.
struct Fault {
  std::string Call;
  uint64_t First;
  uint64_t Last;
  ze_result_t Result;
};

/// docs/testing.md explains each setting.
struct Role {
  bool Discrete = false;
  bool NoFp64 = false;
  bool NoRelaxedLimits = false;
  bool SystemUsm = false;
  bool Memmap = false;
  bool MemmapIgnored = false;
  bool Import = false;
  bool ImportPages = false;
  bool ImportMoved = false;
  bool ImportCopiesOnly = false;

  uint32_t DeviceId = 0;
  uint64_t Memory = 0;
  uint64_t MaxAllocation = 0;
  bool PrintsCounts = false;
  std::vector<Fault> Faults;

  bool importsInPlace() const { return Import || ImportPages; }
  bool imports() const {
    return importsInPlace() || ImportMoved || ImportCopiesOnly;
  }
};

const Role &role();

} // namespace gfx::test_driver

#endif
