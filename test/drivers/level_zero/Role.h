// The GPU that the test driver plays, as the environment describes it.
#pragma once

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
  bool MemmapWritable = false;
  bool ResidencyIgnored = false;
  bool ReuseCache = false;
  bool ReuseCacheLater = false;
  bool NoHostAtomics = false;
  bool Timeout = false;
  bool TimeoutSilent = false;

  uint32_t Build = 0;
  uint32_t IpVersion = 0;
  uint64_t IterationTime = 0;
  uint32_t DeviceId = 0;
  uint64_t Memory = 0;
  uint64_t MaxAllocation = 0;
  bool PrintsCounts = false;
  std::vector<Fault> Faults;

  bool importsInPlace() const { return Import || ImportPages; }
  bool imports() const {
    return importsInPlace() || ImportMoved || ImportCopiesOnly;
  }
  /// From 23.30 on, a kernel runs without an import that it is given.
  bool bindsImports() const { return Build < 26918; }
};

const Role &role();

} // namespace gfx::test_driver
