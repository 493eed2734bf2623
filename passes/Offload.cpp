#include "passes/Offload.h"
#include "gfx/abi.h"
#include "passes/BuildRegion.h"
#include "passes/clone/Endings.h"
#include "passes/common/Team.h"
#include "passes/device/DeviceVersions.h"
#include "passes/device/KernelLoops.h"
#include "passes/launch/HostVersion.h"
#include "passes/launch/Register.h"
#include "passes/link/Exports.h"
#include "passes/loops/LibraryCalls.h"
#include "passes/loops/Marks.h"
#include "passes/loops/Outline.h"
#include "passes/loops/ReadMarkers.h"
#include "passes/loops/TeamScopes.h"
#include "passes/remarks/LoopRemarks.h"
#include "passes/tools/Architectures.h"

using namespace llvm;

namespace gfx {
namespace {

bool isOurs(const Function &F) {
  return F.getName().starts_with("gfx.") || F.getName() == marker::Offloads ||
         is_contained(marker::All, F.getName());
}

/// The function that the user wrote \p I in.
std::string enclosingName(Instruction &I) {
  Function *F = I.getFunction();
  while (ForCall::isIteration(*F) && !F->use_empty())
    F = cast<Instruction>(F->user_back())->getFunction();
  return sourceName(*F);
}

/// A loop or a transfer that is to become a launch.
struct Site {
  CallBase *Call;
  Clauses Markers;
  Region R;
};

/// An inner loop gets a launch of its own only if it asks for the GPU.
void findSites(Function &F, SmallVectorImpl<Site> &Sites) {
  SmallVector<CallBase *> Calls = callsTo(F, marker::Transfer);
  for (ForCall Loop : ForCall::allIn(F))
    if (Loop.wantsOffload() ||
        !(ForCall::isIteration(F) || Loop.hasRole(TeamOp::BeginThread)))
      Calls.push_back(&Loop.call());
  if (Calls.empty())
    return;
  DominatorTree DT(F);
  for (CallBase *Call : Calls)
    if (DT.isReachableFromEntry(Call->getParent()))
      Sites.push_back({Call, findClauses(*Call, DT), {}});
    else
      eraseCall(*Call);
}

Region buildBothSides(const ForCall &Host, const ForCall &Device,
                      const Clauses &Markers) {
  Region R = buildRegion(Host, Markers, Side::Host);
  R.OnGpu =
      std::make_shared<Region>(buildRegion(Device, Markers, Side::Device));
  R.GpuCaptures = Device.captures();
  return R;
}

/// For a loop of a kernel function that has the device version \p Kernel.
Region buildKernelSides(const ForCall &Loop, Function &Kernel,
                        const Clauses &Markers) {
  Problem Why{"__GFX__ changes the kernel function outside the loop's body",
              {},
              "the two versions differ here; test it in the body or a callee"};
  if (std::optional<ForCall> Device =
          insertDeviceLoop(Loop, Kernel, Why.Cause)) {
    Region R = buildBothSides(Loop, *Device, Markers);
    Device->call().eraseFromParent();
    return R;
  }
  explainRefusal(Loop, "this loop stays on the host", Why);
  Region R = buildRegion(Loop, Markers, Side::Host);
  R.Obstacle = Why.Reason;
  return R;
}

Region buildSides(const ForCall &Loop, const Clauses &Markers) {
  Function &Parent = *Loop.call().getFunction();
  bool InKernel = Parent.hasFnAttribute(KernelAttribute);
  if (InKernel && deviceVersion(Parent))
    return buildKernelSides(Loop, *deviceVersion(Parent), Markers);
  if (!(InKernel || Loop.wantsOffload()) || !differsOnDevice(Loop.iteration()))
    return buildRegion(Loop, Markers);
  if (!firstClause(Markers, GFX_CLAUSE_UNPROVED))
    return buildBothSides(Loop, Loop, Markers);
  // A proof for the host's version says nothing about the device's.
  Region R = buildRegion(Loop, Markers, Side::Host);
  R.Obstacle = "a GPU runs other code for it than the host";
  return R;
}

void analyse(Site &S) {
  std::string Function = enclosingName(*S.Call);
  if (std::optional<ForCall> Loop = ForCall::from(S.Call)) {
    S.R = buildSides(*Loop, S.Markers);
  } else {
    S.R.Flags = GFX_REGION_OFFLOAD;
    S.R.Where = placeOperands(*S.Call);
  }
  S.R.Function = Function;
}

/// The runtime would draw a false report as soon as it is loaded.
void refuseMemorySanitizer(Module &M) {
  if (any_of(M, [](const Function &F) {
        return F.hasFnAttribute(Attribute::SanitizeMemory);
      }))
    report(M.getContext(), Severity::Error, {},
           "'-fsanitize=memory' needs every library instrumented, and the "
           "gfx-offload runtime and GPU drivers are not; check the "
           "serial program with plain clang");
}

void removeScaffolding(Module &M, ArrayRef<Function *> Iterations) {
  for (Function *Iteration : Iterations)
    Iteration->dropAllReferences();
  for (Function *Iteration : Iterations)
    Iteration->eraseFromParent();
  finishEndings(M);
  for (Function &F : make_early_inc_range(M)) {
    if (!F.use_empty() && isBarrier(F.user_back()))
      report(M.getContext(), Severity::Error,
             Place::of(*cast<Instruction>(F.user_back())),
             "the threads of this barrier cannot be run as a team");
    if (is_contained(marker::All, F.getName()))
      for (User *Marker : to_vector(F.users()))
        if (CallBase *Call = asCallTo(Marker, F.getName()))
          eraseCall(*Call);
    if (F.isDeclaration() && F.use_empty() && isOurs(F))
      F.eraseFromParent();
  }
}

} // namespace

bool offloadModule(Module &M) {
  // A bad name is an error even in a file without loops.
  std::ignore = namedArchitectures(M.getContext());
  refuseMemorySanitizer(M);
  bool Changed = registerKernels(M) || M.getNamedMetadata(DeviceMetadata);
  if (!checkMarkerTypes(M) || (!Changed && none_of(M, isOurs) &&
                               none_of(M, hasMarkedLoop) && !hasExports(M)))
    return Changed;
  separateLibraryCalls(M);
  SmallVector<Function *> Iterations = outlineModule(M);

  // A host version inlines its iteration, so launches in there come first.
  SmallVector<Site, 0> Sites;
  for (Function *Iteration : Iterations)
    findSites(*Iteration, Sites);
  for (Function &F : M)
    if (!ForCall::isIteration(F))
      findSites(F, Sites);

  std::optional<DeviceVersions> Device(M);

  // A kernel may inline any other loop, so none is replaced before the last.
  for (Site &S : Sites)
    analyse(S);
  answerLibraryCalls(M, [&](unsigned Number) -> std::string {
    for (const Site &S : Sites)
      if (const Region &R = S.R.OnGpu ? *S.R.OnGpu : S.R;
          !R.Obstacle.empty() &&
          libraryCallOf(*S.Call->getFunction()) == Number)
        return R.Obstacle;
    return "";
  });
  exportDefinitions(M);
  SmallVector<Function *> Doubled;
  for (Site &S : Sites) {
    if (S.R.Host && firstClause(S.Markers, GFX_CLAUSE_ORIGINAL))
      Doubled.push_back(S.R.Host);
    if (std::optional<ForCall> Loop = ForCall::from(S.Call))
      finishHostVersion(*S.R.Host, *Loop, S.R.Rank);
    emitLaunch(*S.Call, S.R, S.Markers);
  }
  for (Function &F : M)
    if (!ForCall::isIteration(F))
      for (ForCall Threads : ForCall::allIn(F))
        Threads.serialize();
  Device.reset();
  removeScaffolding(M, Iterations);
  for (Function *Host : Doubled)
    separateCallees(*Host);
  return true;
}

} // namespace gfx
