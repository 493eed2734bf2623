#include "passes/remarks/LoopRemarks.h"
#include "passes/loops/Constants.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;
using ore::NV;

namespace gfx {
namespace {

/// On Prepare, which lasts until residency is planned. A name on each line.
constexpr StringLiteral ArraysAttribute = "gfx-arrays";

/// By GfxOp, from GFX_OP_ADD on.
constexpr StringLiteral Operators[] = {"+",  "*",   "&",   "|",    "^",   "&&",
                                       "||", "min", "max", "fmin", "fmax"};

/// The size of what the first subscript of \p A counts, or 0 if it has none.
uint64_t elementSize(const Access &A) {
  auto *Whole = dyn_cast<ConstantInt>(A.Size);
  uint64_t Size = Whole ? Whole->getZExtValue() : 0;
  Value *Pointer = A.Pointer;
  while (Pointer != A.Roots[0]) {
    auto *Step = dyn_cast<GEPOperator>(Pointer);
    if (!Step)
      return 0;
    auto At = gep_type_begin(Step);
    if (auto *First = dyn_cast<Constant>(At.getOperand());
        First && First->isNullValue() && Step->getNumIndices() > 1)
      ++At;
    Size = At.isStruct()
               ? 0
               : uint64_t(At.getSequentialElementStride(A.I->getDataLayout()));
    Pointer = Step->getPointerOperand();
  }
  return Size;
}

std::string variableName(const Variable &V) {
  Value *Own = V.Accesses.empty()
                   ? V.Base
                   : getLoadStorePointerOperand(V.Accesses.front());
  return sourceName(isUsersName(*Own) ? *Own : *V.Base);
}

std::string spellSection(const std::string &Array, const Polynomial &Begin,
                         const Polynomial &End, int64_t Size) {
  auto First = Size ? divideDown(Begin, Size) : std::nullopt;
  auto Limit = Size ? divideDown(End.plus(Polynomial::number(Size - 1)), Size)
                    : std::nullopt;
  if (!First || !Limit)
    return "bytes [" + spell(Begin) + ":" + spell(End.plus(Begin, -1)) + "]";
  return Array + "[" + spell(*First) + ":" + spell(Limit->plus(*First, -1)) +
         "]";
}

} // namespace

LoopRemarks::LoopRemarks(const ForCall &Loop, Function &Prepare)
    : Loop(Loop), Prepare(Prepare) {
  if (OptimizationRemarkEmitter::allowExtraAnalysis(Prepare, RemarkName))
    for (unsigned Trial = 0; Trial < Formulas::TrialCount; ++Trial)
      Trials.emplace_back(Loop, Prepare, Trial);
}

void LoopRemarks::addVariables(Function &Clone, ArrayRef<Variable> Variables) {
  if (Trials.empty())
    return;
  for (const Access &A : findAccesses(Clone, Invariants(Clone))) {
    if (A.Roots.size() != 1)
      continue;
    uint64_t Size = elementSize(A);
    uint64_t &Known =
        ElementSizes.try_emplace(sourceName(*A.Roots[0]), Size).first->second;
    Known = Known == Size ? Size : 0;
  }
  for (const Variable &V : Variables) {
    bool Reduces = V.Op >= GFX_OP_ADD;
    OptimizationRemark &Remark = Details.emplace_back(
        RemarkName, Reduces ? "Reduction" : "Private", &Loop.call());
    Remark << "'" << NV("Variable", variableName(V)) << "' is ";
    if (V.Op == GFX_OP_RECORD)
      Remark << "taken from the iteration that has the minimum or maximum";
    else if (Reduces)
      Remark << "reduced with " << NV("Operator", Operators[V.Op - GFX_OP_ADD]);
    else
      Remark << (V.Op == GFX_OP_LAST
                     ? "private, and keeps the last iteration's value"
                     : "private");
  }
}

std::string LoopRemarks::agreed(
    function_ref<std::optional<std::string>(Formulas &)> Describe) {
  std::optional<std::string> Agreed;
  for (Formulas &Trial : Trials) {
    if (Trial.count().number() <= 0 || any_of(InnerCounts, [&](Value *Count) {
          return Trial.of(Count).number() == 0;
        }))
      continue;
    std::optional<std::string> Text = Describe(Trial);
    if (Agreed && Text && Agreed != Text)
      return "";
    if (Text)
      Agreed = Text;
  }
  return Agreed && !StringRef(*Agreed).contains(AddressMark) ? *Agreed : "";
}

bool LoopRemarks::alwaysHas(Value *Flags, GfxArgFlags Flag, bool Wanted) {
  return agreed([&](Formulas &Trial) -> std::optional<std::string> {
           int64_t Bits = Trial.of(Flags).number().value_or(0);
           if (!(Bits & GFX_ARG_BOUNDED))
             return std::nullopt;
           return bool(Bits & Flag) == Wanted ? "yes" : "no";
         }) == "yes";
}

std::string LoopRemarks::describeSpan(Value *Pointer, Value *Flags,
                                      ArgFields::Span Bytes) {
  std::string Array = sourceName(*Pointer);
  // Such a pointer has the name of an array that starts elsewhere.
  bool IsInside = isa<GEPOperator>(Pointer) && !isUsersName(*Pointer);
  std::string Text = agreed([&](Formulas &Trial) -> std::optional<std::string> {
    Formulas::Result Begin = Trial.of(Bytes.Begin), End = Trial.of(Bytes.End);
    if (!(Trial.of(Flags).number().value_or(0) & GFX_ARG_BOUNDED) ||
        Begin.number() == End.number())
      return std::nullopt;
    if (IsInside || !Begin.Formula || !End.Formula)
      return "";
    return spellSection(Array, *Begin.Formula, *End.Formula,
                        int64_t(ElementSizes.lookup(Array)));
  });
  return Text.empty() ? "a range that each launch works out" : Text;
}

void LoopRemarks::addArray(const Parameter &P, const Footprint &Reached) {
  bool Reads = P.Description.Flags & GFX_PARAM_READ;
  bool Writes = P.Description.Flags & GFX_PARAM_WRITTEN;
  if (Trials.empty() || P.Description.Kind != GFX_PARAM_POINTER ||
      !(Reads || Writes))
    return;
  const std::string &Name = ArrayNames.emplace_back(sourceName(*P.Source));
  const ArgFields &Fields = Reached.Fields;
  auto Range = [&](ArgFields::Span Bytes) {
    return Reached.IsWild || P.Escapes
               ? "an unknown part of its clause or resident range"
               : describeSpan(P.Source, Reached.Inferred.Flags, Bytes);
  };
  // What a loop may skip needs its old value on the device.
  bool Fills = Writes && alwaysHas(Fields.Flags, GFX_ARG_OVERWRITTEN, true);
  StringRef Direction = !Writes ? "in" : Fills && !Reads ? "out" : "inout";

  OptimizationRemark &Remark =
      Details.emplace_back(RemarkName, "Array", &Loop.call());
  Remark << "'" << NV("Array", Name) << "' (" << NV("Direction", Direction)
         << "): ";
  if (Reads)
    Remark << "reads " << NV("Read", Range(Reached.Inferred.Read))
           << (Writes ? " and " : "");
  if (Writes)
    Remark << (Fills ? "writes " : "may write ")
           << NV("Written", Range(Reached.Inferred.Written));
  if (alwaysHas(Fields.Flags, GFX_ARG_VALID, false))
    Remark << "; without a 'length', that span is " << NV("Span", "loose");
}

void LoopRemarks::emit(bool Offloaded) {
  if (Trials.empty())
    return;
  OptimizationRemark Verdict(
      RemarkName, Offloaded ? "Offloaded" : "Parallelised", &Loop.call());
  Verdict << (Offloaded ? "offloaded" : "parallelised") << " a loop of rank "
          << NV("Rank", unsigned(InnerCounts.size() + 1)) << " over ";
  for (size_t D = 0; D <= InnerCounts.size(); ++D) {
    std::string Count = agreed([&](Formulas &Trial) {
      Formulas::Result Found =
          D == 0 ? Trial.count() : Trial.of(InnerCounts[D - 1]);
      return Found.Formula ? spell(*Found.Formula) : "";
    });
    if (Count.empty())
      Count = constantCount(Loop) == 0 && D == 0 ? "0" : "?";
    bool Bracket = !InnerCounts.empty() && StringRef(Count).contains(' ');
    Verdict << (D == 0 ? "" : " x ") << (Bracket ? "(" : "")
            << NV("Count", Count) << (Bracket ? ")" : "");
  }
  Verdict << " iterations";

  OptimizationRemarkEmitter Emitter(Loop.call().getFunction());
  Emitter.emit(Verdict);
  for (OptimizationRemark &Detail : Details)
    Emitter.emit(Detail);
  if (!ArrayNames.empty())
    Prepare.addFnAttr(ArraysAttribute, join(ArrayNames, "\n"));
}

void remarkOnRefusal(const ForCall &Loop, StringRef Verdict,
                     const Problem &Why) {
  OptimizationRemarkEmitter(Loop.call().getFunction())
      .emit(OptimizationRemarkMissed(RemarkName, "OnHost", &Loop.call())
            << Verdict << ": " << NV("Reason", Why.Reason));
}

void explainRefusal(const ForCall &Loop, StringRef Verdict,
                    const Problem &Why) {
  remarkOnRefusal(Loop, Verdict, Why);
  warn(Loop.call().getContext(), Loop.place(), Verdict, Why);
}

SmallVector<StringRef> arraysOf(const CallBase &Launch) {
  SmallVector<StringRef> Names;
  const auto *Region = dyn_cast<GlobalVariable>(Launch.getArgOperand(0));
  while (Region) {
    const Constant *Fields = Region->getInitializer();
    for (const Value *Field : Fields->operands())
      if (const auto *Code = dyn_cast<Function>(Field))
        Code->getFnAttribute(ArraysAttribute)
            .getValueAsString()
            .split(Names, '\n', -1, /*KeepEmpty=*/false);
    // GfxRegion::OnGpu.
    Region = dyn_cast<GlobalVariable>(
        Fields->getOperand(Fields->getNumOperands() - 1));
  }
  return Names;
}

} // namespace gfx
