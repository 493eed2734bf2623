#include "passes/BuildRegion.h"
#include "gfx/advice.h"
#include "passes/clone/Endings.h"
#include "passes/clone/Messages.h"
#include "passes/clone/Placeholders.h"
#include "passes/clone/Tables.h"
#include "passes/footprint/Cost.h"
#include "passes/footprint/Dependences.h"
#include "passes/footprint/Footprints.h"
#include "passes/footprint/Results.h"
#include "passes/kernel/Arithmetic.h"
#include "passes/kernel/Extract.h"
#include "passes/kernel/HoistLoads.h"
#include "passes/kernel/HostAddresses.h"
#include "passes/kernel/Image.h"
#include "passes/kernel/Legality.h"
#include "passes/kernel/SizeLocals.h"
#include "passes/kernel/Waiting.h"
#include "passes/launch/DeviceCode.h"
#include "passes/launch/HostVersion.h"
#include "passes/launch/Register.h"
#include "passes/launch/Witness.h"
#include "passes/loops/Constants.h"
#include "passes/loops/LibraryCalls.h"
#include "passes/loops/Marks.h"
#include "passes/remarks/KeptData.h"
#include "passes/remarks/LoopRemarks.h"
#include "passes/support/Imports.h"
#include "passes/teams/CheckBarriers.h"
#include "passes/teams/FormTeam.h"
#include "passes/variables/Nest.h"
#include "passes/variables/Privatize.h"
#include "passes/variables/Sharing.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace gfx {
namespace {

cl::opt<bool> PrintKernels("gfx-print-kernels",
                           cl::desc("Print each loop's kernel bitcode"));

/// The analyses advise in Intel's dialect.
Problem inDirectiveTerms(Problem Why, bool IsOpenACC) {
  const std::pair<StringRef, StringRef> Terms[] = {
      {"#pragma simd reduction", "reduction"},
      {"__declspec(target(gfx))",
       IsOpenACC ? "acc routine" : "omp declare target"}};
  for (std::string *Text : {&Why.Reason, &Why.Note})
    for (auto [Intel, Other] : Terms)
      if (size_t At = Text->find(Intel); At != std::string::npos)
        Text->replace(At, Intel.size(), Other);
  return Why;
}

bool isOutput(const Instruction &I) {
  return isMessage(I) && constantOperand(&I, 0) <= GFX_RECORD_STDERR;
}

class RegionBuilder {
  const ForCall &Loop;
  const Clauses &Markers;
  const Side For;
  bool ForGpu;
  LLVMContext &Context;
  Clone C;
  Function &F;
  PrepareBuilder Prepare;
  LoopRemarks Remarks;
  Region R;
  /// A loop for the CPU holds one for the GPU, which a kernel would swallow.
  bool HoldsOffload = false;
  /// Of each dimension, where it is a constant.
  SmallVector<std::optional<uint64_t>> Counts;
  std::optional<Results> Written;
  /// Where an iteration reads an element that another writes.
  Place RacingRead;

  /// A proof needs every load that was taken for invariant, though the kernel
  /// may come to need none of its value, as with the loop's own limit.
  void hoistLoads() {
    hoistInvariantLoads(F);
    if (!isUnproved())
      return;
    Invariants Invariant(F);
    Evaluator Evaluate = Prepare.evaluator(Invariant);
    for (Instruction &I : F.getEntryBlock())
      if (placeholderKind(&I) == Placeholder::Peek)
        Prepare.keep(Evaluate.get(&I));
  }

  bool absorbInnerLoop() {
    Invariants Invariant(F);
    std::optional<ForCall> Inner = findPerfectlyNested(C, Invariant);
    // A team's threads, and a group's inner loops, are not of the space.
    if (!Inner || Loop.hasRole(TeamOp::BeginTeam) ||
        (Loop.hasRole(TeamOp::BeginGroup) &&
         !Inner->hasRole(TeamOp::BeginGroup)))
      return false;
    // What was read once, before the inner loop, is now read beside its stores.
    guardPeeks(F);
    Evaluator Evaluate = Prepare.evaluator(Invariant);
    Value *Runs =
        Evaluate.reaches(*Inner->call().getParent(), F.getEntryBlock());
    IRBuilderBase &B = Prepare.builder();
    Value *Count =
        B.CreateSelect(Runs, Evaluate.get(Inner->count()), B.getInt64(0));
    Prepare.addDimension(Count);
    Remarks.addDimension(Count);
    Counts.push_back(constantCount(*Inner));
    C.absorb(*Inner);
    return true;
  }

  void findIterationSpace() {
    Counts.push_back(constantCount(Loop));
    do {
      C.flatten();
      hoistLoads();
    } while (absorbInnerLoop());
    R.Rank = C.rank();
    // A team's own arrays must have their places before its threads' do.
    if (isMapped())
      sizeLocals(F);
    for (ForCall Inner : ForCall::allIn(F))
      if (Inner.hasRole(TeamOp::BeginThread) && For != Side::Host)
        checkBarriers(Inner);
    if (Loop.hasRole(TeamOp::BeginTeam) ||
        (Loop.hasRole(TeamOp::BeginGroup) && canFormGroup(C)))
      formTeam(C);
    HoldsOffload = expandInnerLoops(C);
    hoistLoads();
    if (isMapped())
      sizeLocals(F);
    demoteSharingLoops(F);
  }

  void addHostVersion(const Variables &Shared) {
    ArrayRef<Variable> Replaced = Shared.Found;
    if (Shared.Dependence ||
        !all_of(Replaced, std::mem_fn(&Variable::Replaceable))) {
      R.Flags |= GFX_REGION_SERIAL_HOST;
      Replaced = {};
    }
    // A record finds its fields among the frame's variables.
    const bool AreListed =
        !Replaced.empty() || (!Shared.Dependence && !Shared.Contests.empty());
    Invariants Invariant(F);
    Evaluator Evaluate = Prepare.evaluator(Invariant);
    for (const Variable &V : Shared.Found) {
      Value *Offset = Evaluate.get(V.Offset);
      Value *Address =
          Prepare.builder().CreatePtrAdd(Evaluate.get(V.Base), Offset);
      Value *Size = Evaluate.get(V.Size);
      if (AreListed)
        Prepare.addVariable(V.Op, V.Type, Address, Size);
      if (!Shared.Dependence)
        Prepare.addSeed(V.Seed, V.Type, Address, Size);
    }
    R.VariableCount = AreListed ? Shared.Found.size() : 0;
    if (For != Side::Device)
      R.Host = &startHostVersion(Loop, Invariant, Replaced);
  }

  /// Why the host could not run an ending after the launch, if so.
  std::optional<Problem> checkEndings(const Variables &Shared) const {
    for (Instruction &I : make_filter_range(instructions(F), isEnding)) {
      auto Refuse = [&](const Twine &Reason) {
        return Problem{("it may exit or throw, and " + Reason).str(),
                       Place::of(I), "it does so here"};
      };
      if (firstClause(Markers, GFX_CLAUSE_SIGNAL))
        return Refuse("it has a 'signal' clause");
      for (const Variable &V : Shared.Found) {
        bool IsOwn = V.Op == GFX_OP_PRIVATE || V.Op == GFX_OP_LAST;
        if (endingUses(cast<CallBase>(I), V.Base) || (IsOwn && !V.Replaceable))
          return Refuse("the host would not see its copy of " + quoted(V.Base));
      }
    }
    return std::nullopt;
  }

  std::optional<Problem> finishKernel(const Variables &Shared) {
    if (std::optional<Problem> Why = checkEndings(Shared))
      return Why;
    privatize(C, Shared);
    Written.emplace(F, Shared.Found);
    assumeImportsReturn(F);
    assumeRecursionReturns(F);
    C.simplify();
    hoistLoads();
    if (!callsTo(F, marker::Serial).empty())
      return Problem{"its body may change its counter or its limit", {}, {}};
    if (isUnproved() && any_of(instructions(F), isOutput))
      return Problem{"it prints", {}, {}};
    if (std::optional<Problem> Why = findObstacle(F))
      return Why;
    if (std::optional<Problem> Why =
            isAlgorithm() ? findWaiting(F) : std::nullopt)
      return Why;
    lowerMessages(C);
    resolveTableEntries(F);
    useHostAddresses(F);
    C.simplify();
    exposeGlobals(F);
    return std::nullopt;
  }

  void checkDirection(const Parameter &P, StringRef Name) {
    auto Write = find_if(P.Accesses, std::mem_fn(&Access::Writes));
    if (Write != P.Accesses.end() &&
        firstClause(Markers, GFX_CLAUSE_IN, Name) &&
        !firstClause(Markers,
                     {GFX_CLAUSE_OUT, GFX_CLAUSE_INOUT, GFX_CLAUSE_PIN}, Name))
      warn(Context, R.Where, "this loop writes '" + Name + "'",
           {"an 'in' clause leaves the host's copy unspecified",
            Place::of(*Write->I), "it is written here; use 'inout'"});
  }

  unsigned allFlags() const {
    unsigned All = 0;
    for (CallBase *Clause : Markers)
      if (auto *Flags =
              dyn_cast<ConstantInt>(Clause->getArgOperand(marker::ClauseFlags)))
        All |= Flags->getZExtValue();
    return All;
  }
  bool hasFlag(GfxClauseFlags Flag) const { return allFlags() & Flag; }
  /// Whether the program runs the loop in order, unless the launch proves that
  /// it need not.
  bool isUnproved() const { return firstClause(Markers, GFX_CLAUSE_UNPROVED); }
  /// Whether the standard library takes over if no device can run it.
  bool isAlgorithm() const {
    return libraryCallOf(*Loop.call().getFunction()).has_value();
  }
  /// Whether the loop takes a directive's clauses, and not Intel's.
  bool isMapped() const {
    return hasFlag(GFX_CLAUSE_MAPPED) && !hasFlag(GFX_CLAUSE_HOST_LOOP);
  }

  bool isSharedByTeam() const {
    const CallBase *Original = firstClause(Markers, GFX_CLAUSE_ORIGINAL);
    const auto *Team = dyn_cast_or_null<ConstantInt>(
        Original ? Original->getArgOperand(marker::ClauseCount) : nullptr);
    return Team && Team->isOne();
  }

  void suggestClause(const Parameter &P, const std::string &Name) {
    Module &M = *F.getParent();
    // In the shared heap, the block that it points into bounds it.
    if (M.getNamedMetadata(HeapMetadata) ||
        firstClause(Markers,
                    {GFX_CLAUSE_IN, GFX_CLAUSE_OUT, GFX_CLAUSE_INOUT,
                     GFX_CLAUSE_PIN, GFX_CLAUSE_NOCOPY},
                    Name))
      return;
    std::string Clause = adviseClause(Name, P.Description.Flags, allFlags());
    OptimizationRemarkEmitter(Loop.call().getFunction())
        .emit(OptimizationRemarkMissed(RemarkName, "NoExtent", &Loop.call())
              << "the extent of '" << ore::NV("Array", Name)
              << "' is unknown, so this loop stays on the host unless that is "
                 "resident or shared: add '"
              << Clause << "'");
    // The file that defines a marked array gives its size.
    if (mayKeepData(M) || isa<GlobalVariable>(C.outside(P.Source)))
      return;
    warn(Context, R.Where, "this loop stays on the host",
         {"the extent of '" + Name + "' is unknown, unless that is resident " +
              "or shared; add '" + Clause + "', or build with '-qshared-heap'",
          {},
          {}});
  }

  void addArguments(const Interface &Inputs, Invariants &Invariant) {
    SmallVector<Footprint, 0> Footprints =
        findFootprints(C, Inputs.Parameters, Prepare, isUnproved());
    Evaluator Evaluate = Prepare.evaluator(Invariant);
    bool SaidTooLarge = false;
    for (auto [P, Reached] : zip(Inputs.Parameters, Footprints)) {
      Prepare.addArg(Evaluate.get(P.Source), Reached.Fields);
      const std::string Name = sourceName(*P.Source);
      R.ParamNames.push_back(isAlgorithm() ? withoutLibraryNames(Name) : Name);
      if (ForGpu)
        Remarks.addArray(P, Reached);
      if (For != Side::Host)
        checkDirection(P, R.ParamNames.back());
      if (Reached.Strays)
        Prepare.addConflict(Reached.Strays,
                            "it may update '" + R.ParamNames.back() +
                                "' outside the section that is declared");
      if (Reached.IsShared)
        Prepare.addConflict(Reached.IsShared,
                            "its iterations may share elements of '" +
                                R.ParamNames.back() + "'");
      if (Reached.IsTooLarge && !std::exchange(SaidTooLarge, true) && ForGpu)
        warn(Context, R.Where,
             "this loop may need a clause for '" + R.ParamNames.back() + "'",
             {"finding its spans takes more than " +
                  std::to_string(MaxSpanSteps) +
                  " steps, which '-mllvm -gfx-max-span-steps' raises",
              {},
              {}});
      if (Reached.IsWild && ForGpu && !isUnproved() &&
          !(R.Flags & GFX_REGION_KERNEL))
        suggestClause(P, R.ParamNames.back());
    }
  }

  /// Returns why it has not, if so.
  std::optional<Problem> addImage() {
    Invariants Invariant(F);
    Interface Inputs = findInterface(F, Invariant);
    if (isUnproved() && (Inputs.Needs & GFX_NEEDS_HOST_ADDRESSES))
      return Problem{"it follows pointers that may lead anywhere", {}, {}};
    SmallVector<GlobalValue *> Imports = findImports(F);
    if (isUnproved() && !Imports.empty())
      return Problem{"it calls a function of another file", {}, {}};
    addArguments(Inputs, Invariant);
    R.Imports = std::move(Imports);
    if (For != Side::Device && R.Imports.empty())
      Prepare.setWitness(buildWitness(Loop));
    if (ForGpu)
      remarkOnSlowArithmetic(Loop.call(), Inputs.Double, Inputs.Division);
    Place Double = Inputs.Double ? Place::of(*Inputs.Double) : Place();
    std::string Described =
        Written ? Written->describe(F, Inputs.Parameters) : "";
    std::unique_ptr<Module> Kernel = extractKernel(C, Inputs);
    if (ForGpu && !(Inputs.Needs & GFX_NEEDS_FP64))
      moveDoublesAsIntegers(*Kernel->getFunction("gfx.body"));
    numberImports(*Kernel, R.Imports);
    if (PrintKernels)
      errs() << *Kernel;
    if (PrintKernels && (Inputs.Needs & GFX_NEEDS_HOST_ADDRESSES))
      errs() << "; hops: "
             << ((Inputs.Needs & GFX_NEEDS_HOPS) >> GFX_NEEDS_HOPS_SHIFT)
             << "\n";

    Image Packed{Inputs.Needs, R.Rank, {}, {}};
    for (const Parameter &P : Inputs.Parameters)
      Packed.Params.push_back(P.Description);
    std::string Bitcode = writeBitcode(*Kernel);
    Packed.Parts.push_back({GFX_PART_BITCODE, Bitcode, ""});
    Packed.Parts.push_back({GFX_PART_LOCATION,
                            R.Where.File + ":" + std::to_string(R.Where.Line),
                            ""});
    Packed.Parts.push_back({GFX_PART_RESULTS, Described, ""});
    if (ForGpu)
      addDeviceCode(Packed, R, Double, Context);
    R.Image = &Packed.embed(*F.getParent());
    return std::nullopt;
  }

  void explain(std::optional<Problem> Why, bool IsSerial) {
    if (Why && hasFlag(GFX_CLAUSE_MAPPED))
      Why = inDirectiveTerms(*Why, hasFlag(GFX_CLAUSE_OPENACC));
    if (Why)
      R.Obstacle = Why->Reason;
    if (Why && isAlgorithm())
      return;
    if (Why && isUnproved())
      return remarkOnRefusal(Loop, "this loop runs in order", *Why);
    if (!Why || (!ForGpu && !IsSerial))
      return Remarks.emit(ForGpu);
    explainRefusal(Loop,
                   ForGpu ? "this loop stays on the host"
                          : "this loop runs serially",
                   *Why);
    if (RacingRead.Line)
      report(Context, Severity::Note, RacingRead, "it is read here");
  }

public:
  RegionBuilder(const ForCall &Loop, const Clauses &Markers, Side For)
      : Loop(Loop), Markers(Markers), For(For),
        Context(Loop.call().getContext()), C(Loop, For == Side::Device),
        F(C.function()), Prepare(Loop),
        Remarks(Loop, *Prepare.builder().GetInsertBlock()->getParent()) {
    R.Flags = Loop.wantsOffload() ? GFX_REGION_OFFLOAD : 0;
    if (Loop.call().getFunction()->hasFnAttribute(KernelAttribute))
      R.Flags |= GFX_REGION_KERNEL;
    ForGpu = R.Flags && For != Side::Host;
    if (Loop.hasRole(TeamOp::BeginTeam))
      R.Flags |= GFX_REGION_TEAMS;
    R.Where = Loop.place();
  }

  Region run() {
    findIterationSpace();
    // A team's code says itself how its threads share memory.
    Variables Shared =
        C.isTeam() ? Variables() : findVariables(C, hasFlag(GFX_CLAUSE_MAPPED));
    if (!Shared.Dependence)
      Shared.Dependence = findThreadDependence(F);
    if (!Shared.Dependence && !C.isTeam())
      if (auto Certain = findCertainDependence(C, Counts, Shared.Found)) {
        Shared.Dependence = Certain->Why;
        RacingRead = Certain->Read;
      }
    if (!Shared.Dependence && isUnproved()) {
      Shared.Dependence = findOrderedSum(Shared);
      if (Shared.Dependence && For != Side::Host)
        warn(Context, R.Where, "this loop runs in order", *Shared.Dependence);
    }
    // In a parallel region, the variable may be the thread's own.
    if (!Shared.Dependence && For != Side::Host && !isSharedByTeam() &&
        !isUnproved())
      for (const Problem &Doubt : Shared.Doubts)
        warn(Context, R.Where, "this loop may have a race", Doubt);
    Remarks.addVariables(F, Shared.Found);
    addHostVersion(Shared);

    std::optional<Problem> Why = Shared.Dependence;
    if (!Why && HoldsOffload && !ForGpu)
      Why = {"it holds an offloaded loop", {}, {}};
    if (!Why)
      Why = finishKernel(Shared);
    estimateCost(F, Prepare);
    if (!Why)
      Why = addImage();
    // Without an image, no launch checks what was guessed.
    if (Why && any_of(Shared.Found, std::mem_fn(&Variable::IsGuessed)))
      R.Flags |= GFX_REGION_SERIAL_HOST;
    if (For != Side::Host)
      explain(Why, R.Flags & GFX_REGION_SERIAL_HOST);
    R.Prepare = &Prepare.finish();
    return R;
  }
};

} // namespace

Region buildRegion(const ForCall &Loop, const Clauses &Markers, Side For) {
  return RegionBuilder(Loop, Markers, For).run();
}

} // namespace gfx
