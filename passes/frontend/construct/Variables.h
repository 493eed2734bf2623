// Writes the code for a construct's reduced, linear and private variables. Each
// function writes whole statements, whose markers passes/loops/Marks.h
// describes.
#pragma once

#include "passes/frontend/construct/Construct.h"
#include "passes/frontend/tokens/CodeBuilder.h"

namespace gfx {

/// __gfx_variable calls, for the start of a loop's body. Its \p Control is
/// private already.
void writeVariables(const CodeBuilder &Code, const Construct &C,
                    llvm::StringRef Control);

/// Before a loop: notes the start and the step of each linear variable, other
/// than the loop's \p Control.
void startLinears(const CodeBuilder &Code, const Construct &C,
                  llvm::StringRef Control);
/// At the start of its body: gives them their values for the iteration @k.
void stepLinears(const CodeBuilder &Code, const Construct &C,
                 llvm::StringRef Control);
/// The name for the type of a private, by which the survey finds it.
constexpr llvm::StringLiteral PrivateType = "__gfx_private";

/// Hides \p Name with a variable of its type, and leaves a block open.
void openPrivate(const CodeBuilder &Code, const Token &Name, bool Initialized);
void openPrivate(const CodeBuilder &Code, const Private &Own);
/// Stands for that in the survey of C++, which is to tell whether the copy is
/// needed. The variable PossibleCopy, just before, shows what making it calls.
void openPossibleCopy(const CodeBuilder &Code, const Token &Name);
constexpr llvm::StringLiteral PossibleCopy = "__gfx_possible_copy";

/// Hides \p Name with a copy if it is a scalar, and leaves a block open.
void openScalarCopy(const CodeBuilder &Code, const Token &Name);

/// For the start of a target loop's body: makes unmapped scalars firstprivate.
/// With \p ForEach, each iteration has its own.
void writeScalarRule(const CodeBuilder &Code, const Construct &C, bool ForEach);

} // namespace gfx
