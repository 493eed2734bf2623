// Compiles a file again with __GFX__ defined, for its device's version.
//
// A second compiler runs in this process once the host's has parsed the file.
// Its module travels in the host's, as metadata, to passes/device.
#pragma once

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class Preprocessor;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace gfx {

/// Whether defining __GFX__ could change what has been preprocessed so far.
bool dependsOnDeviceMacro(clang::Preprocessor &PP);

/// Only parses the input of \p Host, with the same options, and tells
/// \p Listener of its errors.
void parseAgain(clang::CompilerInstance &Host,
                clang::DiagnosticConsumer &Listener);

/// Compiles the input of \p Host with __GFX__, and leaves the unoptimised
/// bitcode in \p M for the pass. Only errors are shown, and they fail Host.
void attachDeviceModule(clang::CompilerInstance &Host, llvm::Module &M);

} // namespace gfx
