// Runs one iteration of each member in turn. With --same=2:0:
//
//   first(i, a, b):  a[i] = b[i] + 1         body(i, a, b, _, c):
//   second(i, a, c): c[i] = 2 * a[i]    =>     a[i] = b[i] + 1
//                                              c[i] = 2 * a[i]
//
// That is the same as running them one after the other if, of an array that one
// writes and another uses, each iteration touches only elements of its own.
#include "jit/link/Fuse.h"

#include "jit/analysis/Dependence.h"
#include "jit/analysis/Linear.h"
#include "jit/kernel/Builder.h"
#include "jit/kernel/Optimize.h"
#include "jit/prepare/Prepare.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace gfx {
namespace {

/// A longer body gains little from memory, and may run out of registers.
constexpr unsigned MostInstructions = 600;

/// The accesses that all members make through one parameter.
struct Array {
  /// Each dimension's, in bytes.
  std::optional<SmallVector<int64_t>> Strides;
  int64_t Begin = INT64_MAX, End = INT64_MIN;
  bool IsRegular = true, IsWritten = false;
  std::set<unsigned> Users;

  void add(const std::optional<Access> &A, const Kernel &K) {
    IsRegular &=
        A && all_of(make_first_range(A->Offset.Terms), [&](Value *V) {
          return isa<Argument>(V) && cast<Argument>(V)->getArgNo() < K.Rank;
        });
    if (!IsRegular)
      return;
    SmallVector<int64_t> Own;
    for (unsigned Dim : seq(K.Rank))
      Own.push_back(A->strideAlong(K, Dim));
    IsRegular = Own == Strides.value_or(Own);
    Strides = Own;
    Begin = std::min(Begin, A->Offset.Constant);
    End = std::max(End, A->Offset.Constant + A->Size);
  }

  /// Each stride must clear all that the shorter ones cover. Offsets are known
  /// only modulo 2^32, so the whole must not reach that far.
  bool keepsIterationsApart(const Facts &Known) const {
    if (!IsRegular || !Strides)
      return false;
    std::multimap<uint64_t, uint64_t> Steps;
    for (auto [Dim, Stride] : enumerate(*Strides))
      if (Known.Counts.at(Dim) > 1)
        Steps.emplace(std::abs(Stride), Known.Counts.at(Dim));
    uint64_t Covered = uint64_t(End) - Begin;
    for (auto [Stride, Count] : Steps) {
      if (Stride < Covered)
        return false;
      Covered = SaturatingMultiplyAdd(Stride, Count - 1, Covered);
    }
    return Covered <= UINT32_MAX;
  }
};

class Fusion {
public:
  Fusion(const Members &Parts, const Facts &Known, LLVMContext &Context)
      : Parts(Parts), Known(Known), Context(Context) {}

  Error add(StringRef Bitcode) {
    const unsigned Number = Kernels.size(), First = Types.size();
    Expected<Kernel> K = readKernel({Bitcode, "member"}, {}, Context);
    if (!K)
      return K.takeError();
    if (K->Rank != Known.Counts.size() || !K->Reductions.empty())
      return refuse("a member has a reduction, or a dimension with no --count");
    for (unsigned P : seq(K->paramCount())) {
      Types.push_back(K->param(P)->getType());
      if (Known.Values.contains(First + P) && !Types.back()->isPointerTy())
        K->Known.Values[P] = Known.Values.at(First + P);
      if (Known.Near.contains(rootOf(First + P)))
        K->Known.Near.insert(P);
      if (rootOf(First + P) > First + P ||
          Types[rootOf(First + P)] != Types.back())
        return refuse("--same names no earlier pointer");
    }
    Error Failure = pinContractions(*K);
    if (!Failure)
      Failure = applyFacts(*K);
    if (!Failure)
      Failure = survey(*K, Number, First);
    Kernels.push_back(std::move(*K));
    return Failure;
  }

  Expected<Kernel> finish() {
    for (const auto &[Param, Shared] : Arrays)
      if (Shared.IsWritten && Shared.Users.size() > 1 &&
          !Shared.keepsIterationsApart(Known))
        return refuse("the iterations may meet in parameter " + Twine(Param));
    if (Kernels.empty() || Size > MostInstructions)
      return refuse("the members are too large, or there are none");

    Kernel Whole;
    IRBuilder<> B(Context);
    startKernel(Whole, Kernels.front(), B, rank(), Types);
    for (auto [P, Ty] : enumerate(Types))
      if (Ty->isPointerTy() && !Arrays[P].IsWritten)
        Whole.Body->addParamAttr(rank() + P, Attribute::ReadOnly);
    unsigned First = 0;
    for (auto [Number, K] : enumerate(Kernels)) {
      const unsigned Count = K.paramCount();
      if (Error Failure = call(K, Number, First, *Whole.Body, B))
        return Failure;
      First += Count;
    }
    if (Error Failure =
            runPasses(Whole, "always-inline,function(sroa),globaldce"))
      return Failure;
    return adoptKernel(std::move(Whole.M), Known);
  }

private:
  unsigned rank() const { return Known.Counts.size(); }
  unsigned rootOf(unsigned Param) const {
    return Parts.Same.contains(Param) ? Parts.Same.at(Param) : Param;
  }

  Error survey(Kernel &K, unsigned Number, unsigned First) {
    Size += K.Body->getInstructionCount();
    for (Instruction &I : instructions(*K.Body)) {
      // Two loops may see one array as different types.
      I.setMetadata(LLVMContext::MD_tbaa, nullptr);
      if (!I.mayReadOrWriteMemory() || isa<AssumeInst>(I) ||
          I.isLifetimeStartOrEnd() ||
          (isa<CallInst>(I) && none_of(cast<CallInst>(I).args(), [](Value *V) {
             return V->getType()->isPointerTy();
           })))
        continue;
      if (!isa<LoadInst, StoreInst>(I) || I.isAtomic() || I.isVolatile())
        return refuse("a member does more to memory than load and store");
      for (const Value *Object : objectsOf(I)) {
        if (isa<AllocaInst, GlobalVariable>(Object))
          continue;
        const auto *Param = dyn_cast<Argument>(Object);
        if (!Param)
          return refuse("a member follows a pointer that is no parameter");
        Array &Used = Arrays[rootOf(First + Param->getArgNo() - K.Rank)];
        Used.Users.insert(Number);
        Used.IsWritten |= isa<StoreInst>(I);
        Used.add(Access::of(I, K), K);
      }
    }
    return Error::success();
  }

  Error call(Kernel &K, unsigned Number, unsigned First, Function &Body,
             IRBuilder<> &B) {
    SmallVector<Value *> Args;
    Value *Inside = B.getTrue();
    for (unsigned Dim : seq(rank())) {
      Args.push_back(Body.getArg(Dim));
      auto Limit = Parts.Limits.find(Number * GFX_MAX_RANK + Dim);
      if (Limit != Parts.Limits.end() && Limit->second < Known.Counts.at(Dim))
        Inside = B.CreateAnd(
            B.CreateICmpULT(Args.back(), B.getInt64(Limit->second)), Inside);
    }
    for (unsigned P : seq(K.paramCount()))
      Args.push_back(Body.getArg(rank() + rootOf(First + P)));
    K.Body->setName("gfx.member");
    // What is true of an argument alone need not be so of it and its twin.
    K.Body->setAttributes({});
    if (Linker::linkModules(*Body.getParent(), std::move(K.M)))
      return refuse("cannot link the members");
    Function &Member = *Body.getParent()->getFunction("gfx.member");
    prepareToInline(Member);
    Member.setName("");
    emitIf(B, Inside, [&] { B.CreateCall(&Member, Args); });
    return Error::success();
  }

  const Members &Parts;
  const Facts &Known;
  LLVMContext &Context;
  std::vector<Kernel> Kernels;
  SmallVector<Type *> Types; ///< Of all their parameters.
  std::map<unsigned, Array> Arrays;
  unsigned Size = 0;
};

} // namespace

Expected<Kernel> fuseKernels(StringRef Input, const Members &Parts,
                             const Facts &Known, LLVMContext &Context) {
  if (Known.Counts.empty() ||
      Known.Counts.rbegin()->first + 1 != Known.Counts.size())
    return refuse("members need a --count for each dimension");
  Fusion Whole(Parts, Known, Context);
  for (uint64_t Size : make_second_range(Parts.Sizes)) {
    // Text needs a zero after it.
    if (Error Failure = Whole.add(Input.take_front(Size).str()))
      return Failure;
    Input = Input.substr(Size);
  }
  return Whole.finish();
}

} // namespace gfx
