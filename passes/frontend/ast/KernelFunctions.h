// Checks the functions that a program can queue, and describes them to the
// runtime.
//
//   target(gfx_kernel) void scale(float *a, int n)
//
// gains a GfxKernelFunction, which the pass registers, and a thunk:
//
//   static void call(void *const *v) { scale(*(float **)v[0], *(int *)v[1]); }
//
// clang compiles the thunk, so the calling convention stays its business.
#pragma once

namespace clang {
class CodeGenerator;
class Decl;
class FunctionDecl;
class Sema;
} // namespace clang

namespace gfx {

/// Reports why \p D, which is marked as a kernel, cannot be one.
bool checkKernel(clang::Sema &S, const clang::Decl &D);

/// Without \p Offload, the kernel's loops are only for the CPU.
void describeKernel(clang::Sema &S, clang::CodeGenerator &Generator,
                    clang::FunctionDecl &Kernel, bool Offload);

} // namespace gfx
