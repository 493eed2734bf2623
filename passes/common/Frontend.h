// What the pass plugin may ask of the front end.
//
// The front end is a library of its own, GfxFrontend.so, that the plugin opens
// when it finds itself inside clang. This header names no clang or LLVM type.
#pragma once

namespace gfx {

/// Annotates a function or a variable that is marked target(gfx).
inline constexpr const char *TargetAnnotation = "gfx.target";
/// Marks the descriptor of a kernel function. See docs/ir.md.
inline constexpr const char *KernelMetadata = "gfx.kernel";
/// Holds the module as it is with __GFX__ defined. See docs/ir.md.
inline constexpr const char *DeviceMetadata = "gfx.device";

enum class Severity { Note, Warning, Error };

} // namespace gfx

/// Shows a message as one of clang's own diagnostics, with the source line.
/// Returns false, having shown nothing, when no source file is being compiled.
extern "C" __attribute__((visibility("default"))) bool
gfxFrontendReport(gfx::Severity Level, const char *File, unsigned Line,
                  unsigned Column, const char *Message);

/// Finds the name that starts at a place in the source, with the members and
/// subscripts that lead to it. Returns its length, or 0 if there is none.
extern "C" __attribute__((visibility("default"))) unsigned
gfxFrontendSpelling(const char *File, unsigned Line, unsigned Column,
                    const char **Begin);
