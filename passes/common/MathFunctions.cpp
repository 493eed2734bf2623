// The one table of math functions.
#include "passes/common/MathFunctions.h"
#include "llvm/ADT/StringSwitch.h"

#include <algorithm>

using namespace llvm;

namespace gfx {

constexpr Intrinsic::ID Library = Intrinsic::not_intrinsic;

// clang-format off
static const MathFunction Table[] = {
    {"acos", "ff"},   {"asin", "ff"},   {"atan", "ff"},    {"atan2", "fff"},
    {"cos", "ff"},    {"sin", "ff"},    {"tan", "ff"},     {"sincos", "vfFF"},
    {"acosh", "ff"},  {"asinh", "ff"},  {"atanh", "ff"},
    {"cosh", "ff"},   {"sinh", "ff"},   {"tanh", "ff"},
    {"exp", "ff"},    {"exp2", "ff"},   {"exp10", "ff"},   {"expm1", "ff"},
    {"log", "ff"},    {"log2", "ff"},   {"log10", "ff"},   {"log1p", "ff"},
    {"logb", "ff"},   {"ilogb", "if"},  {"ldexp", "ffi"},  {"frexp", "ffI"},
    {"modf", "ffF"},  {"cbrt", "ff"},   {"hypot", "fff"},  {"pow", "fff"},
    {"erf", "ff"},    {"erfc", "ff"},   {"lgamma", "ff"},  {"tgamma", "ff"},
    {"fmod", "fff"},  {"fdim", "fff"},  {"remainder", "fff"},
    {"remquo", "fffI"}, {"nextafter", "fff"},

    {"powi",      "ffi",  Library, "pown"},
    {"scalbn",    "ffi",  Library, "ldexp", "ldexp"},
    {"scalbln",   "ffl",  Library, "ldexp", "ldexp"},

    {"sqrt",      "ff",   Intrinsic::sqrt},
    {"fabs",      "ff",   Intrinsic::fabs},
    {"fma",       "ffff", Intrinsic::fma},
    {"fmin",      "fff",  Intrinsic::minnum},
    {"fmax",      "fff",  Intrinsic::maxnum},
    {"copysign",  "fff",  Intrinsic::copysign},
    {"floor",     "ff",   Intrinsic::floor},
    {"ceil",      "ff",   Intrinsic::ceil},
    {"trunc",     "ff",   Intrinsic::trunc},
    {"round",     "ff",   Intrinsic::round},
    {"rint",      "ff",   Intrinsic::rint},
    {"nearbyint", "ff",   Intrinsic::rint,  "rint"},
    {"roundeven", "ff",   Intrinsic::rint,  "rint"},
    {"lrint",     "lf",   Intrinsic::rint,  "rint"},
    {"llrint",    "lf",   Intrinsic::rint,  "rint"},
    {"lround",    "lf",   Intrinsic::round, "round"},
    {"llround",   "lf",   Intrinsic::round, "round"},
};
// clang-format on

const MathFunction *findMathFunction(StringRef Name) {
  const MathFunction *Found = find_if(
      Table, [&](const MathFunction &Math) { return Math.Name == Name; });
  return Found == std::end(Table) ? nullptr : Found;
}

static bool matches(char Letter, const Type *Ty, bool Single) {
  switch (Letter) {
  case 'f':
    return Single ? Ty->isFloatTy() : Ty->isDoubleTy();
  case 'i':
    return Ty->isIntegerTy(32);
  case 'l':
    return Ty->isIntegerTy(64);
  case 'v':
    return Ty->isVoidTy();
  default:
    return Ty->isPointerTy();
  }
}

static const MathFunction *findDeclared(StringRef Name, const FunctionType &Ty,
                                        bool Single) {
  const MathFunction *Math = findMathFunction(Name);
  auto Matches = [&](char Letter, const Type *Part) {
    return matches(Letter, Part, Single);
  };
  // C has no powi: only the intrinsic has that name.
  bool Agrees = Math && Name != "powi" &&
                std::ranges::equal(Math->Signature, Ty.subtypes(), Matches);
  return Agrees ? Math : nullptr;
}

const MathFunction *findMathFunction(const Function &Callee) {
  if (Intrinsic::ID Id = Callee.getIntrinsicID()) {
    StringRef Name = Intrinsic::getBaseName(Id).split('.').second;
    return findMathFunction(StringSwitch<StringRef>(Name)
                                .Case("minnum", "fmin")
                                .Case("minimumnum", "fmin")
                                .Case("maxnum", "fmax")
                                .Case("maximumnum", "fmax")
                                .Default(Name));
  }
  if (!Callee.isDeclaration())
    return nullptr;
  StringRef Name = Callee.getName();
  const FunctionType &Ty = *Callee.getFunctionType();
  if (const MathFunction *Math = findDeclared(Name, Ty, /*Single=*/false))
    return Math;
  return Name.consume_back("f") ? findDeclared(Name, Ty, /*Single=*/true)
                                : nullptr;
}

bool isMathCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isIntrinsic() && findMathFunction(*Callee);
}

} // namespace gfx
