// Moves stores below later loads of other bytes of the same array. A load waits
// for an earlier store to its cache line, so an update in place reads first.
//
//   %x = load p[i].x                 %x = load p[i].x
//   store p[i].vx               =>   %y = load p[i].y
//   %y = load p[i].y                 store p[i].vx
#include "jit/analysis/Linear.h"
#include "jit/transforms/Transforms.h"

using namespace llvm;

namespace gfx {

/// Each store that waits holds a register.
constexpr size_t MaxWaiting = 32;

static bool areApart(const Access &Store, const Access &Load, const Kernel &K) {
  if (Load.isInvariant())
    return true;
  if (Store.Root != Load.Root)
    return Store.Param && Load.Param && K.Known.Disjoint.contains(*Store.Param);
  auto Gap = int32_t(uint64_t(Load.Offset.Constant) - Store.Offset.Constant);
  return Store.Offset.hasSameTerms(Load.Offset) &&
         (Gap >= int32_t(Store.Size) || Gap <= -int32_t(Load.Size));
}

static void sinkWithin(BasicBlock &Block, const Kernel &K) {
  SmallVector<Access, 0> Waiting;
  for (Instruction *I : to_vector(make_pointer_range(Block))) {
    if (!I->mayReadFromMemory() && !I->mayHaveSideEffects())
      continue;
    std::optional<Access> Next = Access::of(*I, K);
    if (Next && Next->isStore() && Waiting.size() < MaxWaiting)
      Waiting.push_back(*Next);
    else if (!Next || Next->isStore() || !all_of(Waiting, [&](Access &Store) {
               return areApart(Store, *Next, K);
             }))
      Waiting.clear();
    else if (std::ranges::count(Waiting, Next->Root, &Access::Root) != 0)
      for (const Access &Store : reverse(Waiting))
        Store.I->moveAfter(I);
  }
}

Error sinkStores(Kernel &K) {
  for (BasicBlock &Block : *K.Body)
    sinkWithin(Block, K);
  return Error::success();
}

} // namespace gfx
