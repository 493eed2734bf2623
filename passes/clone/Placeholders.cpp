#include "passes/clone/Placeholders.h"
#include "gfx/abi.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gfx {

constexpr std::pair<Placeholder, StringLiteral> Prefixes[] = {
    {Placeholder::Peek, "gfx.peek."},
    {Placeholder::HostAddress, "gfx.address."},
    {Placeholder::Alias, "gfx.alias."},
    {Placeholder::Log, "gfx.log."},
    {Placeholder::Record, "gfx.record."},
    {Placeholder::Seed, "gfx.seed."},
    {Placeholder::Required, "gfx.required."},
    {Placeholder::Accumulator, "gfx.accumulator."}};

Placeholder placeholderKind(const Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  if (const Function *Callee = Call ? Call->getCalledFunction() : nullptr)
    for (auto [Kind, Prefix] : Prefixes)
      if (Callee->getName().starts_with(Prefix))
        return Kind;
  return Placeholder::None;
}

CallInst *createPlaceholder(IRBuilderBase &B, Placeholder Kind, Type *Result,
                            ArrayRef<Value *> Operands, const Twine &Name) {
  std::string CalleeName;
  for (auto [Candidate, Prefix] : Prefixes)
    if (Candidate == Kind)
      raw_string_ostream(CalleeName) << Prefix << *Result;
  auto Types = map_to_vector(Operands, [](Value *V) { return V->getType(); });
  auto *Callee = cast<Function>(
      B.GetInsertBlock()
          ->getModule()
          ->getOrInsertFunction(CalleeName,
                                FunctionType::get(Result, Types, false))
          .getCallee());
  Callee->setDoesNotAccessMemory();
  Callee->setDoesNotThrow();
  Callee->setWillReturn();
  Callee->setSpeculatable();
  return B.CreateCall(Callee, Operands, Name);
}

unsigned constantOperand(const Value *Call, unsigned Index) {
  return cast<ConstantInt>(cast<CallBase>(Call)->getArgOperand(Index))
      ->getZExtValue();
}

CallInst *getOrCreatePeek(IRBuilderBase &B, Type *T, Value *Address,
                          unsigned Flags, const Twine &Name) {
  for (Instruction &I : *B.GetInsertBlock()) {
    if (I.getType() != T || placeholderKind(&I) != Placeholder::Peek ||
        I.getOperand(0) != Address)
      continue;
    unsigned Old = constantOperand(&I, 1);
    I.setOperand(1, B.getInt32((Old & Flags & GFX_PEEK_SPECULATIVE) |
                               ((Old | Flags) & GFX_PEEK_GUARDED)));
    return cast<CallInst>(&I);
  }
  return createPlaceholder(B, Placeholder::Peek, T,
                           {Address, B.getInt32(Flags)}, Name);
}

void guardPeeks(Function &F) {
  for (Instruction &I : F.getEntryBlock())
    if (placeholderKind(&I) == Placeholder::Peek)
      I.setOperand(1,
                   ConstantInt::get(I.getOperand(1)->getType(),
                                    constantOperand(&I, 1) | GFX_PEEK_GUARDED));
}

} // namespace gfx
