// Exports the asynchronous API, and turns its exceptions into error codes.
#include "runtime/api/Process.h"
#include "runtime/queue/KernelTable.h"
#include "runtime/support/Cancellation.h"
#include "runtime/support/Override.h"
#include "runtime/support/Version.h"

#include <cstdio>

using namespace gfx;

namespace {

// Plain data, which is still there for static destructors.
thread_local int LastError = GFX_SUCCESS;
thread_local char LastMessage[512];

int fail(int Code, const char *Message) {
  std::snprintf(LastMessage, sizeof LastMessage, "%s", Message);
  if (runtime().Settings.Log)
    say(std::string("refused: ") + Message);
  return LastError = Code;
}

template <typename Fn> int guarded(Fn Run) {
  KeepErrno Guard;
  PostponeCancel Postponed;
  try {
    Run();
    return GFX_SUCCESS;
  } catch (const Refusal &Why) {
    return fail(Why.code(), Why.what());
  } catch (const Error &Problem) {
    stop("", Problem.what());
  } catch (const std::bad_alloc &) {
    return fail(GFX_OUT_OF_MEMORY, "there is not enough memory");
  } catch (const std::system_error &Problem) {
    return fail(GFX_OUT_OF_MEMORY, Problem.what());
  }
}

} // namespace

void __gfx_register_kernel(const GfxKernelFunction *Function) {
  try {
    AbiVersions.require(Function->Version, "a kernel function");
  } catch (const Error &Problem) {
    stop("", Problem.what());
  }
  kernelTable().add(*Function);
}

void __gfx_unregister_kernel(const GfxKernelFunction *Function) {
  kernelTable().remove(*Function);
}

GfxTaskId __gfx_enqueue(const char *Name, const char *Unit,
                        const Actual *Actuals, size_t Count) {
  GfxTaskId Id = 0;
  std::span List(Actuals, Count);
  guarded([&] {
    Id = session().enqueue(kernelTable().find(Name, Unit, List), List);
  });
  return Id;
}

GfxTaskId __gfx_offload(void (*Function)(), const Actual *Actuals,
                        size_t Count) {
  GfxTaskId Id = 0;
  std::span List(Actuals, Count);
  guarded([&] {
    Id = session().enqueue(kernelTable().find(Function, List), List);
  });
  return Id;
}

int _GFX_wait(GfxTaskId Id, int Milliseconds) {
  return guarded([&] { session().wait(Id, Milliseconds); });
}

int _GFX_share(const void *Start, size_t Bytes) {
  return guarded([&] { session().share(Start, Bytes); });
}

int _GFX_unshare(const void *Start) {
  return guarded([&] { session().unshare(Start); });
}

void *_GFX_svm_alloc(size_t Bytes) {
  void *Start = nullptr;
  guarded([&] { Start = session().allocateSvm(Bytes); });
  return Start;
}

void _GFX_svm_free(void *Start) {
  guarded([&] { session().freeSvm(Start); });
}

int _GFX_get_last_error() { return LastError; }

const char *_GFX_get_last_error_message() { return LastMessage; }

int _GFX_set_thread_space_config(int Width, int Height, int GroupWidth,
                                 int GroupHeight) {
  auto IsValid = [](int Size) { return Size > 0 || Size == -1; };
  if (IsValid(Width) && IsValid(Height) && IsValid(GroupWidth) &&
      IsValid(GroupHeight))
    return GFX_SUCCESS;
  return fail(GFX_INVALID_VALUE,
              "a thread space's size must be positive or -1");
}
