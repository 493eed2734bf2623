// Merges accesses to one aligned block of memory into a single wide one.
//
//   %a = load float, ptr %p                %v = load <4 x float>, ptr %p
//   %b = load float, ptr (%p + 4)     =>   %a = extractelement %v, 0
//   ...                                    ...
//
// Stores must fill their block. Loads may leave gaps, since an aligned block
// never crosses into another page or allocation of a device.
#include "jit/analysis/Linear.h"
#include "jit/gpu/Gpu.h"
#include "jit/kernel/Builder.h"
#include <map>

using namespace llvm;

namespace gfx {
namespace {

/// Accesses of one type that differ only in their constants, in program order,
/// with nothing between them that they could not pass.
using Family = std::vector<Access>;

/// Vectors of bytes are slow, so a block of small elements is made of words.
Type *blockType(Type *Element, unsigned Bytes) {
  if (Element->getScalarSizeInBits() < 32)
    Element = IntegerType::get(Element->getContext(), std::min(Bytes * 8, 32U));
  unsigned Count = Bytes * 8 / Element->getScalarSizeInBits();
  return Count == 1 ? Element : FixedVectorType::get(Element, Count);
}

Value *blockAddress(IRBuilder<> &B, const Access &A, int64_t Start) {
  return B.CreatePtrAdd(getLoadStorePointerOperand(A.I),
                        B.getInt64(Start - A.Offset.Constant));
}

/// Keeps only what is known of every member.
void inherit(Instruction &Wide, const Family &Members) {
  AAMDNodes Common = Members.front().I->getAAMetadata();
  for (const Access &A : Members)
    Common = Common.merge(A.I->getAAMetadata());
  Wide.setMetadata(LLVMContext::MD_alias_scope, Common.Scope);
  Wide.setMetadata(LLVMContext::MD_noalias, Common.NoAlias);
  Wide.copyMetadata(*Members.front().I, {LLVMContext::MD_invariant_load});
}

void mergeLoads(const Family &Loads, int64_t Start, unsigned Bytes) {
  const Access &First = Loads.front();
  IRBuilder<> B(First.I);
  Type *Element = First.I->getType(), *Ty = blockType(Element, Bytes);
  LoadInst *Wide =
      B.CreateAlignedLoad(Ty, blockAddress(B, First, Start), Align(Bytes));
  inherit(*Wide, Loads);
  unsigned WordBytes = Ty->getScalarSizeInBits() / 8;
  for (const Access &Load : Loads) {
    B.SetInsertPoint(Load.I);
    unsigned At = Load.Offset.Constant - Start;
    Value *Word =
        Ty->isVectorTy() ? B.CreateExtractElement(Wide, At / WordBytes) : Wide;
    if (Load.Size < WordBytes)
      Word = fromBits(B, B.CreateLShr(Word, At % WordBytes * 8), Element);
    replace(Load.I, Word);
  }
}

void mergeStores(const Family &Stores, int64_t Start, unsigned Bytes) {
  const Access &Last = Stores.back();
  IRBuilder<> B(Last.I);
  Type *Ty = blockType(getLoadStoreType(Last.I), Bytes),
       *WordTy = Ty->getScalarType();
  unsigned WordBytes = Ty->getScalarSizeInBits() / 8;
  SmallVector<Value *> Words(Bytes / WordBytes);
  for (const Access &Store : Stores) {
    unsigned At = Store.Offset.Constant - Start;
    Value *Part = Store.I->getOperand(0), *&Word = Words[At / WordBytes];
    if (Store.Size < WordBytes)
      Part = B.CreateShl(toBits(B, Part, WordTy), At % WordBytes * 8);
    Word = Word ? B.CreateOr(Word, Part) : Part;
  }
  Value *Block = Ty->isVectorTy() ? PoisonValue::get(Ty) : Words.front();
  if (Ty->isVectorTy())
    for (auto [Place, Word] : enumerate(Words))
      Block = B.CreateInsertElement(Block, Word, Place);
  inherit(
      *B.CreateAlignedStore(Block, blockAddress(B, Last, Start), Align(Bytes)),
      Stores);
  for (const Access &Store : Stores)
    Store.I->eraseFromParent();
}

/// Merges the members that share a block of \p Bytes, or else of fewer.
void merge(const Family &Members, unsigned Bytes) {
  unsigned Size = Members.front().Size;
  if (Members.size() < 2 || Bytes <= Size)
    return;
  std::map<int64_t, Family> Blocks;
  for (const Access &A : Members)
    Blocks[A.Offset.Constant & -int64_t(Bytes)].push_back(A);

  for (const auto &[Start, Inside] : Blocks) {
    std::set<int64_t> Places;
    for (const Access &A : Inside)
      Places.insert(A.Offset.Constant - Start);
    bool Straddles =
        *Places.begin() < Bytes / 2 && *Places.rbegin() >= Bytes / 2;
    if (!Inside.front().isStore() && Straddles)
      mergeLoads(Inside, Start, Bytes);
    else if (Inside.front().isStore() && Places.size() == Inside.size() &&
             Places.size() * Size == Bytes)
      mergeStores(Inside, Start, Bytes);
    else
      merge(Inside, Bytes / 2);
  }
}

bool isRelated(const Access &A, const Access &B) {
  return A.Root == B.Root && A.isStore() == B.isStore() &&
         A.isInvariant() == B.isInvariant() &&
         getLoadStoreType(A.I) == getLoadStoreType(B.I) &&
         A.Offset.hasSameTerms(B.Offset);
}

bool isMergeable(const Access &A) {
  Type *Ty = getLoadStoreType(A.I);
  return (Ty->isIntegerTy() || Ty->isFloatingPointTy()) &&
         has_single_bit(A.Size) && Ty->getScalarSizeInBits() == A.Size * 8 &&
         A.Offset.Constant % A.Size == 0;
}

/// Whether the members so far can be moved past \p I: loads that follow it up
/// to them, or the stores themselves down.
bool canPass(const Access &Member, Instruction &I,
             const std::optional<Access> &Other, const Kernel &K) {
  if (Member.isInvariant() || !I.mayReadOrWriteMemory() ||
      (Other && Other->isInvariant()))
    return true;
  if (!Member.isStore() && !I.mayWriteToMemory())
    return true;
  if (!Other || Other->Root == Member.Root)
    return false;
  return !Member.Param || !Other->Param ||
         K.Known.Disjoint.contains(*Member.Param);
}

std::vector<Family> findFamilies(BasicBlock &Block, const Kernel &K) {
  std::vector<Family> Families;
  SmallVector<size_t> Open;
  for (Instruction &I : Block) {
    std::optional<Access> Next = Access::of(I, K);
    bool Placed = !Next || !isMergeable(*Next);
    erase_if(Open, [&](size_t Number) {
      Family &Members = Families[Number];
      if (Placed || !isRelated(Members.front(), *Next))
        return !canPass(Members.front(), I, Next, K);
      Members.push_back(*Next);
      Placed = true;
      return false;
    });
    if (!Placed) {
      Open.push_back(Families.size());
      Families.push_back({*Next});
    }
  }
  return Families;
}

} // namespace

Error widenAccesses(Kernel &K) {
  if (K.TeamSize != 0)
    return Error::success();
  for (BasicBlock &Block : *K.Body) {
    // Merging replaces loads that other families may have as terms.
    std::vector<std::pair<Family, unsigned>> Planned;
    for (Family &Members : findFamilies(Block, K)) {
      unsigned Widest =
          std::min<uint64_t>(VectorBytes, Members.front().baseAlignment(K));
      Planned.emplace_back(std::move(Members), Widest);
    }
    for (const auto &[Members, Widest] : Planned)
      merge(Members, Widest);
  }
  return Error::success();
}

} // namespace gfx
