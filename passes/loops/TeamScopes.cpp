// Outside every team, the code for one is dead and <omp.h> keeps its meaning.
#include "passes/loops/TeamScopes.h"

#include "passes/common/Team.h"
#include "passes/loops/ForCall.h"
#include "passes/loops/Marks.h"
#include "passes/loops/Teamwork.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

enum BeginOperand { Number = 1, Count, ThreadLimit, DefaultThreads };

void answer(CallBase &Question, Value *Answer) {
  if (!Question.use_empty())
    Question.replaceAllUsesWith(Answer->getType()->isPointerTy()
                                    ? Answer
                                    : IRBuilder<>(&Question).CreateZExtOrTrunc(
                                          Answer, Question.getType()));
  eraseCall(Question);
}

/// Keeps one of the two versions of each directive that may be in a team.
void chooseVersions(Function &F, ArrayRef<CallBase *> Tests, bool InTeam) {
  for (CallBase *Test : Tests)
    replaceAndRecursivelySimplify(Test,
                                  ConstantInt::get(Test->getType(), InTeam));
  for (CallBase *Test : callsTo(F, marker::Team))
    if (isTeamOp(Test, TeamOp::InTeam) && Test->use_empty())
      eraseCall(*Test);
  for (BasicBlock &Block : F)
    if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
        Branch && Branch->isConditional())
      ConstantFoldTerminator(&Block);
  EliminateUnreachableBlocks(F);
}

/// One function that starts teams.
class Resolver {
public:
  Resolver(Function &F, const Teamwork &Known)
      : F(F), Known(Known), B(F.getContext()) {}

  void run() {
    while (survey(), inlineCallees())
      continue;
    if (Hidden)
      report(F.getContext(), Severity::Error, Place::of(*Hidden),
             "this virtual or indirect call may reach a function that works "
             "with its team, and so must be inlined; call that by its name");
    SmallVector<CallBase *> Nested;
    for (auto [Call, Around] : Calls)
      if (isTeamOp(Call, TeamOp::BeginThread) && Around.Depth > 0)
        Nested.push_back(Call);
      else
        resolve(*Call, Around);
    for (CallBase *Begin : Nested)
      eraseCall(*Begin);
    // What is live at a barrier is then what is live at its block.
    for (CallInst *Barrier : findBarriers(F))
      Barrier->getParent()->splitBasicBlock(Barrier, "barrier");
    for (CallBase *Unused : callsTo(F, "__kmpc_global_thread_num"))
      if (Unused->use_empty())
        eraseCall(*Unused);
  }

private:
  struct Scope {
    /// The markers of the team, and of its outermost parallel region.
    CallBase *Team = nullptr, *Threads = nullptr;
    /// The parallel regions. All but the outermost have one thread.
    unsigned Depth = 0;
  };

  Instruction *lastLocal() const {
    return &*find_if(reverse(F.getEntryBlock()), IsaPred<AllocaInst>);
  }

  /// Lists the calls in teams.
  void survey() {
    Calls.clear();
    Hidden = nullptr;
    DT.recalculate(F);
    DenseMap<const DomTreeNode *, Scope> After;
    for (DomTreeNode *Node : depth_first(DT.getRootNode())) {
      Scope Here = After.lookup(Node->getIDom());
      for (Instruction &I : *Node->getBlock()) {
        auto *Call = dyn_cast<CallBase>(&I);
        if (Call && Here.Team && Known.mayBeHiddenIn(*Call) &&
            !callDirectly(*Call))
          Hidden = Call;
        if (Call && Here.Team && Call->getCalledFunction())
          Calls.emplace_back(Call, Here);
        if (isTeamOp(&I, TeamOp::BeginTeam))
          Here = {Call};
        else if (isTeamOp(&I, TeamOp::BeginThread) && Here.Depth++ == 0)
          Here.Threads = Call;
      }
      After[Node] = Here;
    }
  }

  /// Returns whether anything has changed.
  bool inlineCallees() {
    constexpr unsigned MostRounds = 128, MostInstructions = 1'000'000;
    SmallVector<CallBase *> Tests, Callers;
    for (CallBase *Call : make_first_range(Calls))
      if (isTeamOp(Call, TeamOp::InTeam))
        Tests.push_back(Call);
      else if (Call->getCalledFunction()->hasFnAttribute(TeamworkAttribute) &&
               !isTeamQuery(*Call->getCalledFunction()))
        Callers.push_back(Call);
    if (!Tests.empty()) {
      chooseVersions(F, Tests, /*InTeam=*/true);
      return true;
    }
    ++Rounds;
    for (CallBase *Call : Callers) {
      Function &Callee = *Call->getCalledFunction();
      Inlined += Callee.getInstructionCount();
      InlineFunctionInfo Info;
      if (Rounds > MostRounds || Inlined > MostInstructions ||
          !InlineFunction(*Call, Info, /*MergeAttributes=*/false, nullptr,
                          /*InsertLifetime=*/false)
               .isSuccess()) {
        report(F.getContext(), Severity::Error, Place::of(*Call),
               "'" + sourceName(Callee) +
                   "' works with its team, so it must be inlined; but it is "
                   "recursive, variadic or too large");
        survey();
        return false;
      }
      // Their order tells which loop each variable belongs to.
      Instruction *Last = lastLocal();
      for (AllocaInst *Local : Info.StaticAllocas)
        if (Local != Last)
          Local->moveAfter(std::exchange(Last, Local));
    }
    return !Callers.empty();
  }

  /// A variable goes to the innermost earlier loop that holds all its uses.
  AllocaInst *addTeamVariable(CallBase &Team, Type *Of, Align Least,
                              const Twine &Name = "__gfx_team_memory") {
    AllocaInst *Local =
        IRBuilder<>(lastLocal()->getNextNode()).CreateAlloca(Of, nullptr, Name);
    Local->setAlignment(std::max(Least, Align(16)));
    IRBuilder<>(&Team).CreateLifetimeStart(Local);
    return Local;
  }

  /// What omp_set_num_threads sets.
  Value *wantedThreads(CallBase &Team) {
    AllocaInst *&Wanted = WantedThreads[&Team];
    if (!Wanted) {
      Wanted = addTeamVariable(Team, B.getInt64Ty(), Align(), "__gfx_threads");
      IRBuilder<> Start(&Team);
      Start.CreateStore(Team.getArgOperand(DefaultThreads), Wanted);
    }
    return Wanted;
  }

  Value *threadsFor(Value *Asked, const Scope &In) {
    if (In.Depth > 0)
      return B.getInt64(1);
    Value *Default = B.CreateLoad(B.getInt64Ty(), wantedThreads(*In.Team));
    Value *Wanted =
        B.CreateSelect(B.CreateICmpSGT(Asked, B.getInt64(0)), Asked, Default);
    return B.CreateBinaryIntrinsic(Intrinsic::umin, Wanted,
                                   In.Team->getArgOperand(ThreadLimit));
  }

  /// The thread's number or its region's count, at a level of nesting.
  Value *atLevel(Value *Level, BeginOperand Which, const Scope &In) {
    Value *Alone = B.getInt64(Which == Count);
    if (!In.Threads)
      return Alone;
    return B.CreateSelect(
        B.CreateICmpEQ(Level, ConstantInt::get(Level->getType(), 1)),
        In.Threads->getArgOperand(Which), Alone);
  }

  Value *ofThread(BeginOperand Which, const Scope &In) {
    return In.Depth == 1 ? In.Threads->getArgOperand(Which)
                         : B.getInt64(Which == Count);
  }

  /// Null for a marker that stays.
  Value *resolveMarker(CallBase &Marker, TeamOp Op, const Scope &In) {
    switch (Op) {
    case TeamOp::Barrier:
      if (In.Depth == 1)
        emitTeamCall(B, TeamCall::Barrier);
      return B.getInt64(0);
    case TeamOp::ThreadsFor:
      return threadsFor(Marker.getArgOperand(1), In);
    case TeamOp::TeamNumber:
      return In.Team->getArgOperand(Number);
    case TeamOp::TeamCount:
      return In.Team->getArgOperand(Count);
    case TeamOp::ThreadNumber:
      return ofThread(Number, In);
    case TeamOp::ThreadCount:
      return ofThread(Count, In);
    default:
      return nullptr;
    }
  }

  Value *resolveQuery(CallBase &Call, StringRef Name, const Scope &In) {
    if (std::optional<TeamOp> Op =
            StringSwitch<std::optional<TeamOp>>(Name)
                .Case("omp_get_team_num", TeamOp::TeamNumber)
                .Case("omp_get_num_teams", TeamOp::TeamCount)
                .Case("omp_get_thread_num", TeamOp::ThreadNumber)
                .Case("omp_get_num_threads", TeamOp::ThreadCount)
                .Default(std::nullopt))
      return resolveMarker(Call, *Op, In);
    if (Name == "omp_get_thread_limit")
      return In.Team->getArgOperand(ThreadLimit);
    if (Name == "omp_get_max_threads")
      return threadsFor(B.getInt64(0), {In.Team});
    if (Name == "omp_get_level")
      return B.getInt64(In.Depth);
    if (Name == "omp_in_parallel" || Name == "omp_get_active_level")
      return B.CreateICmpUGT(atLevel(B.getInt32(1), Count, In), B.getInt64(1));
    if (Call.arg_size() != 1 ||
        !Call.getArgOperand(0)->getType()->isIntegerTy())
      return nullptr;
    Value *Given = B.CreateSExt(Call.getArgOperand(0), B.getInt64Ty());
    if (Name != "omp_set_num_threads")
      return B.CreateSelect(
          B.CreateICmpULE(Given, B.getInt64(In.Depth)),
          atLevel(Given, Name == "omp_get_team_size" ? Count : Number, In),
          Constant::getAllOnesValue(B.getInt64Ty()));
    if (In.Depth == 0)
      B.CreateStore(
          B.CreateBinaryIntrinsic(Intrinsic::smax, Given, B.getInt64(1)),
          wantedThreads(*In.Team));
    return Given;
  }

  /// Gives each team its own copy of a static variable.
  void replaceGlobal(GlobalVariable &Global, CallBase &Team) {
    if (!Replaced.insert({&Global, &Team}).second)
      return;
    Value *Own = addTeamVariable(Team, Global.getValueType(),
                                 Global.getAlign().valueOrOne());
    if (Global.hasInitializer() && !Global.getInitializer()->isNullValue())
      IRBuilder<>(&Team).CreateStore(Global.getInitializer(), Own);
    convertUsersOfConstantsToInstructions(&Global, &F);
    Global.replaceUsesWithIf(Own, [&](Use &U) {
      auto *User = dyn_cast<Instruction>(U.getUser());
      return User && User->getFunction() == &F && DT.dominates(&Team, U);
    });
  }

  Value *resolveMemory(CallBase &Marker, CallBase &Team) {
    Value *Given = Marker.getArgOperand(1);
    std::optional<TeamMemoryOp> Op = operatorOf<TeamMemoryOp>(Marker);
    if (auto *Bytes = dyn_cast<ConstantInt>(Marker.getArgOperand(2));
        Bytes && Op == TeamMemoryOp::Scratch)
      return addTeamVariable(
          Team, ArrayType::get(B.getInt8Ty(), Bytes->getZExtValue()),
          Align(64));
    if (Op == TeamMemoryOp::Lock) {
      auto *Lock = cast<GlobalVariable>(F.getParent()->getOrInsertGlobal(
          ("__gfx_critical_" + stringOperand(Marker, 1)).str(),
          B.getInt32Ty()));
      Lock->setInitializer(B.getInt32(0));
      Lock->setLinkage(GlobalValue::LinkOnceODRLinkage);
      return Lock;
    }
    if (auto *Global = dyn_cast<GlobalVariable>(Given))
      replaceGlobal(*Global, Team);
    return Given;
  }

  void resolve(CallBase &Call, const Scope &In) {
    B.SetInsertPoint(&Call);
    Function &Callee = *Call.getCalledFunction();
    Value *Answer = nullptr;
    if (Callee.getName() == marker::TeamMemory)
      Answer = resolveMemory(Call, *In.Team);
    else if (isTeamQuery(Callee))
      Answer = resolveQuery(Call, plainName(Callee), In);
    else if (auto Op = Callee.getName() == marker::Team
                           ? operatorOf<TeamOp>(Call)
                           : std::nullopt)
      Answer = resolveMarker(Call, *Op, In);
    if (Answer)
      answer(Call, Answer);
  }

  Function &F;
  const Teamwork &Known;
  IRBuilder<> B;
  DominatorTree DT;
  SmallVector<std::pair<CallBase *, Scope>> Calls;
  /// A call that may work with the team, and cannot be inlined.
  CallBase *Hidden = nullptr;
  unsigned Rounds = 0, Inlined = 0;
  DenseMap<CallBase *, AllocaInst *> WantedThreads;
  DenseSet<std::pair<GlobalVariable *, CallBase *>> Replaced;
};

SmallVector<CallBase *> findOps(Function &F, TeamOp Op) {
  SmallVector<CallBase *> Found = callsTo(F, marker::Team);
  erase_if(Found, [&](CallBase *Marker) { return !isTeamOp(Marker, Op); });
  return Found;
}

} // namespace

void resolveTeamScopes(Module &M) {
  const Teamwork Known(M);
  for (Function &F : M)
    if (!findOps(F, TeamOp::BeginTeam).empty())
      Resolver(F, Known).run();
  for (Function &F : M)
    if (SmallVector<CallBase *> Tests = findOps(F, TeamOp::InTeam);
        !Tests.empty())
      chooseVersions(F, Tests, /*InTeam=*/false);
}

void assignTeamRoles(Module &M) {
  for (Function &F : M)
    for (CallBase *Marker : callsTo(F, marker::Team)) {
      if (std::optional<TeamOp> Op = operatorOf<TeamOp>(*Marker);
          Op && ForCall::isIteration(F))
        ForCall::setRole(F, *Op);
      if (Marker->use_empty())
        eraseCall(*Marker);
    }
}

} // namespace gfx
