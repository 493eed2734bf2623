// The C library's allocator, as the objects that want the shared heap define
// it. A block goes back to whichever allocator has its address.
#include "runtime/api/Process.h"

#include "runtime/api/Interpose.h"
#include "runtime/heap/Callers.h"
#include "runtime/support/Library.h"
#include "runtime/support/Override.h"

#include <bit>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

using namespace gfx;

namespace {

constexpr uint64_t MallocAlignment = alignof(std::max_align_t);

/// It may be called before any constructor has run.
template <typename Result, typename... Types> class Next {
public:
  constexpr explicit Next(const char *Name) : Name(Name) {}
  void find() {
    if (!Address.load(std::memory_order_relaxed))
      Address = findNext(Name);
  }
  Result operator()(Types... Arguments) {
    find();
    auto *Call = reinterpret_cast<Result (*)(Types...)>(
        Address.load(std::memory_order_relaxed));
    return Call ? Call(Arguments...) : Result();
  }

private:
  const char *Name;
  std::atomic<void *> Address = nullptr;
};

constinit Next<void *, size_t> NextMalloc("malloc");
constinit Next<void *, size_t, size_t> NextCalloc("calloc"),
    NextMemalign("memalign"), NextAlignedAlloc("aligned_alloc");
constinit Next<void *, void *, size_t> NextRealloc("realloc");
constinit Next<int, void **, size_t, size_t>
    NextPosixMemalign("posix_memalign");
constinit Next<void, void *> NextFree("free");
constinit Next<size_t, void *> NextUsableSize("malloc_usable_size");

void *tryAllocate(uint64_t Size, uint64_t Alignment, const void *Caller,
                  bool Zeroed = false) {
  SharedHeap *Heap = SharedHeap::active();
  return Heap && std::has_single_bit(Alignment) && isServed(Caller)
             ? Heap->allocate(Size, Alignment, Zeroed)
             : nullptr;
}

Run *runOf(const void *Block) {
  const SharedHeap *Heap = SharedHeap::active();
  return Heap ? Heap->runAt(addressOf(Block)) : nullptr;
}

/// The functions that take a block, and which of them have been called.
enum Taker { ByFree = 1, ByRealloc = 2, ByUsableSize = 4, ByAll = 7 };
std::atomic<unsigned> Reached = ByAll;

void noteCall(Taker Which) {
  if (Reached.load(std::memory_order_relaxed) != ByAll)
    Reached |= Which;
}

/// Whether all code in the process would hand our blocks back to us. Another
/// allocator has its own ways in, such as a sized 'delete'.
bool isInterposed() {
  if (!inOneObject(findNext("malloc"),
                   dlsym(RTLD_DEFAULT, "gnu_get_libc_version")))
    return false;
  auto Global = []<typename Function>(Function *, const char *Name) {
    return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, Name));
  };
  Reached = 0;
  void *Block = Global(std::realloc, "realloc")(nullptr, 1);
  Global(malloc_usable_size, "malloc_usable_size")(Block);
  Global(std::free, "free")(Block);
  return Reached.exchange(ByAll) == ByAll;
}

/// The heap and the drivers would call it back, while it may hold a lock.
bool hasOwnNew() {
  void *New = dlsym(RTLD_DEFAULT, "_Znwm");
  Dl_info Of = {};
  return !inOneObject(New, dlsym(RTLD_DEFAULT, "_ZSt15get_new_handlerv")) &&
         dladdr(New, &Of) && !std::strstr(Of.dli_fname, "libc++");
}

/// A network card keeps using the pages that MPI has once given it.
bool mayUseRdma() {
  return dlsym(RTLD_DEFAULT, "PMPI_Init") &&
         access("/dev/infiniband", F_OK) == 0;
}

void log(const std::string &Line) {
  if (runtime().Settings.Log || runtime().Settings.ShowTime)
    say(Line);
}

/// The program may still set variables, so the runtime does not start yet.
void startHeap() {
  // Later, a lookup would clear the message that 'dlerror' has for the program.
  [](auto &...Each) {
    (Each.find(), ...);
  }(NextMalloc, NextCalloc, NextMemalign, NextAlignedAlloc, NextRealloc,
    NextPosixMemalign, NextFree, NextUsableSize);
  const EarlyOptions Settings = EarlyOptions::fromEnvironment();
  if (Settings.SharedHeap == false || !mayHaveDevice(Settings.Backend))
    return;
  if (!isInterposed() || hasOwnNew()) {
    if (Settings.Log)
      say("the shared heap steps aside: the program has a sanitizer, another "
          "'malloc' or 'operator new', or a library that does not see ours");
    return;
  }
  SharedHeap::Active = new SharedHeap(
      {.Start = [] { return runtime().Devices.findDefault(); },
       .Log = log,
       .Eager = !Settings.CpuBackup,
       .MayMigrate = Settings.SharedHeap == true || !mayUseRdma()});
}

} // namespace

void __gfx_heap_start(const void *Code) {
  KeepErrno Guard;
  admitCallers(Code);
  static std::once_flag Once;
  std::call_once(Once, startHeap);
}

void *__gfx_heap_malloc(uint64_t Size, const void *Caller) {
  void *Block = tryAllocate(Size, MallocAlignment, Caller);
  return Block ? Block : NextMalloc(Size);
}

void *__gfx_heap_calloc(uint64_t Count, uint64_t Size, const void *Caller) {
  void *Block = tryAllocate(saturatingProduct(Count, Size), MallocAlignment,
                            Caller, /*Zeroed=*/true);
  return Block ? Block : NextCalloc(Count, Size);
}

void *__gfx_heap_memalign(uint64_t Alignment, uint64_t Size,
                          const void *Caller) {
  void *Block = tryAllocate(Size, Alignment, Caller);
  return Block ? Block : NextMemalign(Alignment, Size);
}

void *__gfx_heap_aligned_alloc(uint64_t Alignment, uint64_t Size,
                               const void *Caller) {
  void *Block = tryAllocate(Size, Alignment, Caller);
  return Block ? Block : NextAlignedAlloc(Alignment, Size);
}

int __gfx_heap_posix_memalign(void **Block, uint64_t Alignment, uint64_t Size,
                              const void *Caller) {
  void *New =
      Alignment < sizeof New ? nullptr : tryAllocate(Size, Alignment, Caller);
  if (!New)
    return NextPosixMemalign(Block, Alignment, Size);
  *Block = New;
  return 0;
}

void *__gfx_heap_realloc(void *Block, uint64_t Size, const void *Caller) {
  noteCall(ByRealloc);
  Run *Home = runOf(Block);
  if (!Home) {
    void *New = Block ? nullptr : tryAllocate(Size, MallocAlignment, Caller);
    return New ? New : NextRealloc(Block, Size);
  }
  if (Size != 0 && SharedHeap::resize(*Home, Size))
    return Block;
  SharedHeap &Heap = *SharedHeap::active();
  void *New = nullptr;
  if (Size != 0) {
    // With room to spare, growing by small steps takes linear time.
    const uint64_t Old = SharedHeap::usableSize(*Home);
    if (isServed(Caller))
      New = Heap.allocate(Size, MallocAlignment, /*Zeroed=*/false,
                          Size > Old ? Old / 2 : 0);
    New = New ? New : NextMalloc(Size);
    if (!New)
      return nullptr;
    std::memcpy(New, Block, std::min(Old, Size));
  }
  Heap.release(*Home, Block);
  return New;
}

void __gfx_heap_free(void *Block, const void *) {
  noteCall(ByFree);
  if (Run *Home = runOf(Block))
    SharedHeap::active()->release(*Home, Block);
  else
    NextFree(Block);
}

uint64_t __gfx_heap_malloc_usable_size(void *Block, const void *) {
  noteCall(ByUsableSize);
  const Run *Home = runOf(Block);
  return Home ? SharedHeap::usableSize(*Home) : NextUsableSize(Block);
}
