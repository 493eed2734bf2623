// Sizes stacks and starts threads. std::thread can do only the second.
#include "runtime/threads/Thread.h"

#include "runtime/support/HostMemory.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <link.h>
#include <sched.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace gfx {
namespace {

/// The usual limit, which drivers count on.
constexpr size_t LeastStack = size_t{8} << 20;
/// A thousand of these leave most of the address space free.
constexpr size_t MostStack = size_t{16} << 30;
/// For the runtime's frames below a loop's body.
constexpr size_t OwnFrames = size_t{256} << 10;
/// Where address space is rationed, unlimited stacks take this fraction of it.
constexpr size_t RationShare = 4;

size_t limitOn(int Resource) {
  rlimit Limit = {};
  return getrlimit(Resource, &Limit) == 0 ? Limit.rlim_cur : RLIM_INFINITY;
}

/// The C library takes these out of a thread's stack.
size_t threadLocalBytes() {
  size_t Total = 0;
  auto Add = [](dl_phdr_info *Library, size_t, void *Sum) {
    for (const auto &Part : std::span(Library->dlpi_phdr, Library->dlpi_phnum))
      if (Part.p_type == PT_TLS)
        *static_cast<size_t *>(Sum) += Part.p_memsz + Part.p_align;
    return 0;
  };
  dl_iterate_phdr(Add, &Total);
  return Total;
}

/// What stands for no limit. A stack's pages cost nothing until they are used,
/// unless a limit or the kernel's strict mode counts them.
size_t unlimitedStack(unsigned Cores) {
  size_t Memory = sysconf(_SC_PHYS_PAGES) * PageSize;
  size_t Ration = std::min(limitOn(RLIMIT_AS), limitOn(RLIMIT_DATA));
  if (std::ifstream("/proc/sys/vm/overcommit_memory").get() == '2')
    Ration = std::min(Ration, Memory);
  return std::min({MostStack, Memory / 2, Ration / RationShare / Cores});
}

/// As it was when the runtime started.
struct Process {
  Process() {
    if (sched_getaffinity(getpid(), sizeof Mask, &Mask) == 0)
      Cores = CPU_COUNT(&Mask);
    else
      Cores = std::max(std::thread::hardware_concurrency(), 1U);
    Unlimited = unlimitedStack(Cores);
  }

  cpu_set_t Mask = {}; ///< Empty if it is not known.
  unsigned Cores;
  size_t Unlimited;
  size_t Overhead = threadLocalBytes() + OwnFrames;
};

const Process &process() {
  static const Process Only;
  return Only;
}

/// Zero until it is known. That of our own threads leaves out the overhead.
thread_local size_t OwnStack = 0;

} // namespace

unsigned countCores() { return process().Cores; }

size_t neededStack() {
  if (OwnStack == 0)
    OwnStack =
        std::max(LeastStack, gettid() == getpid() ? 0 : sizeOf(findOwnStack()));
  // The program may raise the limit at any time.
  size_t Limit = limitOn(RLIMIT_STACK);
  return std::max(OwnStack, Limit > MostStack ? process().Unlimited : Limit);
}

std::unique_ptr<Thread> Thread::start(size_t StackBytes,
                                      std::function<void()> Body) {
  std::unique_ptr<Thread> New(new (std::nothrow)
                                  Thread(StackBytes, std::move(Body)));
  pthread_attr_t Attributes;
  if (!New || pthread_attr_init(&Attributes) != 0)
    return nullptr;
  size_t Size = roundUp(StackBytes + process().Overhead, PageSize);
  New->Started = pthread_attr_setstacksize(&Attributes, Size) == 0 &&
                 pthread_create(&New->Handle, &Attributes, run, New.get()) == 0;
  pthread_attr_destroy(&Attributes);
  return New->Started ? std::move(New) : nullptr;
}

std::unique_ptr<Thread> Thread::startAside(std::function<void()> Body) {
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  std::unique_ptr<Thread> New = start(LeastStack, [Body = std::move(Body)] {
    WorksAside = true;
    Body();
  });
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  return New;
}

void *Thread::run(void *Self) {
  const auto &This = *static_cast<const Thread *>(Self);
  OwnStack = This.StackBytes;
  // The thread that started this one may be bound to a core.
  sched_setaffinity(0, sizeof(cpu_set_t), &process().Mask);
  This.Body();
  return nullptr;
}

Thread::~Thread() {
  if (Started)
    pthread_join(Handle, nullptr);
}

} // namespace gfx
