// Runs another program on temporary files.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace gfx {

/// Among a tool's arguments, these stand for paths in a temporary folder.
inline constexpr llvm::StringLiteral ToolFolder = "{folder}";
inline constexpr llvm::StringLiteral ToolInput = "{input}";
inline constexpr llvm::StringLiteral ToolOutput = "{output}";
/// The name of ToolOutput within ToolFolder. From 23.30 on, ocloc adds ".bin"
/// to a name, unless it ends like this.
inline constexpr llvm::StringLiteral ToolOutputName = "output.out";

/// Runs \p Program with \p Input as its standard input and as ToolInput, and
/// returns its standard output. An error is one line, even after a crash.
llvm::Expected<std::string> runFilter(llvm::StringRef Program,
                                      llvm::ArrayRef<llvm::StringRef> Arguments,
                                      llvm::StringRef Input = "");

/// Likewise, but returns ToolOutput, which the program must have written.
llvm::Expected<std::string>
runCompiler(llvm::StringRef Program, llvm::ArrayRef<llvm::StringRef> Arguments,
            llvm::StringRef Input);

} // namespace gfx
