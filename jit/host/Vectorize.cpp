// Runs neighbouring iterations in the lanes of vectors, whatever their branches
// and inner loops.
//
//   while (z < 4)        mask = z < 4
//     z = z * z + c  =>  while (any(mask))
//                          z = mask ? z * z + c : z;  mask &= z < 4
//
// Blocks run one after another, each for the lanes that wait at it, and are
// skipped if none does. Where lanes cannot part, one bit stands for them all,
// and LLVM turns its tests back into the original branches.
#include "jit/analysis/InnerLoop.h"
#include "jit/host/Host.h"
#include "jit/host/Widener.h"
#include "jit/kernel/Builder.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {

static bool fitsLane(const Type *Ty) {
  return Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isPointerTy() && Ty->getPointerAddressSpace() == 0) ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

static bool canWiden(Instruction &I) {
  if (isa<AssumeInst, DbgInfoIntrinsic, NoAliasScopeDeclInst, BranchInst,
          ReturnInst>(I))
    return true;
  if (!all_of(I.operands(), [](Value *V) { return fitsLane(V->getType()); }))
    return false;
  if (isa<LoadInst, StoreInst>(I)) {
    Type *Ty = getLoadStoreType(&I);
    return !I.isAtomic() && !I.isVolatile() && fitsLane(Ty) &&
           (!Ty->isIntegerTy() || (Ty->getIntegerBitWidth() >= 8 &&
                                   isPowerOf2_32(Ty->getIntegerBitWidth())));
  }
  if (auto *Call = dyn_cast<CallInst>(&I))
    return fitsLane(I.getType()) && Call->getCalledFunction() &&
           Call->getCalledFunction()->isDeclaration() &&
           Call->doesNotAccessMemory();
  return fitsLane(I.getType()) &&
         isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             GetElementPtrInst, FreezeInst, PHINode>(I);
}

bool canVectorize(const Kernel &K) {
  if (!K.Reductions.empty() || !all_of(instructions(*K.Body), canWiden))
    return false;
  ControlFlow Flow(*K.Body);
  return isReducible(Flow) &&
         all_of(Flow.LI.getLoopsInPreorder(), [&](Loop *L) {
           return L->isLoopSimplifyForm() && L->isLCSSAForm(Flow.DT) &&
                  !L->hasNoExitBlocks();
         });
}

namespace {

class Linearizer {
public:
  Linearizer(Function &From, const Kernel &K, unsigned Dim, unsigned Lanes,
             IRBuilder<> &B)
      : B(B), Flow(From), Paths(*From.getArg(Dim), Flow),
        Values(K, Paths, Lanes, B), Order(&From) {}

  void run() {
    for (BasicBlock *Block : Order) {
      Waiting[Block] =
          emitLocal(B, Paths.isPartial(Block) ? Values.present()->getType()
                                              : B.getInt1Ty());
      clear(Block);
    }
    emitBlocksOf(nullptr);
  }

private:
  Value *waiting(BasicBlock *Block) {
    return B.CreateLoad(Waiting[Block]->getAllocatedType(), Waiting[Block]);
  }
  void clear(BasicBlock *Block) {
    B.CreateStore(Constant::getNullValue(Waiting[Block]->getAllocatedType()),
                  Waiting[Block]);
  }
  Value *any(Value *Mask) {
    return Mask->getType()->isVectorTy() ? B.CreateOrReduce(Mask) : Mask;
  }

  /// The blocks of \p Around, or of no loop, with its inner loops among them.
  void emitBlocksOf(Loop *Around) {
    for (BasicBlock *Block : Order) {
      Loop *Own = Flow.LI.getLoopFor(Block);
      bool IsHeader = Flow.LI.isLoopHeader(Block);
      if (Own != Around) {
        if (IsHeader && Own->getParentLoop() == Around)
          emitIf(B, any(waiting(Block)), [&] { emitRepeated(*Own); });
      } else if (IsHeader ||
                 (!Own && !Paths.isPartial(Block) && Flow.alwaysRuns(Block))) {
        emitBlock(*Block);
      } else {
        // Nothing that a skipped block defines is used, so need not be kept.
        for (Instruction &I : *Block)
          if (!isa<PHINode>(I) && I.isUsedOutsideOfBlock(Block))
            Values.set(&I, PoisonValue::get(Values.get(&I)->getType()));
        emitIf(B, any(waiting(Block)), [&] { emitBlock(*Block); });
        clear(Block);
      }
    }
  }

  void emitRepeated(Loop &L) {
    Instruction *After = &*B.GetInsertPoint();
    BasicBlock *Top = After->getParent()->splitBasicBlock(After, "trip");
    BasicBlock *Exit = Top->splitBasicBlock(After, "trips.end");
    Instruction *End = Top->getTerminator();
    B.SetInsertPoint(End);
    for (BasicBlock *Block : L.blocks())
      if (Block != L.getHeader())
        clear(Block);
    emitBlocksOf(&L);
    B.CreateCondBr(any(waiting(L.getHeader())), Top, Exit);
    End->eraseFromParent();
    B.SetInsertPoint(After);
  }

  void emitBlock(BasicBlock &Block) {
    Value *Mask = Paths.isPartial(&Block) ? waiting(&Block) : Values.present();
    clear(&Block);
    for (Instruction &I : Block)
      if (!isa<PHINode>(I) && !I.isTerminator())
        Values.widen(I, Mask);

    auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Branch)
      return;
    bool Whole = !Paths.isPartial(&Block) && !Paths.varies(Branch);
    SmallVector<std::pair<PHINode *, Value *>> Updates;
    for (unsigned Edge = 0; Edge < Branch->getNumSuccessors(); ++Edge) {
      Value *Taken = Whole ? B.getTrue() : Mask;
      if (Branch->isConditional()) {
        Value *Test = Whole ? Values.get(Branch->getCondition())
                            : Values.vector(Branch->getCondition());
        Taken = B.CreateLogicalAnd(Taken, Edge == 0 ? Test : B.CreateNot(Test));
      }
      BasicBlock *To = Branch->getSuccessor(Edge);
      for (PHINode &Phi : To->phis())
        Updates.emplace_back(&Phi, incoming(Phi, Block, Taken));
      send(Taken, To);
    }
    // One phi may feed another, so all are read before any is written.
    for (auto [Phi, New] : Updates)
      Values.set(Phi, New);
  }

  /// What \p Phi holds once the lanes in \p Taken have come from \p From.
  Value *incoming(PHINode &Phi, BasicBlock &From, Value *Taken) {
    Value *Old = Phi.getIncomingValueForBlock(&From);
    Value *New = Paths.varies(&Phi) ? Values.vector(Old) : Values.get(Old);
    bool NoneWait =
        Flow.LI.isLoopHeader(Phi.getParent()) ||
        (!Taken->getType()->isVectorTy() && !Paths.isPartial(Phi.getParent()) &&
         Phi.getNumIncomingValues() == 1);
    return NoneWait ? New : B.CreateSelect(Taken, New, Values.get(&Phi));
  }

  void send(Value *Taken, BasicBlock *To) {
    if (!Paths.isPartial(To))
      Taken = any(Taken);
    else if (!Taken->getType()->isVectorTy())
      Taken =
          B.CreateSelect(Taken, Values.present(),
                         Constant::getNullValue(Values.present()->getType()));
    B.CreateStore(B.CreateOr(waiting(To), Taken), Waiting[To]);
  }

  IRBuilder<> &B;
  ControlFlow Flow;
  LaneDivergence Paths;
  Widener Values;
  ReversePostOrderTraversal<Function *> Order;
  DenseMap<BasicBlock *, AllocaInst *> Waiting;
};

} // namespace

Function *vectorize(Function &Body, const Kernel &K, unsigned Dim,
                    unsigned Lanes) {
  IRBuilder<> B(Body.getContext());
  SmallVector<Type *> Types(Body.getFunctionType()->params());
  Types.push_back(B.getInt32Ty());
  Function *Wide =
      Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                       Function::InternalLinkage, "gfx.vector", *K.M);
  Wide->addFnAttr(Attribute::AlwaysInline);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", Wide));
  B.SetInsertPoint(B.CreateRetVoid());
  Linearizer(Body, K, Dim, Lanes, B).run();
  return Wide;
}

} // namespace gfx
