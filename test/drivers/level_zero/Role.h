// The GPU that the test driver plays, as the environment describes it. By
// default it is an integrated GPU with fp64 and no pinning route. It reports
// PoCL's limits and builds with the same options, so it shares PoCL's cache.
//
// TEST_ZE_ROLE is a list of these words, with commas between:
//
//   discrete            It is a discrete GPU, with a copy engine.
//   no-fp64, no-relaxed-limits, no-host-atomics
//                       It lacks that feature.
//   usm                 It has system USM.
//   memmap              It has ZE_extension_external_memmap_sysmem.
//   memmap-ignored      It lists that extension, but ignores its structure and
//                       returns fresh memory.
//   memmap-writable     It maps only pages that the host can write.
//   residency-ignored   It makes no memmap resident when asked. A kernel
//                       silently reads zeros there, and its stores are lost.
//   reuse-cache         It keeps a freed memmap, whose old bytes later mappings
//                       and copies see.
//   reuse-cache-later   Likewise, but only after the runtime's trial.
//   timeout             It loses the device if a command would end over 20 s
//                       after it was appended.
//   timeout-silent      Such a command just never ends.
//   import              It has zexDriverImportExternalPointer, and kernels use
//                       imports in place.
//   import-pages        Likewise, but an import takes all pages it touches.
//   import-moved        Like import, but kernels see another address.
//   import-copies-only  It accepts imports, but kernels read junk from them and
//                       their stores are lost.
//
// A word may also be a profile, such as lunar-lake, which stands for one kind
// of machine. Role.cpp lists them. Each has import, but of a release whose
// kernels run without their imports.
//
//   TEST_ZE_FAIL        A list of CALL:N:RESULT, as zeMemAllocDevice:2:memory.
//                       N+ also fails later calls. RESULT is a number, memory,
//                       unknown, or lost, which lasts.
//   TEST_ZE_LIMIT       The bytes in one allocation without relaxed limits;
//                       just under 4 GiB by default.
//   TEST_ZE_MEMORY      The bytes of device memory; 16 GiB by default.
//   TEST_ZE_DEVICE_ID   The PCI id. Without a profile it is no real GPU's.
//                       ocloc's binaries are always refused.
//   TEST_ZE_IP_VERSION  The IP version; by default the driver has none.
//   TEST_ZE_ITERATION_TIME
//                       The nanoseconds that an index of a kernel's outermost
//                       loop takes, on a clock that only waits advance.
//   TEST_ZE_COUNTS=1    Prints at exit the bytes copied and allocated, and the
//                       launches, builds and imports.
//   TEST_ZE_CALLS       A file that receives the name of each call.
//   TEST_ZE_VIOLATIONS  A file that also receives violations. The suite fails a
//                       script that leaves any there.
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
