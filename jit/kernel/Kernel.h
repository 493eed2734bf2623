// The state that passes from one stage of gfx-jit to the next.
#pragma once

#include "gfx/abi.h"
#include "jit/kernel/Facts.h"
#include "jit/kernel/Mapping.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace gfx {

struct Kernel {
  std::unique_ptr<llvm::Module> M;
  llvm::Function *Body = nullptr;  ///< One iteration, and later one thread.
  llvm::Function *Entry = nullptr; ///< Null until the loops are built.
  unsigned Rank = 0;
  /// The dimensions that the launch knows of. The rest were inner loops.
  unsigned LaunchRank = 0;
  std::map<unsigned, Reduction> Reductions; ///< By parameter.
  /// The threads that run Body together, if it is a team's; or else 0.
  unsigned TeamSize = 0;
  Facts Known;
  DeviceLimits Limits = {};
  std::string WantedPlan; ///< The value of --plan.
  std::vector<Candidate> Candidates;
  Mapping Map;

  unsigned paramCount() const { return Body->arg_size() - Rank; }
  llvm::Argument *param(unsigned P) const { return Body->getArg(Rank + P); }

  /// The size of the space, saturated, if every count is known.
  std::optional<uint64_t> iterations() const;

  /// The narrowest type that holds every count and index.
  llvm::IntegerType *indexType() const {
    return llvm::IntegerType::get(M->getContext(), Known.Small ? 32 : 64);
  }
};

/// Parses kernel bitcode or its text, and checks it and the facts against the
/// contract in passes/kernel/Extract.h.
llvm::Expected<Kernel> readKernel(llvm::MemoryBufferRef Input,
                                  const Facts &Known,
                                  llvm::LLVMContext &Context);
/// The same for a module that has been parsed.
llvm::Expected<Kernel> adoptKernel(std::unique_ptr<llvm::Module> M,
                                   const Facts &Known);

/// The reason why a kernel gets no code.
inline llvm::Error refuse(const llvm::Twine &Reason) {
  return llvm::createStringError(Reason);
}

/// The instructions of one kind, in a list that survives changes to \p F.
template <typename Kind = llvm::Instruction>
llvm::SmallVector<Kind *> collect(llvm::Function &F) {
  llvm::SmallVector<Kind *> Found;
  for (llvm::Instruction &I : llvm::instructions(F))
    if (auto *Match = llvm::dyn_cast<Kind>(&I))
      Found.push_back(Match);
  return Found;
}

/// Erases \p Old. \p New takes over its uses, if it has any.
inline void replace(llvm::Instruction *Old, llvm::Value *New) {
  if (!Old->use_empty())
    Old->replaceAllUsesWith(New);
  Old->eraseFromParent();
}

} // namespace gfx
