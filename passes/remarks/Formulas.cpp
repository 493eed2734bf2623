#include "passes/remarks/Formulas.h"
#include "passes/clone/Placeholders.h"
#include "passes/kernel/Prepare.h"
#include "passes/loops/Constants.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace gfx {
namespace {

using Result = Formulas::Result;

constexpr unsigned MaxDepth = 512, MaxTerms = 16, MaxDegree = 6;

/// The context makes one Value of equal texts.
Polynomial symbol(LLVMContext &Context, StringRef Text) {
  return Polynomial::symbol(
      MetadataAsValue::get(Context, MDString::get(Context, Text)));
}

StringRef textOf(Value *Symbol) {
  return cast<MDString>(cast<MetadataAsValue>(Symbol)->getMetadata())
      ->getString();
}

bool isReadable(const Polynomial &Formula) {
  return Formula.Terms.size() <= MaxTerms &&
         all_of(Formula.Terms, [](const auto &Term) {
           return Term.first.size() <= MaxDegree;
         });
}

/// A variable or a member, but not an element or a temporary. Otherwise empty.
std::string variableName(Value &Address) {
  auto *Member = dyn_cast<GetElementPtrInst>(&Address);
  bool IsNamed = Member ? Member->getSourceElementType()->isStructTy() &&
                              Member->getNumIndices() == 2
                        : isa<AllocaInst, GlobalVariable, Argument>(Address);
  return IsNamed && isUsersName(Address) ? sourceName(Address) : "";
}

/// "v.size()", or else empty.
std::string sizeCallName(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.arg_size() != 1 ||
      !StringRef(sourceName(*Callee)).ends_with("::size() const"))
    return "";
  Value *Object = Call.getArgOperand(0);
  if (auto *Reference = dyn_cast<LoadInst>(Object))
    Object = Reference->getPointerOperand();
  std::string Name = variableName(*Object);
  return Name.empty() ? "" : Name + ".size()";
}

Polynomial quotient(LLVMContext &Context, const Polynomial &Dividend,
                    const Polynomial &Divisor) {
  if (std::optional<int64_t> By = Divisor.asNumber(); By && *By > 0)
    if (std::optional<Polynomial> Even = divideDown(Dividend, *By))
      return *Even;
  auto Operand = [](const Polynomial &Formula) {
    std::string Text = spell(Formula);
    return StringRef(Text).find_first_of(" *") == StringRef::npos
               ? Text
               : "(" + Text + ")";
  };
  return symbol(Context,
                "(" + Operand(Dividend) + "/" + Operand(Divisor) + ")");
}

std::optional<Polynomial> arithmetic(unsigned Opcode, const Result &Left,
                                     const Result &Right) {
  if (!Left.Formula || !Right.Formula)
    return std::nullopt;
  const Polynomial &A = *Left.Formula, &B = *Right.Formula;
  LLVMContext &Context = Left.Sample->getContext();
  int64_t Number = B.asNumber().value_or(INT64_MAX);
  bool CanShift = Number >= 0 && Number < 32;
  Polynomial Power = Polynomial::number(CanShift ? uint64_t(1) << Number : 0);
  switch (Opcode) {
  case Instruction::Add:
    return A.plus(B);
  case Instruction::Sub:
    return A.plus(B, -1);
  case Instruction::Mul:
    return A.times(B);
  case Instruction::SDiv:
  case Instruction::UDiv:
    return quotient(Context, A, B);
  case Instruction::Shl:
    return CanShift ? std::optional(A.times(Power)) : std::nullopt;
  case Instruction::AShr:
  case Instruction::LShr:
    return CanShift ? std::optional(quotient(Context, A, Power)) : std::nullopt;
  case Instruction::Xor:
    return Number == -1 ? std::optional(B.plus(A, -1)) : std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace

std::optional<int64_t> Result::number() const {
  auto *Integer = dyn_cast_or_null<ConstantInt>(Sample);
  return Integer ? Integer->getValue().trySExtValue() : std::nullopt;
}

Result Formulas::variable(const std::string &Name, Type *T) const {
  if (Name.empty() || !T->isIntegerTy())
    return {};
  constexpr uint64_t Scales[] = {1 << 5, 1 << 8, 1 << 13, 1 << 24};
  uint64_t Scale =
      std::min(Scales[Trial % std::size(Scales)],
               maxUIntN(std::min(T->getIntegerBitWidth(), 32U)) / 4);
  uint64_t Random = xxh3_64bits(Name + std::to_string(Trial));
  return {ConstantInt::get(T, Scale + Random % (Scale + 1)),
          symbol(T->getContext(), Name)};
}

Result Formulas::count() {
  Result Count = of(Loop.count());
  return Count.Formula &&
                 !StringRef(spell(*Count.Formula)).contains(AddressMark)
             ? Count
             : variable("N", Loop.count()->getType());
}

Result Formulas::load(LoadInst &Load) {
  int64_t Offset = 0;
  Value *Address = Load.getPointerOperand();
  Value *Base =
      GetPointerBaseWithConstantOffset(Address, Offset, Load.getDataLayout());
  if (Base == Prepare.getArg(0))
    return of(Loop.captures()[Offset / CaptureSlotSize]);
  if (Base == Prepare.getArg(1))
    return Offset == offsetof(GfxFrame, Piece.Begin)
               ? of(ConstantInt::get(Load.getType(), 0))
               : count();
  std::string Name = variableName(*Address);
  if (Value *Stored = onlyValueOf(Load);
      Stored && (Name.empty() || isa<Constant>(Stored)))
    return of(Stored);
  return variable(Name, Load.getType());
}

/// The phi of a ?: expression.
Result Formulas::choose(PHINode &Phi) {
  BranchInst *Fork = forkOf(Phi);
  Constant *Test = Fork ? of(Fork->getCondition()).Sample : nullptr;
  return Test ? of(Phi.getIncomingValueForBlock(
                    Fork->getSuccessor(Test->isNullValue())))
              : Result();
}

Result Formulas::fold(Instruction &I) {
  SmallVector<Result, 3> Operands;
  SmallVector<Constant *, 3> Samples;
  for (Value *Operand : I.operands()) {
    Operands.push_back(of(Operand));
    if (!Samples.emplace_back(Operands.back().Sample))
      return {};
  }
  Result Folded{ConstantFoldInstOperands(&I, Samples, I.getDataLayout()), {}};
  if (auto *Checked = dyn_cast<WithOverflowInst>(&I))
    Folded.Formula =
        arithmetic(Checked->getBinaryOp(), Operands[0], Operands[1]);
  else if (auto *Part = dyn_cast<ExtractValueInst>(&I))
    Folded.Formula =
        Part->getIndices()[0] == 0 ? Operands[0].Formula : std::nullopt;
  else if (isa<BinaryOperator>(I))
    Folded.Formula = arithmetic(I.getOpcode(), Operands[0], Operands[1]);

  // These pass an operand on, unless they cut it short.
  if (isa<CastInst, FreezeInst, MinMaxIntrinsic>(I) ||
      I.getOpcode() == Instruction::And || I.getOpcode() == Instruction::Or)
    for (const Result &Operand : Operands)
      if (Operand.number() && Operand.number() == Folded.number())
        Folded.Formula = Operand.Formula;
  if (Folded.Formula && !isReadable(*Folded.Formula))
    Folded.Formula.reset();
  // So that a flag or a sign that has been computed is a number.
  if (std::optional<int64_t> Number = Folded.number();
      Number && !Folded.Formula && !Operands.empty() &&
      (I.getType()->isIntegerTy(1) ||
       I.getOperand(0)->getType()->isIntegerTy(1) ||
       all_of(Operands, [](const Result &Operand) {
         return Operand.Formula && Operand.Formula->asNumber();
       })))
    Folded.Formula = Polynomial::number(*Number);
  return Folded;
}

Result Formulas::compute(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return load(*Load);
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return choose(*Phi);
  if (isa<SelectInst>(I)) {
    Constant *Test = of(I.getOperand(0)).Sample;
    return Test ? of(I.getOperand(Test->isNullValue() ? 2 : 1)) : Result();
  }
  if (placeholderKind(&I) == Placeholder::Peek)
    return variable(isUsersName(I) ? sourceName(I) : "", I.getType());
  if (auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(I))
    return variable(sizeCallName(*Call), I.getType());
  return isa<AllocaInst>(I) ? Result() : fold(I);
}

/// An offset is the difference of two of these.
Result Formulas::address(Value *Pointer, Type *T) {
  auto *Step = dyn_cast<GEPOperator>(Pointer);
  if (!Step) {
    size_t Number = Roots.try_emplace(Pointer, Roots.size()).first->second;
    return variable(AddressMark + std::to_string(Number), T);
  }
  Result Sum = address(Step->getPointerOperand(), T);
  const DataLayout &Layout = Prepare.getDataLayout();
  for (auto At = gep_type_begin(Step); At != gep_type_end(Step); ++At) {
    Result Index = of(At.getOperand());
    std::optional<int64_t> Sample = Index.number(), Before = Sum.number();
    if (!Sample || !Before || !Index.Formula || !Sum.Formula)
      return {};
    uint64_t Stride = 1;
    if (StructType *Struct = At.getStructTypeOrNull()) {
      Sample = Layout.getStructLayout(Struct)->getElementOffset(*Sample);
      Index.Formula = Polynomial::number(*Sample);
    } else {
      Stride = At.getSequentialElementStride(Layout);
    }
    Sum = {ConstantInt::get(T, *Before + *Sample * Stride),
           Sum.Formula->plus(*Index.Formula, int64_t(Stride))};
  }
  return Sum;
}

Result Formulas::of(Value *V) {
  if (auto *Cast = dyn_cast<PtrToIntOperator>(V);
      Cast && V->getType()->isIntegerTy(64))
    return address(Cast->getPointerOperand(), V->getType());
  if (auto *Fixed = dyn_cast<Constant>(V)) {
    Result Same{Fixed, {}};
    if (std::optional<int64_t> Number = Same.number())
      Same.Formula = Polynomial::number(*Number);
    return Same;
  }
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return variable(variableName(*V), V->getType());
  // The empty entry also ends a cycle.
  if (auto [Entry, IsNew] = Known.try_emplace(V); !IsNew || Depth == MaxDepth)
    return Entry->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Result Found = compute(*I);
  return Known[V] = Found;
}

std::string spell(const Polynomial &Formula) {
  struct Term {
    bool IsNumber, IsNegative;
    std::string Text;
    auto operator<=>(const Term &) const = default;
  };
  SmallVector<Term> Terms;
  for (const auto &[Product, Factor] : Formula.Terms) {
    bool IsNegative = int64_t(Factor) < 0;
    std::string Size = std::to_string(IsNegative ? -Factor : Factor);
    SmallVector<StringRef> Words(map_range(Product, textOf));
    sort(Words);
    if (Size != "1" || Words.empty())
      Words.insert(Words.begin(), Size);
    Terms.push_back({Product.empty(), IsNegative, join(Words, "*")});
  }
  sort(Terms);
  std::string Text;
  for (const Term &Each : Terms) {
    if (Text.empty())
      Text = Each.IsNegative ? "-" : "";
    else
      Text += Each.IsNegative ? " - " : " + ";
    Text += Each.Text;
  }
  return Text.empty() ? "0" : Text;
}

std::optional<Polynomial> divideDown(Polynomial Formula, int64_t Divisor) {
  for (auto &[Product, Factor] : Formula.Terms) {
    if (!Product.empty() && int64_t(Factor) % Divisor != 0)
      return std::nullopt;
    Factor = divideFloorSigned(int64_t(Factor), Divisor);
  }
  std::erase_if(Formula.Terms, [](const auto &Term) { return !Term.second; });
  return Formula;
}

} // namespace gfx
