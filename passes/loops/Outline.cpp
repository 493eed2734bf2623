#include "passes/loops/Outline.h"
#include "passes/loops/Captures.h"
#include "passes/loops/CountLoops.h"
#include "passes/loops/DebugInfo.h"
#include "passes/loops/Marks.h"
#include "passes/loops/ReadMarkers.h"
#include "passes/loops/TeamScopes.h"
#include "passes/loops/Unwinding.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

/// The call or invoke of __gfx_loop that leads to \p Loop, or null.
CallBase *findLoopMarker(const CountedLoop &Loop) {
  for (Instruction &I : reverse(*Loop.Preheader))
    if (CallBase *Marker = asCallTo(&I, marker::Loop))
      return Marker;
  BasicBlock *Before = Loop.Preheader->getSinglePredecessor();
  return Before ? asCallTo(Before->getTerminator(), marker::Loop) : nullptr;
}

/// clang gives no lifetime to what holds an argument or a result for the length
/// of one expression. No variable can have these names.
bool isTemporaryOf(AllocaInst &Local, const BlockSet &Blocks) {
  constexpr StringLiteral Names[] = {
      "agg.tmp",    "agg.tmp.ensured", "ref.tmp",
      "tmp.coerce", "byval-temp",      "indirect-arg-temp",
      ".atomictmp", "atomic-temp",     ".compoundliteral"};
  return is_contained(Names, Local.getName().rtrim("0123456789")) &&
         all_of(Local.users(), [&](User *U) {
           return Blocks.contains(cast<Instruction>(U)->getParent());
         });
}

/// Moves variables whose lifetime starts in the iteration, and the addresses
/// that have been computed from them outside it, to the start of the body.
void moveLocalsIntoBody(const CountedLoop &Loop, const BlockSet &Blocks) {
  SetVector<Instruction *> Moved;
  auto IsOutside = [&](Instruction *I) {
    return !Blocks.contains(I->getParent());
  };
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (auto *Start = dyn_cast<IntrinsicInst>(&I);
          Start && Start->getIntrinsicID() == Intrinsic::lifetime_start)
        if (auto *Local = dyn_cast<AllocaInst>(*std::prev(Start->arg_end()));
            Local && IsOutside(Local))
          Moved.insert(Local);
  for (Instruction &I : Loop.Body->getParent()->getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && !Local->use_empty() && isTemporaryOf(*Local, Blocks))
      Moved.insert(Local);
  for (unsigned Index = 0; Index < Moved.size(); ++Index)
    for (User *U : Moved[Index]->users())
      if (auto *Step = dyn_cast<GetElementPtrInst>(U); Step && IsOutside(Step))
        Moved.insert(Step);
  for (Instruction *I : reverse(Moved))
    I->moveBefore(*Loop.Body, Loop.Body->begin());
}

/// The cleanups that only the body unwinds to count as part of it, though they
/// may end the lives of variables around the loop.
void keepOuterVariablesAlive(const BlockSet &Blocks) {
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : make_early_inc_range(*Block))
      if (auto *End = dyn_cast<LifetimeIntrinsic>(&I))
        if (auto *Variable = dyn_cast<AllocaInst>(*std::prev(End->arg_end()));
            Variable && !Blocks.contains(Variable->getParent()))
          End->eraseFromParent();
}

class Outliner {
  const CountedLoop &Loop;
  BlockSet &Blocks;
  Function &Parent;
  Function *Iteration = nullptr;
  DebugLoc Loc;
  SmallVector<Value *> Passed;

  /// Emits, before the loop, what the call passes for \p C.
  Value *pass(const Capture &C) {
    IRBuilder<> B(Loop.Preheader->getTerminator());
    if (C.How == Capture::Copied)
      return B.CreateLoad(cast<AllocaInst>(C.Outside)->getAllocatedType(),
                          C.Outside);
    if (C.How == Capture::Direct)
      return C.Outside;
    Value *Slot = IRBuilder<>(&Parent.getEntryBlock().front())
                      .CreateAlloca(C.Outside->getType());
    B.CreateStore(C.Outside, Slot);
    return Slot;
  }

  /// Emits, in the iteration, what stands for \p C.
  static Value *receive(IRBuilder<> &B, const Capture &C, Argument *Arg) {
    if (C.How == Capture::Direct)
      return Arg;
    if (C.How == Capture::Spilled)
      return B.CreateLoad(C.Outside->getType(), Arg);
    Value *Copy =
        B.Insert(cast<AllocaInst>(C.Outside)->clone(), C.Outside->getName());
    if (Arg)
      B.CreateStore(Arg, Copy);
    else if (C.Number)
      B.CreateStore(C.Number, Copy);
    return Copy;
  }

  void replaceInside(Value &Old, Value &New) {
    Old.replaceUsesWithIf(&New, [&](Use &U) {
      auto *I = dyn_cast<Instruction>(U.getUser());
      return I && I->getFunction() == Iteration;
    });
  }

  void moveBlocks() {
    LLVMContext &Context = Parent.getContext();
    auto *Entry = BasicBlock::Create(Context, "entry", Iteration);
    for (BasicBlock *Block : Blocks)
      Iteration->splice(Iteration->end(), &Parent, Block->getIterator());
    auto *Done = BasicBlock::Create(Context, "done", Iteration);
    ReturnInst::Create(Context, Done);
    Loop.Latch->replaceAllUsesWith(Done);
    // The first blocks run once in each iteration.
    for (BasicBlock *Block = Loop.Body;
         Block && (Block == Loop.Body || Block->getUniquePredecessor());
         Block = Block->getUniqueSuccessor())
      for (Instruction &I : make_early_inc_range(*Block))
        if (auto *Local = dyn_cast<AllocaInst>(&I);
            Local && isa<Constant>(Local->getArraySize()))
          Local->moveBefore(*Entry, Entry->end());
    BranchInst::Create(Loop.Body, Entry);
  }

  void createIteration(ArrayRef<Capture> Captures, unsigned Line) {
    SmallVector<Type *> Params{Loop.Index->getType()};
    for (const Capture &C : Captures)
      if (C.isPassed()) {
        Passed.push_back(pass(C));
        Params.push_back(Passed.back()->getType());
      }
    Iteration =
        &createFunctionLike(Parent, Params, Parent.getName() + ".iteration");
    describeFunction(*Iteration, Parent, Line);
    moveBlocks();

    Argument *Next = Iteration->arg_begin();
    Next->setName("index");
    replaceInside(*Loop.Index, *Next++);
    BasicBlock &Entry = Iteration->getEntryBlock();
    IRBuilder<> B(Entry.getTerminator());
    for (const Capture &C : Captures) {
      Argument *Arg = C.isPassed() ? Next++ : nullptr;
      if (Arg) {
        // A name of ours may stand for an expression with a '.' in it.
        Arg->setName((C.Outside->getName().starts_with("__gfx_")
                          ? C.Outside->getName().str()
                          : sourceName(*C.Outside)) +
                     ".captured");
        AttrBuilder Attributes(B.getContext(), C.Attributes);
        Arg->addAttrs(Attributes);
      }
      Value *Inside = receive(B, C, Arg);
      replaceInside(*C.Outside, *Inside);
      if (isa<AllocaInst>(C.Outside))
        redeclareVariable(*C.Outside, *Inside, Entry);
    }
    adoptDebugInfo(*Iteration);
    if (any_of(instructions(*Iteration), IsaPred<InvokeInst>))
      Iteration->removeFnAttr(Attribute::NoUnwind);
  }

  void replaceLoop(MDNode *LoopId) {
    Instruction *Enter = Loop.Preheader->getTerminator();
    IRBuilder<> B(Enter);
    B.SetCurrentDebugLocation(Loc);
    CallBase &Call =
        ForCall::create(B, *Iteration, LoopId, Loop.Count, Passed).call();
    Enter->setSuccessor(0, Loop.Exit);
    Loop.Exit->replacePhiUsesWith(Loop.Header, Loop.Preheader);
    Loop.Index->replaceAllUsesWith(Loop.Count);
    for (BasicBlock *Dead : {Loop.Header, Loop.Latch})
      Dead->dropAllReferences();
    for (BasicBlock *Dead : {Loop.Header, Loop.Latch})
      Dead->eraseFromParent();

    if (auto *Marker = dyn_cast_or_null<InvokeInst>(findLoopMarker(Loop)))
      changeToInvokeAndSplitBasicBlock(cast<CallInst>(&Call),
                                       Marker->getUnwindDest());
  }

public:
  Outliner(const CountedLoop &Loop, BlockSet &Blocks, DebugLoc Loc)
      : Loop(Loop), Blocks(Blocks), Parent(*Loop.Body->getParent()),
        Loc(std::move(Loc)) {
    if (DISubprogram *Scope = Parent.getSubprogram(); Scope && !this->Loc)
      this->Loc = DILocation::get(Parent.getContext(), 0, 0, Scope);
  }

  Function *run(MDNode *LoopId) {
    moveLocalsIntoBody(Loop, Blocks);
    keepOuterVariablesAlive(Blocks);
    // What is live depends on the handlers outside, so ask before closing.
    SmallVector<Capture> Captures = findCaptures(Loop, Blocks);
    closeExits(Loop, Blocks);
    createIteration(Captures, placeOf(LoopId).Line);
    replaceLoop(LoopId);
    // These would be claims about the runtime now.
    for (auto Claim : {Attribute::Memory, Attribute::NoSync, Attribute::NoFree})
      Parent.removeFnAttr(Claim);
    return Iteration;
  }
};

/// Why the loop cannot be outlined, if it cannot.
std::optional<Problem> findProblem(const CountedLoop &Loop,
                                   const BlockSet &Blocks) {
  if (Instruction *Exit = findEarlyExit(Loop, Blocks))
    return Problem{"it can end early", Place::of(*Exit),
                   "control leaves the body here"};
  if (findLoopMarker(Loop))
    return std::nullopt;
  // Without a marker, nothing says where the launch should unwind to.
  for (BasicBlock *Block : Blocks)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator()))
      return Problem{"it handles exceptions", Place::of(*Invoke),
                     "this call may unwind"};
  return std::nullopt;
}

/// Outlines \p L, or else warns. Either way its mark is gone afterwards.
Function *outlineLoop(Loop &L, const DominatorTree &DT) {
  MDNode *LoopId = L.getLoopID();
  std::optional<Problem> Why =
      Problem{L.hasNoExitBlocks() || L.getExitingBlock()
                  ? "its trip count cannot be computed before it starts"
                  : "it has more than one exit",
              {},
              {}};
  if (std::optional<CountedLoop> Counted = CountedLoop::match(L)) {
    BlockSet Blocks = Counted->iterationBlocks(DT);
    Why = findProblem(*Counted, Blocks);
    if (!Why)
      return Outliner(*Counted, Blocks, L.getStartLoc()).run(LoopId);
  }
  StringRef Verdict = "this loop stays on the host, and runs serially";
  LoopId->getContext().diagnose(
      OptimizationRemarkMissed(RemarkName, "OnHost", L.getStartLoc(),
                               L.getHeader())
      << Verdict << ": "
      << DiagnosticInfoOptimizationBase::Argument("Reason", Why->Reason));
  warn(LoopId->getContext(), placeOf(LoopId), Verdict, *Why);
  L.setLoopID(makePostTransformationMetadata(LoopId->getContext(), LoopId,
                                             {"gfx.loop."}, {}));
  return nullptr;
}

void eraseLoopMarkers(Function &F) {
  for (CallBase *Marker : callsTo(F, marker::Loop))
    eraseCall(*Marker);
}

Loop *firstInnermostMarked(ArrayRef<Loop *> Loops) {
  for (Loop *L : Loops) {
    if (Loop *Inner = firstInnermostMarked(L->getSubLoops()))
      return Inner;
    if (isMarked(L->getLoopID()))
      return L;
  }
  return nullptr;
}

/// clang calls a constructor that is defined outside its class by an alias.
void callAliasees(Module &M) {
  for (GlobalAlias &Alias : M.aliases())
    if (auto *Callee = dyn_cast<Function>(Alias.getAliasee());
        Callee && !Alias.isInterposable() && !Callee->isInterposable())
      Alias.replaceUsesWithIf(Callee, [](Use &U) {
        auto *Call = dyn_cast<CallBase>(U.getUser());
        return Call && Call->isCallee(&U);
      });
}

} // namespace

SmallVector<Function *> outlineLoops(Function &F) {
  countLoops(F);
  SmallVector<Function *> Iterations;
  while (true) {
    EliminateUnreachableBlocks(F);
    DominatorTree DT(F);
    LoopInfo LI(DT);
    Loop *Next = firstInnermostMarked(SmallVector<Loop *>(reverse(LI)));
    if (!Next)
      break;
    if (Function *Iteration = outlineLoop(*Next, DT))
      Iterations.push_back(Iteration);
  }
  eraseLoopMarkers(F);
  for (Function *Iteration : Iterations)
    eraseLoopMarkers(*Iteration);
  return Iterations;
}

Function &createFunctionLike(Function &Origin, ArrayRef<Type *> Params,
                             const Twine &Name) {
  LLVMContext &Context = Origin.getContext();
  Function &New = *Function::Create(
      FunctionType::get(Type::getVoidTy(Context), Params, false),
      Function::InternalLinkage, Name, Origin.getParent());
  constexpr Attribute::AttrKind Inherited[] = {
      Attribute::MinSize,         Attribute::MustProgress,
      Attribute::NoInline,        Attribute::NoRedZone,
      Attribute::NoUnwind,        Attribute::NullPointerIsValid,
      Attribute::OptimizeForSize, Attribute::OptimizeNone,
      Attribute::SanitizeAddress, Attribute::SanitizeMemory,
      Attribute::SanitizeThread,  Attribute::StackProtect,
      Attribute::StackProtectReq, Attribute::StackProtectStrong,
      Attribute::StrictFP,        Attribute::UWTable};
  for (Attribute A : Origin.getAttributes().getFnAttrs())
    if (A.isStringAttribute() || is_contained(Inherited, A.getKindAsEnum()))
      New.addFnAttr(A);
  if (Origin.hasPersonalityFn())
    New.setPersonalityFn(Origin.getPersonalityFn());
  return New;
}

SmallVector<Function *> outlineModule(Module &M) {
  SmallVector<Function *> Iterations;
  callAliasees(M);
  resolveTeamScopes(M);
  for (Function *F : to_vector(make_pointer_range(M)))
    if (!F->isDeclaration() && (readMarkers(*F) || hasMarkedLoop(*F)))
      append_range(Iterations, outlineLoops(*F));
  assignTeamRoles(M);
  return Iterations;
}

} // namespace gfx
