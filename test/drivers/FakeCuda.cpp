// A libcuda.so.1 with a discrete and an integrated GPU. It works at once, in
// host memory, and knows only the kernels of add.ptx and every_stage.c. It ends
// the process on a call without a current context, and counts the others.
#include "runtime/backends/cuda/Api.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>

using namespace gfx::cuda;

namespace {

constexpr Result InvalidPtx = 218;
constexpr size_t CubinSize = 64;

/// Stands for a cubin: it gives the places of a kernel's parameters.
struct Layout {
  uint8_t In, Out, Addend;
  uint8_t Sums = 0; ///< Each group's sum of In, if the kernel has that.
};
constexpr std::string_view Magic = "\177ELF";

Layout layoutOf(const char *Entry) {
  if (std::strstr(Entry, "addend"))
    return {1, 2, 3};
  bool Sums = std::count(Entry, std::strchr(Entry, ')'), ',') == 4;
  return Sums ? Layout{2, 4, 3, 1} : Layout{1, 3, 2};
}

thread_local ContextObject *CurrentContext = nullptr;
std::mutex Lock;
std::map<std::string, int> Calls;

Result count(const char *Name) {
  std::lock_guard Guard(Lock);
  ++Calls[Name];
  return Success;
}

Result countInContext(const char *Name) {
  if (!CurrentContext)
    std::abort();
  return count(Name);
}

template <typename T, typename Value> Result give(T *Out, Value Answer) {
  *Out = Answer;
  return Success;
}

template <typename T> Result create(T *Out, size_t Size = 1) {
  *Out = reinterpret_cast<T>(std::aligned_alloc(256, (Size / 256 + 1) * 256));
  return countInContext("create");
}

void *pointer(Address At) { return reinterpret_cast<void *>(At); }

Result destroy(void *Object) {
  std::free(Object);
  return countInContext("destroy");
}

Result copy(void *To, const void *From, size_t Size) {
  std::memcpy(To, From, Size);
  return countInContext("copy");
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

int fakeCallsTo(const char *Name) { return Calls[Name]; }

Result cuInit(unsigned) { return Success; }
Result cuDriverGetVersion(int *Out) { return give(Out, 12000); }
Result cuGetErrorName(Result, const char **Out) { return give(Out, "fake"); }
Result cuDeviceGetCount(int *Out) { return give(Out, 2); }
Result cuDeviceGet(int *Out, int Ordinal) { return give(Out, Ordinal); }
Result cuDeviceGetName(char *Out, int, int) { return give(Out, 'F'); }
Result cuDeviceTotalMem_v2(size_t *Out, int) { return give(Out, 1 << 30); }

Result cuDeviceGetAttribute(int *Out, Attribute Which, int Gpu) {
  std::map<Attribute, int> Values = {
      {Attribute::MaxThreadsPerBlock, 1024},
      {Attribute::MaxSharedMemoryPerBlock, 49152},
      {Attribute::MultiprocessorCount, 8},
      {Attribute::CapabilityMajor, 9},
      {Attribute::Integrated, Gpu},
      {Attribute::HostRegister, 1}};
  return give(Out, Values[Which]);
}

Result cuDevicePrimaryCtxRetain(ContextObject **Out, int Gpu) {
  *Out = static_cast<ContextObject *>(pointer(Gpu + 1));
  count("retain");
  return count("create");
}
Result cuDevicePrimaryCtxRelease_v2(int) { return count("destroy"); }
Result cuCtxGetCurrent(ContextObject **Out) {
  return give(Out, CurrentContext);
}
Result cuCtxSetCurrent(ContextObject *Context) {
  CurrentContext = Context;
  return count(Context ? "enter" : "leave");
}

Result cuMemGetInfo_v2(size_t *Free, size_t *Total) {
  cuDeviceTotalMem_v2(Total, 0);
  *Free = *Total / 2;
  return countInContext("query");
}
Result cuMemAlloc_v2(Address *Out, size_t Size) { return create(Out, Size); }
Result cuMemAllocManaged(Address *Out, size_t Size, unsigned) {
  return create(Out, Size);
}
Result cuMemPrefetchAsync(Address, size_t, int, void *) {
  return countInContext("prefetch");
}
Result cuMemFree_v2(Address At) { return destroy(pointer(At)); }
Result cuMemHostAlloc(void **Out, size_t Size, unsigned) {
  return create(Out, Size);
}
Result cuMemFreeHost(void *Host) { return destroy(Host); }
Result cuMemHostRegister_v2(void *, size_t, unsigned) {
  return countInContext("create");
}
Result cuMemHostUnregister(void *) { return countInContext("destroy"); }
Result cuMemHostGetDevicePointer_v2(Address *Out, void *Host, unsigned) {
  return give(Out, reinterpret_cast<Address>(Host));
}
Result cuMemcpyHtoDAsync_v2(Address To, const void *From, size_t Size, void *) {
  return copy(pointer(To), From, Size);
}
Result cuMemcpyDtoHAsync_v2(void *To, Address From, size_t Size, void *) {
  return copy(To, pointer(From), Size);
}
Result cuMemcpyDtoDAsync_v2(Address To, Address From, size_t Size, void *) {
  return copy(pointer(To), pointer(From), Size);
}

Result cuStreamCreate(void **Out, unsigned) { return create(Out); }
Result cuStreamDestroy_v2(void *Stream) { return destroy(Stream); }
Result cuStreamSynchronize(void *) { return countInContext("synchronize"); }
Result cuStreamQuery(void *) { return countInContext("query"); }
Result cuEventCreate(void **Out, unsigned) { return create(Out); }
Result cuEventDestroy_v2(void *Event) { return destroy(Event); }
Result cuEventRecord(void *, void *) { return countInContext("record"); }
Result cuEventSynchronize(void *) { return countInContext("synchronize"); }

Result cuLinkCreate_v2(unsigned, void *, void *, void **Out) {
  return create(Out, CubinSize);
}
Result cuLinkAddData_v2(void *Link, int, char *Ptx, size_t, const char *,
                        unsigned, void *, void *) {
  const char *Entry = std::strstr(Ptx, ".entry gfx_kernel(");
  if (!Entry)
    return InvalidPtx;
  char *Cubin = static_cast<char *>(std::memset(Link, 0, CubinSize));
  new (std::ranges::copy(Magic, Cubin).out) Layout(layoutOf(Entry));
  return Success;
}
Result cuLinkComplete(void *Link, void **Cubin, size_t *Size) {
  *Cubin = Link;
  return give(Size, CubinSize);
}
Result cuLinkDestroy(void *Link) { return destroy(Link); }
Result cuModuleLoadData(void **Out, const char *Cubin) {
  Result Status = create(Out);
  std::memcpy(*Out, Cubin + Magic.size(), sizeof(Layout));
  return Status;
}
Result cuModuleUnload(void *Module) { return destroy(Module); }
Result cuModuleGetFunction(void **Out, void *Module, const char *) {
  return give(Out, Module);
}
Result cuFuncGetAttribute(int *Out, int, void *) { return give(Out, 1024); }

Result cuLaunchKernel(const Layout *Kernel, unsigned Groups, unsigned, unsigned,
                      unsigned GroupSize, unsigned, unsigned, unsigned, void *,
                      uint64_t **Parameters, void *) {
  auto Array = [&](int Index) {
    return static_cast<uint32_t *>(pointer(*Parameters[Index]));
  };
  uint64_t Count = *Parameters[0];
  const uint32_t *In = Array(Kernel->In);
  if (Kernel->Sums) {
    std::fill_n(Array(Kernel->Sums), Groups, 0);
    *Array(Kernel->Sums) = std::accumulate(In, In + Count, 0U);
  }
  for (uint64_t I = 0; I < Count && I < Groups * GroupSize; ++I)
    Array(Kernel->Out)[I] = In[I] + *Parameters[Kernel->Addend];
  return countInContext("launch");
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
