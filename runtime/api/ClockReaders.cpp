// Walks up the stack, since a driver may read a clock through the C++ library
// or through its compiler. That takes microseconds, so it stops once it can.
#include "runtime/api/ClockReaders.h"

#include "runtime/support/Library.h"

namespace gfx {
namespace {

constexpr std::string_view BeneathUs[] = {
    "/libcuda.so",   "/libnvidia-", "/libze_", "/libigdrcl.",
    "/libintelocl.", "/libpocl",    "malloc",  "san.so"};
constexpr std::string_view CxxLibraries[] = {"/libstdc++.so", "/libc++.so"};

struct Walk {
  /// Returns whether that settles it.
  bool visit(const void *Code) {
    const link_map *Library = libraryOf(Code);
    if (!Library || IsInProgram)
      return false;
    // The runtime also calls the bodies of loops, which are the program's.
    IsRefused = isOneOf(Library->l_name, BeneathUs) ||
                (!HasReader && Library == libraryOf(&BeneathUs));
    HasReader |= !isOneOf(Library->l_name, CxxLibraries);
    IsInProgram = !*Library->l_name;
    return IsRefused || (IsInProgram && !MayHandleSignals);
  }

  const void *Caller;
  bool MayHandleSignals;
  bool IsPastCaller = false, HasReader = false, IsInProgram = false;
  bool IsRefused = false;
};

_Unwind_Reason_Code visitFrame(_Unwind_Context *Frame, void *State) {
  Walk &Now = *static_cast<Walk *>(State);
  int WasInterrupted = 0;
  const void *Code = pointerTo(_Unwind_GetIPInfo(Frame, &WasInterrupted));
  Now.IsRefused = WasInterrupted != 0;
  if (Now.IsRefused || (Now.IsPastCaller && Now.visit(Code)))
    return _URC_END_OF_STACK;
  Now.IsPastCaller |= Code == Now.Caller;
  return _URC_NO_REASON;
}

} // namespace

bool isReadByProgram(const void *Caller, bool MayHandleSignals) {
  Walk Now = {Caller, MayHandleSignals};
  if (!Now.visit(Caller))
    _Unwind_Backtrace(visitFrame, &Now);
  return !Now.IsRefused;
}

} // namespace gfx
