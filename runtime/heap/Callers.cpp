// Sorts the loaded objects by name, and keeps the addresses of their code.
#include "runtime/heap/Callers.h"

#include "runtime/device/DriverUse.h"
#include "runtime/support/Span.h"

#include <atomic>
#include <link.h>
#include <span>
#include <string_view>
#include <unistd.h>
#include <unwind.h>

namespace gfx {
namespace {

/// These call the program, and hold no lock meanwhile.
constexpr std::string_view Neutral[] = {"libc.so", "libpthread", "libomp",
                                        "libiomp", "libgomp"};
constexpr std::string_view Excluded[] = {
    "ld-linux", "libgcc_s",  "libgfxrt", "libcuda",    "libnvidia",
    "libze_",   "libOpenCL", "libmpi",   "libopen-",   "libpmi",
    "libucp",   "libucs",    "libuct",   "libibverbs", "libfabric"};

/// It only grows, and takes no lock to read.
class CodeList {
public:
  bool has(uint64_t Address) const {
    return std::any_of(Ranges, Ranges + Count.load(std::memory_order_acquire),
                       [&](Span Code) { return contains(Code, Address); });
  }
  /// The loader keeps its callers apart.
  void add(Span Code) {
    if (Count == std::size(Ranges) || has(Code.Begin))
      return;
    Ranges[Count] = Code;
    ++Count;
  }

private:
  Span Ranges[512] = {};
  std::atomic<size_t> Count = 0;
};

constinit CodeList Served, Passed, Ours, CxxLibrary;

struct ThreadState {
  unsigned Depth;
  enum { Unknown, Programs, Foreign } Owner;
};
thread_local ThreadState Thread = {};

struct Search {
  uint64_t Wanted;
  bool IsFirst;
};

int sortObject(dl_phdr_info *Object, size_t, void *Context) {
  const Search &For = *static_cast<const Search *>(Context);
  Span Code = {};
  for (const auto &Part : std::span(Object->dlpi_phdr, Object->dlpi_phnum))
    if (Part.p_type == PT_LOAD && (Part.p_flags & PF_X))
      Code = hull(Code, spanOf(pointerTo(Object->dlpi_addr + Part.p_vaddr),
                               Part.p_memsz));
  std::string_view Name = Object->dlpi_name;
  Name.remove_prefix(Name.rfind('/') + 1);
  auto Starts = [&](std::string_view Start) { return Name.starts_with(Start); };
  if (contains(Code, reinterpret_cast<uint64_t>(&sortObject)))
    Ours.add(Code);
  if (Starts("libstdc++") || Starts("libc++"))
    CxxLibrary.add(Code);
  if (std::ranges::any_of(Neutral, Starts))
    Passed.add(Code);
  else if (contains(Code, For.Wanted) ||
           (For.IsFirst && std::ranges::none_of(Excluded, Starts)))
    Served.add(Code);
  return 0;
}

struct Walk {
  bool InHeap = true; ///< All frames so far are the heap's own.
  bool IsSafe = true;
};

_Unwind_Reason_Code checkFrame(_Unwind_Context *Frame, void *Context) {
  Walk &So = *static_cast<Walk *>(Context);
  const uint64_t Address = _Unwind_GetIP(Frame);
  So.InHeap &= Ours.has(Address);
  So.IsSafe =
      So.InHeap || Address == 0 || Served.has(Address) || Passed.has(Address);
  return So.IsSafe ? _URC_NO_REASON : _URC_END_OF_STACK;
}

_Unwind_Reason_Code noteOwner(_Unwind_Context *Frame, void *) {
  const uint64_t Address = _Unwind_GetIP(Frame);
  if (Address != 0 && !Passed.has(Address) && !CxxLibrary.has(Address))
    Thread.Owner = Served.has(Address) || Ours.has(Address)
                       ? ThreadState::Programs
                       : ThreadState::Foreign;
  return _URC_NO_REASON;
}

/// A driver's own threads come to us through 'operator new'. The outermost
/// frame tells who has started this one.
bool isProgramsThread() {
  if (Thread.Owner == ThreadState::Unknown) {
    const OutsideHeap Plainly;
    Thread.Owner = ThreadState::Programs;
    if (gettid() != getpid())
      _Unwind_Backtrace(noteOwner, nullptr);
  }
  return Thread.Owner == ThreadState::Programs;
}

} // namespace

void admitCallers(const void *Code) {
  if (Served.has(addressOf(Code)))
    return;
  static std::atomic_flag Began;
  Search For = {addressOf(Code), !Began.test_and_set()};
  dl_iterate_phdr(sortObject, &For);
}

/// The loader allocates as it sets up thread-local variables, so the address is
/// looked at first.
bool isServed(const void *Caller) {
  return Served.has(addressOf(Caller)) && Thread.Depth == 0 &&
         !DriverUse::isOnThisThread() && isProgramsThread();
}

bool mayCallDriver() {
  Walk So;
  _Unwind_Backtrace(checkFrame, &So);
  return So.IsSafe;
}

OutsideHeap::OutsideHeap() { ++Thread.Depth; }
OutsideHeap::~OutsideHeap() { --Thread.Depth; }

} // namespace gfx
