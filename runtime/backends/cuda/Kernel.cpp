// Compiles PTX, loads the cubin, and packs the arguments of its launches.
#include "runtime/backends/cuda/Kernel.h"
#include "gfx/abi.h"
#include "runtime/backends/cuda/Memory.h"
#include "runtime/support/Bytes.h"

namespace gfx::cuda {

/// Goes through the linker because only that gives the cubin back.
static std::vector<std::byte> compile(std::string Ptx) {
  // The driver writes to the log and to Values for as long as the link lives.
  std::array<char, 8192> Log{};
  JitOption Options[] = {JitOption::ErrorLogBuffer,
                         JitOption::ErrorLogBufferSize};
  void *Values[] = {Log.data(), reinterpret_cast<void *>(Log.size() - 1)};
  LinkObject *Handle = nullptr;
  GFX_CUDA(cuLinkCreate, std::size(Options), Options, Values, &Handle);
  Owned<LinkObject> Link(Handle);

  void *Cubin = nullptr;
  size_t Size = 0;
  Result Status =
      api().cuLinkAddData(Handle, JitInputPtx, Ptx.data(), Ptx.size() + 1,
                          GFX_KERNEL_NAME, 0, nullptr, nullptr);
  if (Status == Success)
    Status = api().cuLinkComplete(Handle, &Cubin, &Size);
  if (Status != Success)
    throw makeError(Status, "compiling PTX", Log.data());
  auto *Bytes = static_cast<const std::byte *>(Cubin);
  return {Bytes, Bytes + Size};
}

static std::vector<std::byte> toCubin(CodeFormat Format,
                                      std::span<const std::byte> Code) {
  if (Format == CodeFormat::Spirv)
    throw Error("this device does not take SPIR-V");
  if (Format == CodeFormat::Ptx)
    return compile(asText(Code));
  // The driver is not told the size, and would read anything else as a string.
  constexpr size_t ElfHeaderSize = 64;
  if (Code.size() < ElfHeaderSize || asText(Code.first(4)) != "\177ELF")
    throw Error("the code is not a cubin");
  return {Code.begin(), Code.end()};
}

CudaKernel::CudaKernel(Context &Owner, CodeFormat Format,
                       std::span<const std::byte> Code)
    : Owner(Owner) {
  Current Scope(Owner);
  Cubin = toCubin(Format, Code);
  ModuleObject *Handle = nullptr;
  GFX_CUDA(cuModuleLoadData, &Handle, Cubin.data());
  // A local, so that a failure unloads it while the context is current.
  Owned<ModuleObject> Loaded(Handle);
  GFX_CUDA(cuModuleGetFunction, &Function, Handle, GFX_KERNEL_NAME);
  GFX_CUDA(cuFuncGetAttribute, &MaxGroupSize, FunctionMaxThreadsPerBlock,
           Function);
  Module = std::move(Loaded);
}

CudaKernel::~CudaKernel() {
  Current Scope(Owner, std::nothrow);
  Owner.drain();
  Module.reset();
}

PackedLaunch::PackedLaunch(const Kernel &Code, uint32_t Groups,
                           uint32_t GroupSize,
                           std::span<const Argument> Arguments)
    : Count(Arguments.size()) {
  if (Count > MostArguments)
    throw Error("a kernel cannot have more than " +
                std::to_string(MostArguments) + " arguments");
  for (size_t I = 0; I < Count; ++I) {
    const Argument &Each = Arguments[I];
    Values[I] =
        Each.Value + (Each.Memory ? Memory::addressOf(*Each.Memory) : 0);
    Pointers[I] = &Values[I];
  }
  Params = {static_cast<const CudaKernel &>(Code).function(),
            {Groups, 1, 1},
            {GroupSize, 1, 1},
            0,
            Pointers.data(),
            nullptr};
}

} // namespace gfx::cuda
