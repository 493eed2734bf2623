// Shares the trips of a loop among a cluster, although what it carries must
// keep its order. The threads do the rest of their trips together, and so make
// neighbouring accesses. Then they take their turns at the recurrence.
//
//   for (j = 0; j < n; ++j)       for (j = place; j < n; j += size)
//     s += exp(a[j]);        =>     t = exp(a[j]);
//                                   for (turn = 0; turn < size; ++turn)
//                                     s += the t of thread turn;
//
// That is gathering, which brings each input to the first thread. In a relay,
// the carried values move from thread to thread instead. Threads can only swap
// with one whose number differs by a fixed pattern, so they then take their
// turns in the order of a Gray code. Either way, all threads run each turn, and
// only one has values that mean anything.
#include "jit/analysis/Recurrence.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace gfx {
namespace {

class OrderedSpread {
public:
  OrderedSpread(const InnerLoop &Loop, Recurrence Chain, bool Relays,
                const GpuTarget &Gpu, Value *Place, unsigned Size,
                unsigned Meeting)
      : Loop(Loop), Chain(std::move(Chain)), Relays(Relays), Gpu(Gpu),
        Place(Place), Size(Size), Meeting(Meeting), Header(Loop.L->getHeader()),
        Latch(Loop.L->getLoopLatch()), Exit(Loop.L->getExitBlock()),
        B(Loop.L->getLoopPreheader()->getTerminator()) {}

  void run() {
    for (Instruction *Step : Chain.Steps)
      if (auto *Phi = dyn_cast<PHINode>(Step))
        noteEdges(*Phi);
    for (PHINode *Phi : Chain.Carried)
      Results.push_back(Phi->getIncomingValueForBlock(Latch));
    BasicBlock *Turns = guardTrips();
    B.SetInsertPoint(Turns->getTerminator());
    const SmallVector<Value *> Last = takeTurns(loadInputs());
    for (auto [Phi, New] : zip(Chain.Carried, Last))
      Phi->setIncomingValueForBlock(Turns, New);
    broadcast(Last);
    for (Instruction *Step : Chain.Steps)
      replace(Step, PoisonValue::get(Step->getType()));
  }

private:
  using Values = DenseMap<Value *, Value *>;

  /// A later turn has to know which way its trip came to a join.
  void noteEdges(PHINode &Join) {
    PHINode *Edge = IRBuilder<>(&Join).CreatePHI(B.getInt32Ty(), 2, "edge");
    for (BasicBlock *From : Join.blocks())
      Edge->addIncoming(B.getInt32(Join.getBasicBlockIndex(From)), From);
    Edges[&Join] = Edge;
    Chain.Inputs.insert(Edge);
  }

  /// Makes the loop count rounds, and returns the block that ends each.
  BasicBlock *guardTrips() {
    Type *Ty = Loop.Index->getType();
    Value *Trips = Loop.trips(), *One = ConstantInt::get(Ty, 1);
    Value *Rounds =
        B.CreateAdd(B.CreateLShr(B.CreateSub(Trips, One), Log2_32(Size)), One);
    Position = Place;
    for (unsigned Shift = 1; Relays && Size >> Shift > 1; Shift *= 2)
      Position = B.CreateXor(Position, B.CreateLShr(Position, Shift));
    Position = B.CreateZExt(Position, Ty);

    BasicBlock *Turns = Latch->splitBasicBlock(Latch->getTerminator(), "turns");
    BasicBlock *Trip = Header->splitBasicBlock(Header->getFirstNonPHIIt());
    B.SetInsertPoint(Header->getTerminator());
    auto *First = cast<Instruction>(
        B.CreateNUWMul(Loop.Index, ConstantInt::get(Ty, Size)));
    // For all but the last round, and for that too if the trips divide evenly.
    Left = Loop.constantTrips().value_or(1) % Size == 0
               ? ConstantInt::get(Ty, Size)
               : B.CreateSub(Trips, First);
    Value *Active =
        isa<Constant>(Left) ? B.getTrue() : B.CreateICmpULT(Position, Left);
    IRBuilder<> InTrip(Trip, Trip->getFirstInsertionPt());
    auto *Own = cast<Instruction>(InTrip.CreateNUWAdd(First, Position));
    Loop.Index->replaceUsesWithIf(Own,
                                  [&](Use &U) { return U.getUser() != First; });
    if (Chain.Inputs.remove(Loop.Index))
      Chain.Inputs.insert(Own);
    std::ranges::replace(Results, Loop.Index, Own);
    B.CreateCondBr(Active, Trip, Turns);
    Header->getTerminator()->eraseFromParent();

    auto *Back = cast<BranchInst>(Turns->getTerminator());
    B.SetInsertPoint(Back);
    Value *Next = B.CreateNUWAdd(Loop.Index, One);
    Loop.Index->setIncomingValueForBlock(Turns, Next);
    Back->setCondition(B.CreateICmpNE(Next, Rounds));
    return Turns;
  }

  /// An input that its trip has not come to is zero.
  Values loadInputs() {
    Values Own;
    for (Instruction *Input : Chain.Inputs) {
      AllocaInst *Slot = emitLocal(B, Input->getType());
      IRBuilder<>(Header->getTerminator())
          .CreateStore(Constant::getNullValue(Input->getType()), Slot);
      IRBuilder<> After(B.getContext());
      After.SetInsertPoint(*Input->getInsertionPointAfterDef());
      After.CreateStore(After.CreateFreeze(Input), Slot);
      Own[Input] = B.CreateLoad(Input->getType(), Slot);
    }
    return Own;
  }

  Value *repeat(Instruction &Step, Values &Now) {
    auto Get = [&](Value *V) { return Now.contains(V) ? Now[V] : V; };
    if (auto *Join = dyn_cast<PHINode>(&Step)) {
      Value *Chosen = Get(Join->getIncomingValue(0));
      for (unsigned Edge : seq(1U, Join->getNumIncomingValues()))
        Chosen =
            B.CreateSelect(B.CreateICmpEQ(Now[Edges[Join]], B.getInt32(Edge)),
                           Get(Join->getIncomingValue(Edge)), Chosen);
      return Chosen;
    }
    Instruction *Copy = B.Insert(Step.clone());
    Copy->dropPoisonGeneratingAnnotations();
    Copy->dropUBImplyingAttrsAndMetadata();
    for (Use &Operand : Copy->operands())
      Operand = Get(Operand);
    return Copy;
  }

  /// Returns the carried values, which are right in the first thread.
  SmallVector<Value *> takeTurns(const Values &Own) {
    SmallVector<Value *> State(Chain.Carried.begin(), Chain.Carried.end());
    for (unsigned Turn = 0; Turn < Size; ++Turn) {
      Values Now;
      for (Instruction *Input : Chain.Inputs)
        Now[Input] = Relays || Turn == 0
                         ? Own.at(Input)
                         : Gpu.exchange(B, Own.at(Input), Turn, Meeting);
      for (auto [Phi, Old] : zip(Chain.Carried, State))
        Now[Phi] = Old;
      for (Instruction *Step : Chain.Steps) {
        Value *New = repeat(*Step, Now);
        Now[Step] = New;
      }
      Value *Exists =
          B.CreateICmpULT(ConstantInt::get(Left->getType(), Turn), Left);
      for (auto [Result, Old] : zip(Results, State)) {
        Old = B.CreateSelect(Exists,
                             Now.contains(Result) ? Now[Result] : Result, Old);
        if (Relays)
          Old = Gpu.exchange(B, B.CreateFreeze(Old),
                             std::min(~Turn & (Turn + 1), Size / 2), Meeting);
      }
    }
    return State;
  }

  void broadcast(ArrayRef<Value *> Last) {
    for (PHINode &Result : Exit->phis()) {
      Value *Old = Result.getIncomingValue(0);
      Result.setIncomingValue(0, Last[find(Results, Old) - Results.begin()]);
      const SmallVector<Use *> Uses(make_pointer_range(Result.uses()));
      B.SetInsertPoint(Exit->getFirstInsertionPt());
      Value *Shared = B.CreateFreeze(&Result);
      for (unsigned Distance = 1; Distance < Size; Distance *= 2)
        Shared =
            B.CreateSelect(B.CreateIsNull(B.CreateAnd(Place, Distance)), Shared,
                           Gpu.exchange(B, Shared, Distance, Meeting));
      for (Use *Each : Uses)
        Each->set(Shared);
    }
  }

  const InnerLoop &Loop;
  Recurrence Chain;
  bool Relays;
  const GpuTarget &Gpu;
  Value *Place;
  unsigned Size, Meeting;
  BasicBlock *Header, *Latch, *Exit;
  IRBuilder<> B;
  /// What a trip leaves for each carried value.
  SmallVector<Value *> Results;
  DenseMap<PHINode *, PHINode *> Edges;
  /// This thread's turn, and the trips from the first of the round on.
  Value *Position = nullptr, *Left = nullptr;
};

} // namespace

void spreadInOrder(const InnerLoop &Loop, Recurrence Chain, bool Relays,
                   const GpuTarget &Gpu, Value *Place, unsigned Size,
                   unsigned Meeting) {
  OrderedSpread(Loop, std::move(Chain), Relays, Gpu, Place, Size, Meeting)
      .run();
}

} // namespace gfx
