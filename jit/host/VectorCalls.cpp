// Calls a function for all lanes: in the C library's vector form, as an
// intrinsic on vectors, or else lane by lane.
//
//   call float @expf(float)   =>   call <16 x float> @_ZGVeN16v_expf(...)
#include "jit/host/Host.h"
#include "jit/kernel/Builder.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace gfx {

unsigned hostVectorBits() {
  static const StringMap<bool> Features = sys::getHostCPUFeatures();
  if (Features.lookup("avx512dq"))
    return 512;
  return Features.lookup("avx2") ? 256 : 128;
}

static unsigned lanesOf(const Value *Vector) {
  return cast<FixedVectorType>(Vector->getType())->getNumElements();
}

/// The name of the function in libmvec that does \p Call for \p Lanes.
static std::optional<std::string> findInLibrary(CallInst &Call, unsigned Lanes,
                                                unsigned Bits) {
  static sys::DynamicLibrary Library =
      sys::DynamicLibrary::getPermanentLibrary("libmvec.so.1");
  StringRef Name = Call.getCalledFunction()->getName();
  std::string Scalar = Name.str();
  if (Name.consume_front("llvm."))
    Scalar =
        Name.split('.').first.str() + (Call.getType()->isFloatTy() ? "f" : "");
  std::string Symbol = "_ZGV";
  Symbol += "bde"[Log2_32(Bits / 128)];
  Symbol += "N" + std::to_string(Lanes) + std::string(Call.arg_size(), 'v') +
            "_" + Scalar;
  if (!Library.isValid() || !Library.getAddressOfSymbol(Symbol.c_str()))
    return std::nullopt;
  return Symbol;
}

static Value *callLibrary(IRBuilder<> &B, CallInst &Call,
                          ArrayRef<Value *> Args) {
  unsigned Lanes = lanesOf(Args[0]);
  unsigned Element = Call.getType()->getScalarSizeInBits();
  unsigned Bits = std::min(hostVectorBits(), Lanes * Element);
  unsigned Each = Bits / Element;
  // The forms for 256 bits and more need AVX2, which a wider machine has.
  std::optional<std::string> Symbol =
      Bits >= 128 ? findInLibrary(Call, Each, Bits) : std::nullopt;
  if (!Symbol)
    return nullptr;
  SmallVector<Value *> Results;
  for (unsigned First = 0; First < Lanes; First += Each) {
    SmallVector<Value *> Parts;
    for (Value *Arg : Args)
      Parts.push_back(B.CreateShuffleVector(
          B.CreateFreeze(Arg), createSequentialMask(First, Each, 0)));
    CallInst *Part = emitCall(B, *Symbol, Parts[0]->getType(), Parts);
    Part->setDoesNotAccessMemory();
    Part->setDoesNotThrow();
    Results.push_back(Part);
  }
  return Results.size() == 1 ? Results[0] : concatenateVectors(B, Results);
}

static Value *callEach(IRBuilder<> &B, CallInst &Call, ArrayRef<Value *> Args) {
  unsigned Lanes = lanesOf(Args[0]);
  Value *All = PoisonValue::get(FixedVectorType::get(Call.getType(), Lanes));
  for (unsigned Lane = 0; Lane < Lanes; ++Lane) {
    auto *Copy = cast<CallInst>(Call.clone());
    Copy->dropUBImplyingAttrsAndMetadata();
    for (auto [Arg, Vector] : zip(Copy->args(), Args))
      if (!isa<Constant>(Arg))
        Arg.set(B.CreateFreeze(B.CreateExtractElement(Vector, Lane)));
    All = B.CreateInsertElement(All, B.Insert(Copy), Lane);
  }
  return All;
}

Value *emitVectorCall(IRBuilder<> &B, CallInst &Call, ArrayRef<Value *> Args) {
  Intrinsic::ID Which = Call.getIntrinsicID();
  if (is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz}, Which))
    return B.CreateBinaryIntrinsic(Which, Args[0], B.getFalse());
  bool OneType = all_of(Call.args(), [&](Value *Arg) {
    return Arg->getType() == Call.getType();
  });
  if (OneType && Call.getType()->isFloatingPointTy())
    if (Value *Result = callLibrary(B, Call, Args))
      return Result;
  bool HasImmediate =
      Call.getCalledFunction()->getAttributes().hasAttrSomewhere(
          Attribute::ImmArg);
  if (!OneType || HasImmediate || !isTriviallyVectorizable(Which))
    return callEach(B, Call, Args);
  Value *Result = B.CreateIntrinsic(Args[0]->getType(), Which, Args);
  if (auto *Wide = dyn_cast<Instruction>(Result))
    Wide->copyIRFlags(&Call);
  return Result;
}

} // namespace gfx
