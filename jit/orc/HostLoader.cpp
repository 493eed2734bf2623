// Links host kernels into the running program through ORC.
#include "jit/orc/HostLoader.h"
#include "passes/common/Compat.h"
#include "llvm/ExecutionEngine/Orc/EPCDynamicLibrarySearchGenerator.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include GFX_ORC_PROCESS_HEADER

#include <cstdio>
#include <mutex>

using namespace llvm;
using namespace llvm::orc;

namespace {

class Loader {
public:
  explicit Loader(std::unique_ptr<ExecutorProcessControl> Process)
      : Session(std::move(Process)), Linker(Session),
        System(Session.createBareJITDylib("system")) {
    Session.setErrorReporter(
        [this](Error Failure) { Cause = toString(std::move(Failure)); });
    // The program itself may not link these. One that is missing matters only
    // to a kernel that needs it, whose error then names the symbol.
    for (const char *Name :
         {"libm.so.6", "libmvec.so.1", "libc.so.6", "libgcc_s.so.1"}) {
      if (auto Library = EPCDynamicLibrarySearchGenerator::Load(Session, Name))
        System.addGenerator(std::move(*Library));
      else
        consumeError(Library.takeError());
    }
  }

  Expected<void *> load(StringRef Object, StringRef Symbol) {
    // All kernels have the same name, so each gets a library of its own.
    JITDylib &Library = Session.createBareJITDylib(std::to_string(Loaded++));
    Library.addToLinkOrder(System);
    if (Error Failure = Linker.add(
            Library, MemoryBuffer::getMemBufferCopy(Object, "kernel")))
      return Failure;

    Cause.clear();
    auto Found = Session.lookup({&Library}, Symbol);
    if (Found)
      return Found->getAddress().toPtr<void *>();
    std::string Effect = toString(Found.takeError());
    return createStringError(Cause.empty() ? Effect : Cause);
  }

private:
  ExecutionSession Session;
  ObjectLinkingLayer Linker;
  JITDylib &System;
  std::string Cause; ///< Says more than the failed lookup that follows it.
  uint64_t Loaded = 0;
};

} // namespace

static Expected<void *> load(StringRef Object, StringRef Symbol) {
  static std::mutex Lock;
  // Never destroyed: kernels may run until the very end of the process.
  static Loader *Instance = nullptr;

  std::lock_guard Guard(Lock);
  if (!Instance) {
    auto Process = SelfExecutorProcessControl::Create(
        nullptr, std::make_unique<InPlaceTaskDispatcher>());
    if (!Process)
      return Process.takeError();
    Instance = new Loader(std::move(*Process));
  }
  return Instance->load(Object, Symbol);
}

void *gfxOrcLoad(const void *Object, size_t Size, const char *Symbol,
                 char *Error, size_t ErrorSize) {
  auto Address = load({static_cast<const char *>(Object), Size}, Symbol);
  if (Address)
    return *Address;
  std::snprintf(Error, ErrorSize, "%s", toString(Address.takeError()).c_str());
  return nullptr;
}
