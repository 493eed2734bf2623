// What every call into the test driver goes through: one lock, injected faults,
// and the two ways to say no.
#pragma once

#include <functional>
#include <level_zero/ze_ddi.h>
#include <string>

namespace gfx::test_driver {

/// Thrown to return an error that a correct caller may meet.
struct Refusal {
  ze_result_t Result;
};

/// Ends the process, because the caller has broken a rule. Returning an error
/// would let a fallback hide that. The status is 86, and the rules forbid:
/// - an argument outside the driver's memory without USM, touching a memmap
///   that is not resident, atomics on host memory under no-host-atomics, a copy
///   across the edge of an allocation, a write to a read-only import, and an
///   allocation over the limit in a kernel that is not built for it;
/// - imports that overlap, a memmap of partial pages, and either one still
///   alive when the program exits with status 0, unless the device is lost;
/// - SPIR-V above 1.2, with an extension, or with doubles without fp64, and
///   inexact float division;
/// - a stale or foreign handle, destroying what has live children or unfinished
///   commands, reusing an event too early, a wait that would never end, and a
///   call from a forked child.
[[noreturn]] void violation(const std::string &What);

inline void require(bool Condition, const char *Otherwise) {
  if (!Condition)
    violation(Otherwise);
}

template <typename T> void requireType(const T *Given, ze_structure_type_t Is) {
  require(Given && Given->stype == Is, "a structure has the wrong stype");
}

bool isLost();
void loseDevice();
void declareCall(const char *Name);
/// Stops at a fault for a function that the driver does not have.
void checkFaultNames();
ze_result_t serve(const char *Name, const std::function<void()> &Body);

/// Fills a slot of a dispatch table.
template <auto Function, typename... Types>
void provide(ze_result_t (*&Slot)(Types...), const char *Name) {
  static const char *const Call = Name;
  declareCall(Name);
  Slot = [](Types... Arguments) {
    return serve(Call, [&] { Function(Arguments...); });
  };
}

/// Answers a query that is made twice: for the size, and then for the items.
template <typename Size, typename T, typename Range>
void enumerate(Size *Count, T *Out, const Range &Items) {
  if (!Out || *Count == 0) {
    *Count = std::size(Items);
    return;
  }
  *Count = std::min<Size>(*Count, std::size(Items));
  std::copy_n(std::begin(Items), *Count, Out);
}

/// For state that must outlast the program's own destructors.
template <typename T> T &immortal() {
  static T &Instance = *new T;
  return Instance;
}

} // namespace gfx::test_driver
