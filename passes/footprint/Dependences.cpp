#include "passes/footprint/Dependences.h"
#include "passes/clone/Accesses.h"
#include "passes/common/FunctionAnalyses.h"
#include "passes/variables/Polynomial.h"
#include "passes/variables/Sections.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gfx {
namespace {

/// Comparing every access with every other takes quadratic time.
constexpr size_t MaxAccesses = 128;
constexpr unsigned MaxValueDepth = 6;

/// An access that every iteration makes.
struct Site {
  const Access *What;
  Polynomial Address;
};

/// How a value of one iteration compares with that of its neighbour.
enum class Change { Unknown, Same, Differs };

class DependenceFinder {
  const Clone &C;
  ArrayRef<std::optional<uint64_t>> Counts;
  Invariants Invariant;
  FunctionAnalyses Flow;
  Polynomials Sums;
  SmallVector<Access, 0> Accesses;
  SmallVector<Site, 0> Sites;

  /// Whether the first test of \p L lets every iteration in, if it lets any.
  bool isEntered(const Loop &L) {
    auto *Branch = dyn_cast<BranchInst>(L.getHeader()->getTerminator());
    if (L.getExitingBlock() != L.getHeader() || !Branch)
      return false;
    auto *Test = dyn_cast<ICmpInst>(Branch->getCondition());
    if (!Test)
      return false;
    std::optional<Polynomial> Left = Sums.of(Test->getOperand(0)),
                              Right = Sums.of(Test->getOperand(1));
    if (!Left || !Right)
      return false;
    Polynomial Gap = Left->plus(*Right, -1);
    if (std::optional<int64_t> Number = Gap.asNumber())
      return ICmpInst::compare(APInt(64, *Number), APInt(64, 0),
                               Test->getSignedPredicate()) ==
             L.contains(Branch->getSuccessor(0));
    return Sums.variablesOf(Gap).empty();
  }

  bool alwaysRuns(BasicBlock *Block) {
    while (Loop *L = Flow.LI.getLoopFor(Block)) {
      if (!L->getLoopPredecessor() || !L->getLoopLatch() || !isEntered(*L) ||
          !Flow.DT.dominates(Block, L->getLoopLatch()))
        return false;
      Block = L->getLoopPredecessor();
      if (!Flow.PDT.dominates(L->getHeader(), Block))
        return false;
    }
    return Flow.alwaysRuns(Block);
  }

  /// Whether there are iterations this far apart in dimension \p D.
  bool spans(unsigned D, int64_t Distance) const {
    return Distance != INT64_MIN &&
           uint64_t(std::abs(Distance)) < Counts[D].value_or(2);
  }

  /// Whether some neighbours in dimension \p D agree on \p P.
  bool repeats(const Polynomial &P, unsigned D) const {
    auto Quotients = count_if(Sums.variablesOf(P), [&](Value *Symbol) {
      return Sums.dividedIndex(Symbol) == C.index(D);
    });
    return P.slope(C.index(D)).isZero() && Quotients <= 1 &&
           Counts[D].value_or(3) > uint64_t(1 + Quotients);
  }

  bool hasQuotient(const Polynomial &P) const {
    return any_of(Sums.variablesOf(P),
                  [&](Value *Symbol) { return Sums.dividedIndex(Symbol); });
  }

  bool isLoadFrom(Value *V, const Site &Where) {
    auto *Load = dyn_cast<LoadInst>(V);
    return Load && Sums.of(Load->getPointerOperand()) == Where.Address;
  }

  /// For neighbours in dimension \p D that both make \p Write. What they load
  /// from its address differs, since the first changes it.
  Change changeOf(Value *V, const Site &Write, unsigned D, unsigned Depth = 0) {
    if (Invariant.contains(V))
      return Change::Same;
    if (isLoadFrom(V, Write))
      return Change::Differs;
    auto *Load = dyn_cast<LoadInst>(V);
    if (auto P = Sums.of(Load ? Load->getPointerOperand() : V)) {
      if (P->slope(C.index(D)).isZero())
        return Change::Same;
      return hasQuotient(*P) ? Change::Unknown : Change::Differs;
    }
    auto *I = dyn_cast<Instruction>(V);
    auto *Call = dyn_cast<IntrinsicInst>(V);
    if (!I || Depth == MaxValueDepth ||
        !(Call ? Call->getIntrinsicID() == Intrinsic::fmuladd
               : is_contained<unsigned>(
                     {Instruction::Add, Instruction::Sub, Instruction::Mul,
                      Instruction::Xor, Instruction::FAdd, Instruction::FSub,
                      Instruction::FMul, Instruction::FDiv, Instruction::FNeg,
                      Instruction::SExt, Instruction::ZExt, Instruction::Trunc,
                      Instruction::SIToFP, Instruction::UIToFP,
                      Instruction::FPExt, Instruction::FPTrunc},
                     I->getOpcode())))
      return Change::Unknown;
    Change Result = Change::Same;
    for (Value *Operand : Call ? Call->args() : I->operands()) {
      Change Part = changeOf(Operand, Write, D, Depth + 1);
      if (Part == Change::Unknown)
        return Part;
      Result = std::max(Result, Part);
    }
    return Result;
  }

  /// Whether \p V may be what was there already, or keep some of its bits.
  bool mayKeep(Value *V, const Site &Write, unsigned Depth = 0) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || isLoadFrom(V, Write))
      return I != nullptr;
    return (isa<SelectInst, PHINode, CastInst>(I) || I->isBitwiseLogicOp()) &&
           I->getOpcode() != Instruction::Xor &&
           (Depth == MaxValueDepth || (isa<PHINode>(I) && Depth > 1) ||
            any_of(I->operands(), [&](Value *Operand) {
              return mayKeep(Operand, Write, Depth + 1);
            }));
  }

  /// Whether two iterations store different values at one address.
  bool overwritesItself(const Site &Write) {
    auto *Store = dyn_cast<StoreInst>(Write.What->I);
    return Store && any_of(seq(C.rank()), [&](unsigned D) {
             return repeats(Write.Address, D) &&
                    changeOf(Store->getValueOperand(), Write, D) ==
                        Change::Differs;
           });
  }

  /// Whether \p Gap, which is not zero, is a move to another iteration: to a
  /// neighbour, or further along one dimension.
  bool isMove(const Polynomial &Gap, const Polynomial &Address) const {
    for (unsigned D = 0; D < C.rank(); ++D) {
      Polynomial Slope = Address.slope(C.index(D));
      if (Slope.isZero())
        continue;
      const auto &[Product, Factor] = *Slope.Terms.begin();
      auto Same = Gap.Terms.find(Product);
      if (Same != Gap.Terms.end() && Same->second != uint64_t(INT64_MIN)) {
        int64_t Distance = int64_t(Same->second) / int64_t(Factor);
        if (spans(D, Distance) && Gap.plus(Slope, -Distance).isZero())
          return true;
      }
      for (unsigned Inner = D + 1; Inner < C.rank(); ++Inner)
        for (int64_t Way : {-1, 1})
          for (int64_t InnerWay : {-1, 1})
            if (spans(D, 1) && spans(Inner, 1) &&
                Gap.plus(Slope, Way)
                    .plus(Address.slope(C.index(Inner)), InnerWay)
                    .isZero())
              return true;
    }
    return false;
  }

  bool readsFromAnother(const Site &Read, const Site &Write) {
    Polynomial Gap = Write.Address.plus(Read.Address, -1);
    if (Gap.isZero() || Read.What->Size != Write.What->Size ||
        !Sums.variablesOf(Gap).empty() || hasQuotient(Write.Address) ||
        !isMove(Gap, Write.Address))
      return false;
    // It may read back its own store, of the value that the other stores too.
    return none_of(Accesses, [&](const Access &Own) {
      return Own.Writes && Own.I != Read.What->I &&
             Sums.of(Own.Pointer) == Read.Address;
    });
  }

  const Site *findRead(function_ref<bool(const Site &)> Matches) const {
    const Site *Found = find_if(Sites, [&](const Site &Each) {
      return Each.What->Reads && Matches(Each);
    });
    return Found == Sites.end() ? nullptr : Found;
  }

  static Dependence describe(const Site &Write, const Site *Read) {
    Value *Array = Write.What->Roots.front();
    std::string Name =
        Array->hasName() ? "'" + sourceName(*Array) + "'" : "an array";
    return {{Read ? "one iteration reads an element of " + Name +
                        " that another writes"
                  : "several iterations write the same element of " + Name,
             Place::of(*Write.What->I), "it is written here"},
            Read ? Place::of(*Read->What->I) : Place()};
  }

  std::optional<Dependence> check(const Site &Write) {
    if (isa<StoreInst>(Write.What->I) &&
        mayKeep(Write.What->I->getOperand(0), Write))
      return std::nullopt;
    if (overwritesItself(Write))
      return describe(Write, findRead([&](const Site &Read) {
                        return Read.Address == Write.Address;
                      }));
    if (const Site *Read = findRead(
            [&](const Site &Each) { return readsFromAnother(Each, Write); }))
      return describe(Write, Read);
    return std::nullopt;
  }

public:
  DependenceFinder(const Clone &C, ArrayRef<std::optional<uint64_t>> Counts)
      : C(C), Counts(Counts), Invariant(C.function()), Flow(C.function()),
        Sums(Invariant, Flow.LI),
        Accesses(findAccesses(C.function(), Invariant)) {}

  std::optional<Dependence> run(ArrayRef<Variable> Variables) {
    for (const Access &A : Accesses) {
      if (Sites.size() == MaxAccesses || A.Fixed || A.Roots.size() != 1 ||
          isLocal(A.Roots[0]) || A.I->isVolatile() ||
          !isa<ConstantInt>(A.Size) || cast<ConstantInt>(A.Size)->isZero() ||
          any_of(Variables, [&](const Variable &V) {
            return any_of(V.Uses, [&](Use *U) {
              return U->getUser() == A.I ||
                     (!isDirect(U) && V.Base == A.Roots[0]);
            });
          }))
        continue;
      if (std::optional<Polynomial> Address = Sums.of(A.Pointer);
          Address && alwaysRuns(A.I->getParent()))
        Sites.push_back({&A, *Address});
    }
    for (const Site &Write : Sites)
      if (auto Found = Write.What->Writes ? check(Write) : std::nullopt)
        return Found;
    return std::nullopt;
  }
};

} // namespace

std::optional<Dependence>
findCertainDependence(const Clone &C, ArrayRef<std::optional<uint64_t>> Counts,
                      ArrayRef<Variable> Variables) {
  // Either may be a lock.
  if (any_of(instructions(C.function()),
             [](Instruction &I) { return I.isAtomic() || isOpaqueCall(I); }) ||
      is_contained(Counts, std::optional<uint64_t>(0)))
    return std::nullopt;
  return DependenceFinder(C, Counts).run(Variables);
}

} // namespace gfx
