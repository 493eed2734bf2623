// Reads a kernel, and rejects input and facts that break the contract.
#include "jit/kernel/Kernel.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace gfx {

std::optional<uint64_t> Kernel::iterations() const {
  if (Known.Counts.size() != Rank)
    return std::nullopt;
  uint64_t Product = 1;
  for (uint64_t Count : make_second_range(Known.Counts))
    Product = SaturatingMultiply(Product, Count);
  return Product;
}

static bool isScalar(const Type *Ty) {
  return Ty->isFloatTy() || Ty->isDoubleTy() ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

static Error readSignature(Kernel &K) {
  StringRef Rank = K.Body->getFnAttribute("gfx-rank").getValueAsString();
  if (Rank.getAsInteger(10, K.Rank) || K.Rank == 0 || K.Rank > GFX_MAX_RANK ||
      K.Rank > K.Body->arg_size())
    return refuse("gfx.body needs a \"gfx-rank\" from 1 to " +
                  Twine(GFX_MAX_RANK) + ", and that many indices");
  K.LaunchRank = K.Rank;
  for (unsigned Dim = 0; Dim < K.Rank; ++Dim)
    if (!K.Body->getArg(Dim)->getType()->isIntegerTy(64))
      return refuse("index " + Twine(Dim) + " is not an i64");

  for (unsigned P = 0; P < K.paramCount(); ++P) {
    Type *Ty = K.param(P)->getType();
    if (!isScalar(Ty) && Ty != PointerType::getUnqual(Ty->getContext()))
      return refuse("parameter " + Twine(P) + " is no scalar or pointer");
    Attribute Declared =
        K.Body->getAttributes().getParamAttr(K.Rank + P, "gfx-reduction");
    if (!Declared.isValid())
      continue;
    auto Parsed =
        Reduction::parse(Declared.getValueAsString(), Ty->getContext());
    if (!Parsed || !Ty->isPointerTy())
      return refuse("parameter " + Twine(P) + " has the malformed reduction '" +
                    Declared.getValueAsString() + "'");
    if (auto Length = K.Known.Lengths.find(P); Length != K.Known.Lengths.end())
      Parsed->Count = std::min<uint64_t>(Length->second, UINT32_MAX);
    K.Reductions.emplace(P, *Parsed);
  }
  return Error::success();
}

static Error checkFacts(const Kernel &K) {
  for (unsigned Dim : make_first_range(K.Known.Counts))
    if (Dim >= K.Rank)
      return refuse("the kernel has no dimension " + Twine(Dim));
  for (unsigned P : make_first_range(K.Known.Values))
    if (P >= K.paramCount() || !isScalar(K.param(P)->getType()))
      return refuse("parameter " + Twine(P) + " is not a scalar");

  std::set<unsigned> Pointers = K.Known.Disjoint;
  Pointers.insert(K.Known.Near.begin(), K.Known.Near.end());
  for (auto [P, Bytes] : K.Known.Alignments) {
    if (!isPowerOf2_64(Bytes))
      return refuse("the alignment " + Twine(Bytes) + " is no power of two");
    Pointers.insert(P);
  }
  for (unsigned P : Pointers)
    if (P >= K.paramCount() || !K.param(P)->getType()->isPointerTy())
      return refuse("parameter " + Twine(P) + " is not a pointer");
  return Error::success();
}

Expected<Kernel> readKernel(MemoryBufferRef Input, const Facts &Known,
                            LLVMContext &Context) {
  SMDiagnostic Diagnostic;
  std::unique_ptr<Module> M = parseIR(Input, Diagnostic, Context);
  if (!M)
    return refuse("cannot read the kernel: " + Diagnostic.getMessage());
  return adoptKernel(std::move(M), Known);
}

Expected<Kernel> adoptKernel(std::unique_ptr<Module> M, const Facts &Known) {
  Kernel K;
  K.Known = Known;
  K.M = std::move(M);
  std::string Faults;
  raw_string_ostream Stream(Faults);
  if (verifyModule(*K.M, &Stream))
    return refuse("the kernel is not valid IR: " + Faults);

  K.Body = K.M->getFunction("gfx.body");
  if (!K.Body || K.Body->isDeclaration())
    return refuse("the input does not define gfx.body");
  if (Error Failure = readSignature(K))
    return Failure;
  if (Error Failure = checkFacts(K))
    return Failure;
  if (auto Iterations = K.iterations())
    K.Known.Small = *Iterations <= INT32_MAX;
  return K;
}

} // namespace gfx
