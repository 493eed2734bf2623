// Finds all that is computed from some instructions.
#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instruction.h"

namespace gfx {

/// Adds the users of the members, and theirs.
inline void addAllUsers(llvm::SetVector<llvm::Instruction *> &Set) {
  for (unsigned Next = 0; Next < Set.size(); ++Next)
    for (llvm::User *U : Set[Next]->users())
      Set.insert(llvm::cast<llvm::Instruction>(U));
}

} // namespace gfx
